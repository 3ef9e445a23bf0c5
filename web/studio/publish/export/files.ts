/** The shell's part in exports: it packs what the stage made, and trusts none of it. */

import { zipSync } from "fflate";
import type { MapSnapshot } from "../../../maplibre/index.ts";
import contents from "../../basemap/contents.json";
import { randomId } from "../../random-id.ts";
import type { Studio } from "../../studio.ts";
import { settingsOf } from "../settings.ts";
import { ARCHIVES, type ExportedFile, WORKER } from "./page-format.ts";
import { pageHtml } from "./page-html.ts";
import type { StyleOptions } from "./stock-style.ts";

/** A browser cannot hold much more than this as the text of one element. */
const LARGEST_PAGE = 300e6;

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
  return sent.map(({ path, blob }) => {
    if (
      String(path)
        .split("/")
        .some((part) => /^\.{0,2}$|\\/.test(part))
    ) {
      throw new Error(
        `${path} would lie outside the export's folder. Reload the page and try again.`,
      );
    }
    return { path: String(path), blob: checkedBlob(blob) };
  });
}

export async function zipped(files: ExportedFile[]): Promise<Uint8Array<ArrayBuffer>> {
  const read = async ({ path, blob }: ExportedFile) => [
    path,
    new Uint8Array(await blob.arrayBuffer()),
  ];
  return zipSync(Object.fromEntries(await Promise.all(files.map(read))), { level: 4 });
}

/** Whether code chose the view. If none did, an opened style keeps the view that it came with. */
function isViewEdited({ session }: Studio): boolean {
  const { steps, position } = session.workbench.history;
  const view = ({ map }: Record<string, unknown>) => JSON.stringify((map as MapSnapshot)?.camera);
  return steps
    .slice(0, position)
    .some(({ code, before, after }) => code && view(before) !== view(after));
}

/** The style comes first. */
export async function styleFiles(studio: Studio, name: string, options: StyleOptions = {}) {
  const made = await studio.call("exportStyle", name, { view: isViewEdited(studio), ...options });
  return { files: checkedFiles(made.files), notes: made.notes.map(String) };
}

async function built(path: string): Promise<ExportedFile> {
  const response = await fetch(`assets/${path}`).catch(() => undefined);
  if (!response?.ok) throw new Error(`${path} could not be loaded. Is the server still running?`);
  return { path, blob: await response.blob() };
}

function builtPaths(sources: string): string[] {
  const variants = Object.values(contents.fonts);
  const fonts = contents.subsets.flatMap((subset) =>
    variants.map((variant) => `fonts/noto-sans-${subset}-${variant}.woff2`),
  );
  const tiles: string[] = [];
  for (let z = 0; sources.includes("tabwire://basemap/") && z <= contents.maxzoom; z++) {
    for (let at = 0; at < 4 ** z; at++) tiles.push(`basemap/${z}/${at >> z}/${at % 2 ** z}.pbf`);
  }
  return [...fonts, ...tiles, WORKER];
}

/** The tile files that the person opened and that the style reads. */
function archivesOf({ session }: Studio, sources: string): ExportedFile[] {
  const files = Object.entries<{ blob: Blob }>(
    Object(session.workbench.state?.basemap).files ?? {},
  );
  const used = files.filter(([name]) => sources.includes(`pmtiles://${name}`));
  return used.map(([name, { blob }]) => ({ path: ARCHIVES + name, blob }));
}

function base64Of(bytes: Uint8Array): string[] {
  // A multiple of three, so that only the last piece is padded.
  const size = 3 * 8192;
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    btoa(String.fromCharCode(...bytes.subarray(at * size, (at + 1) * size))),
  );
}

export async function pageFile(studio: Studio): Promise<{ blob: Blob; notes: string[] }> {
  const made = await studio.call("exportPage");
  await studio.session.workbench.refresh();
  const { sources, sprite, glyphs, "font-faces": fonts } = Object(studio.style);
  const addresses = JSON.stringify([
    sources,
    sprite,
    glyphs,
    fonts,
    Object.values(studio.map?.data ?? {}),
  ]);
  const own = checkedFiles([...made, ...archivesOf(studio, addresses)]);
  if (own.reduce((sum, { blob }) => sum + blob.size, 0) > LARGEST_PAGE) {
    throw new Error("The data is over 300 MB, too much for one page. Filter or bin it first.");
  }
  const [script = "", css = ""] = await Promise.all(
    ["viewer.js", "viewer.css"].map(async (path) => (await built(path)).blob.text()),
  );
  // The built files come last, so that none of the stage's can take the place of one.
  const zip = await zipped([...own, ...(await Promise.all(builtPaths(addresses).map(built)))]);
  // A link in a credit follows an escaped quote.
  const isOnline = /[^\\]"(pmtiles:\/\/)?https?:\/\//.test(addresses);
  const hosts = isOnline ? [...studio.session.hosts.allowed] : [];
  const text = pageHtml({
    title: titleOf(studio),
    script,
    css,
    base64: base64Of(zip),
    hosts,
    nonce: randomId(),
  });
  const note =
    hosts.length > 0
      ? `The page needs the network, and loads only from ${hosts.join(", ")}.`
      : "The style names other hosts. None is allowed yet, so the page goes without their parts.";
  return { blob: new Blob(text), notes: isOnline ? [note] : [] };
}
