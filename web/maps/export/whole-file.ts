/** Makes a finished file of a live map, for an app that has the map in its own page. */

import type { Engine } from "../engine.ts";
import { titleOf } from "../overlay/settings.ts";
import { styleOf } from "../style/live.ts";
import { PIXELS_PER_MM, packPage, pdfOf, svgOf, zipped } from "./index.ts";
import type { PictureOptions } from "./picture.ts";

export interface FileOptions extends PictureOptions {
  /** Those that an HTML page may load from. By default, the hosts that the style names. */
  hosts?: string[];
}

export type ExportFormat = "png" | "svg" | "pdf" | "html" | "style";

type Make = (engine: Engine, options: FileOptions) => Promise<Blob>;

async function printed({ actions, adapted }: Engine, options: PictureOptions) {
  const scene = await actions.exportScene(options);
  const page = { width: scene.width / PIXELS_PER_MM, height: scene.height / PIXELS_PER_MM };
  return [scene, page, titleOf(styleOf(adapted.object))] as const;
}

async function webPage({ actions, adapted, expose }: Engine, { hosts }: FileOptions) {
  const style = styleOf(adapted.object);
  const sources = Object.values(style.sources).map(({ url, tiles }) => [url, tiles]);
  const addresses = JSON.stringify([sources, style.sprite, style.glyphs, style["font-faces"]]);
  const { blob } = await packPage(await actions.exportHtml(), {
    title: titleOf(style),
    language: document.documentElement.lang,
    archives: Object(await expose.basemap.adapter.snapshot?.()).files ?? {},
    allowedHosts: hosts ?? [...new Set(addresses.match(/(?<=https?:\/\/)[^/"]+/g))],
  });
  return blob;
}

/** Each format's suffix, its media type, and what makes it. */
const FORMATS: Record<ExportFormat, [string, string, Make]> = {
  png: ["png", "image/png", ({ actions }, options) => actions.exportPng(options)],
  svg: ["svg", "image/svg+xml", async (...asked) => svgOf(...(await printed(...asked)))],
  pdf: [
    "pdf",
    "application/pdf",
    async (...asked) => (await pdfOf(...(await printed(...asked)))).blob,
  ],
  html: ["html", "text/html", webPage],
  style: [
    "zip",
    "application/zip",
    async ({ actions }) => zipped((await actions.exportStyle("style.json")).files),
  ],
};

export async function fileOf(engine: Engine, format: ExportFormat, options: FileOptions = {}) {
  if (!Object.hasOwn(FORMATS, format)) {
    const known = Object.keys(FORMATS).join(", ");
    throw new TypeError(`There is no format ${JSON.stringify(format)}. Give one of: ${known}.`);
  }
  const [suffix, type, make] = FORMATS[format];
  return new File([await make(engine, options)], `map.${suffix}`, { type });
}
