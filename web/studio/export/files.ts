/** The shell's part in exports: it packs what the stage made, and trusts none of it. */

import { sumBy } from "es-toolkit";
import { zipSync } from "fflate";
import { nanoid } from "nanoid";
import type { MapSnapshot, Style } from "tabwire/maplibre";
import { fetchAsset } from "../assets.ts";
import contents from "../basemap/contents.json";
import { BASEMAP_FIELDS } from "../basemap/looks.ts";
import { base64Of } from "../data-url.ts";
import { settingsOf } from "../finish/settings.ts";
import { hasLocator, LAND } from "../projection/overlay/locator.ts";
import { planeSpecOf } from "../projection/stored.ts";
import type { Studio } from "../studio.ts";
import { BlobReader, BlobWriter, ZipWriter } from "../zip.ts";
import { ARCHIVES, type ExportedFile, WORKER } from "./html-format.ts";
import { htmlText } from "./html-text.ts";
import { openedLayers } from "./opened.ts";
import { type Pace, partOf } from "./pace.ts";
import type { StyleOptions } from "./stock-style.ts";

/** A browser cannot hold much more than this as the text of one element. */
const LARGEST_HTML = 300e6;

export function titleOf({ style }: Studio): string {
  return settingsOf(style).annotations.find(({ type }) => type === "title")?.text ?? "Map";
}

export function fileNameOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["map"];
  return [...words.join("-")].slice(0, 60).join("");
}

export function checkedBlob(sent: unknown): Blob {
  if (sent instanceof Blob) return sent;
  throw new Error("The map sent something that is no file. Reload the page and try again.");
}

function checkedFiles(sent: ExportedFile[]): ExportedFile[] {
  return sent.map(({ path, blob, isGzipped }) => {
    const parts = String(path).split("/");
    if (parts.some((part) => /^\.{0,2}$|\\/.test(part))) {
      throw new Error(
        `${path} would lie outside the export's folder. Reload the page and try again.`,
      );
    }
    return { path: String(path), blob: checkedBlob(blob), isGzipped: isGzipped === true };
  });
}

export const plainBlobOf = async ({ blob, isGzipped }: ExportedFile): Promise<Blob> =>
  isGzipped
    ? new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob()
    : blob;

/** Between a header of ten bytes and its checksum and size, gzip holds just what a zip's entry does. */
async function entryOf({ blob, isGzipped }: ExportedFile) {
  if (!isGzipped) return { data: blob };
  const end = new DataView(await blob.slice(-8).arrayBuffer());
  const [signature, uncompressedSize] = [end.getUint32(0, true), end.getUint32(4, true)];
  const data = blob.slice(10, -8);
  return { data, passThrough: true, compressionMethod: 8, signature, uncompressedSize };
}

export async function zipped(files: ExportedFile[], pace: Pace = {}): Promise<Blob> {
  const total = sumBy(files, ({ blob }) => blob.size);
  const zip = new ZipWriter(new BlobWriter("application/zip"), { signal: pace.signal });
  let done = 0;
  for (const file of files) {
    const { data, ...options } = await entryOf(file);
    const onprogress = (bytes: number) => void pace.onProgress?.((done + bytes) / total);
    await zip.add(file.path, new BlobReader(data), { ...options, onprogress });
    done += data.size;
  }
  return zip.close();
}

/** For a page's hundreds of small files, a stream for each would take seconds. */
async function zippedAtOnce(files: ExportedFile[]): Promise<Blob> {
  const read = async ({ path, blob }: ExportedFile) => [
    path,
    [
      new Uint8Array(await blob.arrayBuffer()),
      { level: /\.(gz|woff2|pmtiles)$/.test(path) ? 0 : 4 },
    ],
  ];
  return new Blob([zipSync(Object.fromEntries(await Promise.all(files.map(read))))]);
}

/** Passes on the progress of what the stage is making, and the wish to cancel it. */
export async function inStage<T>(studio: Studio, pace: Pace, make: () => Promise<T>): Promise<T> {
  const cancel = () => void studio.call("cancelExport").catch(() => {});
  const stopListening = studio.onStage("exporting", (share) => pace.onProgress?.(Number(share)));
  pace.signal?.addEventListener("abort", cancel);
  return make().finally(() => {
    stopListening();
    pace.signal?.removeEventListener("abort", cancel);
  });
}

