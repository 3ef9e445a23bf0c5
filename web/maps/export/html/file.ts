/** Makes one HTML file of a map's contents, the viewer and the built files that those need. */

import { sumBy } from "es-toolkit";
import { nanoid } from "nanoid";
import { type ZipInput, zipOf } from "../../../tables/zip.ts";
import type { Style } from "../../adapter/style.ts";
import { hasLocator, LAND } from "../../annotations/locator.ts";
import { fetchAsset } from "../../assets.ts";
import { BASEMAP_FIELDS } from "../../basemap/built-in.ts";
import contents from "../../basemap/contents.json";
import { factError } from "../../codes.ts";
import { base64Of } from "../../images.ts";
import { SCRIPT_FILES, SERIF_FILES } from "../../overlay/fonts.ts";
import { familiesOf, SERIF } from "../../overlay/pen.ts";
import { planeSpecOf } from "../../projections/stored.ts";
import { themeIn } from "../../theme/options.ts";
import { checkedBlob, checkedFiles } from "../files.ts";
import { ARCHIVES, type ExportedFile, ROWS, WORKER } from "./format.ts";
import { htmlText } from "./text.ts";

export interface PageOptions {
  title: string;
  language: string;
  /** The tile files that the person opened, by name. Those that the style reads go in. */
  archives: Record<string, { blob: Blob }>;
  /** Those that the page may load from, if its style names any. */
  allowedHosts: string[];
}

/** A browser cannot hold much more than this as the text of one element. */
const LARGEST_HTML = 300e6;

/** Of files with one path, the last counts. */
async function zippedAtOnce(files: ExportedFile[]): Promise<Blob> {
  const read = async ([path, blob]: [string, Blob]): Promise<ZipInput> => [
    path,
    new Uint8Array(await blob.arrayBuffer()),
    /\.(gz|woff2)$/.test(path) ? { level: 0 } : {},
  ];
  const blobs = new Map(files.map(({ path, blob }) => [path, blob]));
  return zipOf(await Promise.all([...blobs].map(read)), { extendedTimestamp: false });
}

/** The fonts of those further scripts that the page's words or rows are written in. */
async function scriptFonts(files: ExportedFile[]): Promise<string[]> {
  const patterns = SCRIPT_FILES.map(({ path, unicodeRange }) => {
    const letters = unicodeRange.replace(/(?:U\+)?(\w{4}),?/g, "\\u$1");
    return { path, pattern: new RegExp(`[${letters}]`) };
  });
  const found = new Set<string>();
  for (const { path, blob } of files.filter((file) => !file.path.startsWith(ARCHIVES))) {
    const bytes = path.endsWith(ROWS)
      ? blob.stream().pipeThrough(new DecompressionStream("gzip"))
      : blob.stream();
    const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read())
      for (const one of patterns) if (one.pattern.test(read.value)) found.add(one.path);
  }
  return [...found];
}

function builtPaths(sources: string, style: Style): string[] {
  const variants = Object.values(contents.fonts);
  const fonts = contents.subsets.flatMap((subset) =>
    variants.map((variant) => `fonts/noto-sans-${subset}-${variant}.woff2`),
  );
  const tiles: string[] = [];
  const hasBasemap = sources.includes("tabwire://basemap/");
  // In a projection the page cuts its own tiles.
  const isProjected = Boolean(planeSpecOf(style));
  if (hasBasemap && isProjected)
    tiles.push(...Object.keys(BASEMAP_FIELDS).map((name) => `basemap/${name}.geojson`));
  for (let z = 0; hasBasemap && !isProjected && z <= contents.maxzoom; z++) {
    for (let at = 0; at < 4 ** z; at++) tiles.push(`basemap/${z}/${at >> z}/${at % 2 ** z}.pbf`);
  }
  const { font, titleFont } = themeIn(style) ?? {};
  if ([font, titleFont].some((one) => familiesOf(one).includes(SERIF)))
    fonts.push(...SERIF_FILES.map(({ path }) => path));
  return [...new Set([...fonts, ...tiles, ...(hasLocator(style) ? [LAND] : []), WORKER])];
}

/** `made` is what the action `exportHtml` gave. */
export async function packPage(made: ExportedFile[], options: PageOptions) {
  const { title, language } = options;
  const built = async (path: string) => ({ path, blob: await fetchAsset(path) });
  // Only what the page's own style reads goes in, and a layer that is off is not part of that.
  const told = made.find(({ path }) => path === "map.json")?.blob;
  const { style } = JSON.parse(await checkedBlob(told).text());
  const addresses = JSON.stringify([
    style.sources,
    style.sprite,
    style.glyphs,
    style["font-faces"],
  ]);
  const archives = Object.entries(options.archives)
    .filter(([name]) => addresses.includes(`pmtiles://${name}`))
    .map(async ([name, { blob }]) => {
      const { visibleArchive } = await import("../visible/archive.ts");
      return { path: ARCHIVES + name, blob: await visibleArchive(name, blob, style) };
    });
  const own = checkedFiles([...made, ...(await Promise.all(archives))]);
  if (sumBy(own, ({ blob }) => blob.size) > LARGEST_HTML) throw factError("page-too-large");
  const [script = "", css = ""] = await Promise.all(
    ["viewer.js", "viewer.css"].map(async (path) => (await built(path)).blob.text()),
  );
  // The built files come last, so that none of the stage's can take the place of one.
  const zip = await zippedAtOnce([
    ...own,
    ...(await Promise.all(
      [...builtPaths(addresses, style), ...(await scriptFonts(own))].map(built),
    )),
  ]);
  // A link in a credit follows an escaped quote.
  const isOnline = /[^\\]"(pmtiles:\/\/)?https?:\/\//.test(addresses);
  const hosts = isOnline ? options.allowedHosts : [];
  const text = htmlText({
    title,
    language,
    script,
    css,
    base64: await base64Of(zip),
    hosts,
    nonce: nanoid(),
  });
  const note =
    hosts.length > 0
      ? `The page needs the network, and loads only from ${hosts.join(", ")}.`
      : "The style names other hosts. None is allowed yet, so the page goes without their parts.";
  return { blob: new Blob(text), notes: isOnline ? [note] : [] };
}
