/** `tabwire/maps/export`: turns what a map has exported into files, with no live map. Experimental. */

export { type Pace, partOf } from "../../tables/write/pace.ts";
export { type TableFormat, toCsv } from "../../tables/write/table.ts";
export { entriesOf, unzipped, type ZipEntry, zipOf } from "../../tables/zip.ts";
export { checkedBlob, checkedFiles, plainBlobOf, zipped } from "./files.ts";
export { packPage } from "./html/file.ts";
export type { PictureOptions } from "./picture.ts";
export { openedLayers } from "./style/opened.ts";
export type { StyleOptions } from "./style/stock-style.ts";
export { LONGEST_MM, type Page, PIXELS_PER_MM, SHORTEST_MM } from "./vector/page.ts";
export type { Scene } from "./vector/scene.ts";

// These load their fonts and libraries only when they are called.
export const svgOf: typeof import("./vector/write/svg.ts").svgOf = async (...given) =>
  (await import("./vector/write/svg.ts")).svgOf(...given);
export const pdfOf: typeof import("./vector/write/pdf.ts").pdfOf = async (...given) =>
  (await import("./vector/write/pdf.ts")).pdfOf(...given);