/** Whether code chose the view. If none did, an opened style keeps the view that it came with. */
function isViewEdited({ session }: Studio): boolean {
  const view = ({ map }: Record<string, unknown>) => JSON.stringify((map as MapSnapshot)?.camera);
  return session.stepsInForce.some(
    ({ code, before, after }) => code && view(before) !== view(after),
  );
}

/** The style comes first. */
export async function styleFiles(studio: Studio, name: string, options: StyleOptions = {}) {
  const { session } = studio;
  const opened = openedLayers(session.history.steps, await session.refresh());
  const known = { view: isViewEdited(studio), opened };
  const made = await studio.call("exportStyle", name, { ...known, ...options });
  return { files: checkedFiles(made.files), notes: made.notes.map(String) };
}

const built = async (path: string) => ({ path, blob: await fetchAsset(path) });

function builtPaths(sources: string, style: Style | undefined): string[] {
  const variants = Object.values(contents.fonts);
  const fonts = contents.subsets.flatMap((subset) =>
    variants.map((variant) => `fonts/noto-sans-${subset}-${variant}.woff2`),
  );
  const tiles: string[] = [];
  const hasBasemap = sources.includes("tabwire://basemap/");
  // In a projection the page cuts its own tiles.
  const isProjected = Boolean(style && planeSpecOf(style));
  if (hasBasemap && isProjected)
    tiles.push(...Object.keys(BASEMAP_FIELDS).map((name) => `basemap/${name}.geojson`));
  for (let z = 0; hasBasemap && !isProjected && z <= contents.maxzoom; z++) {
    for (let at = 0; at < 4 ** z; at++) tiles.push(`basemap/${z}/${at >> z}/${at % 2 ** z}.pbf`);
  }
  return [...new Set([...fonts, ...tiles, ...(hasLocator(style) ? [LAND] : []), WORKER])];
}

/** The tile files that the person opened and that the style reads. */
function archivesOf({ session }: Studio, sources: string): ExportedFile[] {
  const files = Object.entries<{ blob: Blob }>(Object(session.state?.basemap).files ?? {});
  const used = files.filter(([name]) => sources.includes(`pmtiles://${name}`));
  return used.map(([name, { blob }]) => ({ path: ARCHIVES + name, blob }));
}

export async function htmlFile(
  studio: Studio,
  pace: Pace = {},
): Promise<{ blob: Blob; notes: string[] }> {
  const made = await inStage(studio, partOf(pace, 0, 0.9), () => studio.call("exportHtml"));
  await studio.session.refresh();
  // Only what the page's own style reads goes in, and a layer that is off is not part of that.
  const told = made.find(({ path }) => path === "map.json")?.blob;
  const {
    sources,
    sprite,
    glyphs,
    "font-faces": fonts,
  } = JSON.parse(await checkedBlob(told).text()).style;
  const addresses = JSON.stringify([sources, sprite, glyphs, fonts]);
  const own = checkedFiles([...made, ...archivesOf(studio, addresses)]);
  if (sumBy(own, ({ blob }) => blob.size) > LARGEST_HTML) {
    throw new Error("The data is over 300 MB, too much for one page. Filter or bin it first.");
  }
  const [script = "", css = ""] = await Promise.all(
    ["viewer.js", "viewer.css"].map(async (path) => (await built(path)).blob.text()),
  );
  // The built files come last, so that none of the stage's can take the place of one.
  const zip = await zippedAtOnce([
    ...own,
    ...(await Promise.all(builtPaths(addresses, studio.style).map(built))),
  ]);
  // A link in a credit follows an escaped quote.
  const isOnline = /[^\\]"(pmtiles:\/\/)?https?:\/\//.test(addresses);
  const hosts = isOnline ? [...studio.session.hosts.allowed] : [];
  const text = htmlText({
    title: titleOf(studio),
    language: document.documentElement.lang,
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
