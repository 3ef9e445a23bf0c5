/** Tells styles and tile archives from tables by their contents, whatever their names. */

import { parseStyle } from "tabwire/maplibre";

/** How much of each end of a file is searched, so that large GeoJSON is not parsed twice. */
const END_BYTES = 65_536;

export const isArchive = async (file: Blob): Promise<boolean> =>
  /^PMTiles[^ -~\t\r\n]/.test(await file.slice(0, 8).text());

/** The style that a file holds, if it looks like one. Throws as `parseStyle` does. */
export async function readStyle(file: Blob): Promise<object | undefined> {
  const start = await file.slice(0, END_BYTES).text();
  if (!start.trimStart().startsWith("{")) return undefined;
  const ends = start + (await file.slice(-END_BYTES).text());
  const signs = [
    /"version"\s*:\s*8\b/,
    /"sources"\s*:\s*\{/,
    /"layers"\s*:\s*\[/,
    /"paint"\s*:\s*\{/,
  ];
  if (signs.filter((sign) => sign.test(ends)).length < 2) return undefined;
  const value = Object(await parseStyle(file));
  return "layers" in value && !("features" in value) ? value : undefined;
}

const HEADER_BYTES = 127;
/** Where the header of PMTiles 3 has the offset, and then the length, of each part of the file. */
const PARTS = [8, 24, 40, 56];

/** How long an archive says that it is, if its header is whole. */
export async function statedSize(file: Blob): Promise<number | undefined> {
  const header = new DataView(await file.slice(0, HEADER_BYTES).arrayBuffer());
  if (header.byteLength < HEADER_BYTES || header.getUint8(7) !== 3) return undefined;
  const end = (at: number) => header.getBigUint64(at, true) + header.getBigUint64(at + 8, true);
  return Math.max(...PARTS.map((at) => Number(end(at))));
}
