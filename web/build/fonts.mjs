/** Gathers the fonts of labels, titles and legends. */

import { copyFile, mkdir } from "node:fs/promises";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { fonts, subsets } = require("../maps/basemap/contents.json");
const print = require("../maps/export/vector/write/fonts.json");
const scripts = Object.keys(require("../maps/theme/fonts.json"));

export async function buildFonts(assets) {
  for (const folder of ["fonts", "print"]) await mkdir(`${assets}/${folder}`, { recursive: true });
  const copy = (font, part, to) =>
    copyFile(require.resolve(`@fontsource/${font}/files/${font}-${part}`), `${assets}/${to}`);
  for (const subset of subsets) {
    for (const variant of Object.values(fonts)) {
      const part = `${subset}-${variant}.woff2`;
      await copy("noto-sans", part, `fonts/noto-sans-${part}`);
    }
  }
  for (const variant of [print.faces.regular, print.faces.bold]) {
    for (const [folder, ending] of Object.entries({ fonts: "woff2", print: "woff" })) {
      const parts = (names) => names.map((name) => [name, `${name}-${variant}.${ending}`]);
      for (const [, part] of parts(subsets))
        await copy("noto-serif", part, `${folder}/noto-serif-${part}`);
      for (const [script, part] of parts(scripts))
        await copy(`noto-sans-${script}`, part, `${folder}/noto-sans-${part}`);
    }
  }
}
