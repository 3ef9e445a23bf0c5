/** Well-known basemaps that need a network, and no key. */

const OPEN_FREE_MAP = "https://tiles.openfreemap.org/styles";

export const ONLINE = new Map([
  ["liberty", { title: "Liberty", by: "OpenFreeMap", url: `${OPEN_FREE_MAP}/liberty` }],
  ["bright", { title: "Bright", by: "OpenFreeMap", url: `${OPEN_FREE_MAP}/bright` }],
  ["positron", { title: "Positron", by: "OpenFreeMap", url: `${OPEN_FREE_MAP}/positron` }],
  [
    "colorful",
    {
      title: "Colorful",
      by: "VersaTiles",
      url: "https://tiles.versatiles.org/assets/styles/colorful/style.json",
    },
  ],
]);
