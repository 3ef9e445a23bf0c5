/** Gathers the fonts of SVG and PDF exports. They are WOFF, since PDFKit cannot subset WOFF2. */

import { copyFile, mkdir } from "node:fs/promises";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { faces, subsets } = require("../maps/export/vector/write/fonts.json");

export async function buildPrintFonts(assets) {
  const slices = Object.keys(require("@fontsource/noto-sans-sc/unicode.json"))
    .filter((slice) => slice.startsWith("["))
    .map((slice) => slice.slice(1, -1));
  const parts = {
    "noto-sans": subsets.flatMap((subset) =>
      Object.values(faces).map((face) => `${subset}-${face}`),
    ),
    "noto-sans-sc": slices.map((slice) => `${slice}-400-normal`),
  };
  await mkdir(`${assets}/print`, { recursive: true });
  for (const [font, ofFont] of Object.entries(parts)) {
    for (const name of ofFont.map((part) => `${font}-${part}.woff`)) {
      await copyFile(
        require.resolve(`@fontsource/${font}/files/${name}`),
        `${assets}/print/${name}`,
      );
    }
  }
}
