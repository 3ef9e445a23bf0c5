/** A Shapefile: shapes in the .shp, their rows in the .dbf, their coordinate system in the .prj. */

import { parseDbf, parseShp } from "shpjs";
import { factError } from "../../codes.ts";
import { asGeometry } from "../../columns/geometry.ts";
import { counted } from "../../wording.ts";
import { bytesOf, damaged, decoderFor, parsing, type Request, type Source } from "../source.ts";
import { parseCompactDate } from "../values/dates.ts";
import { layerOf, plainValue } from "./layer.ts";
import type { ShapefileParts } from "./shapefile-parts.ts";

const DELETED = 0x2a;
const TEXT = 0x43;
const CODE_PAGES: Record<string, string> = {
  ...{ 65001: "utf-8", 932: "shift_jis", 936: "gb18030", 949: "euc-kr", 950: "big5" },
  ...{ 866: "ibm866", 874: "windows-874", 88591: "windows-1252", 88592: "iso-8859-2" },
};

const numberIn = (text: string) =>
  /^-?\d{16,}$/.test(text) ? plainValue(BigInt(text)) : Number(text);

/** By a column's kind. */
const VALUES: Record<string, (text: string) => unknown> = {
  N: numberIn,
  F: numberIn,
  L: (text) => (/[ynft]/i.test(text) ? /[yt]/i.test(text) : null),
  D: (text) => new Date(parseCompactDate(text) ?? NaN),
};

/** The label of what a .cpg names, such as "UTF-8" or "ANSI 1252", if a browser knows it. */
function declaredEncoding(cpg: string): string | undefined {
  const page = /^(?:ANSI|OEM|CP)? ?(\d+)$/i.exec(cpg)?.[1];
  try {
    return new TextDecoder(page ? (CODE_PAGES[page] ?? `windows-${page}`) : cpg).encoding;
  } catch {
    return undefined;
  }
}

async function rowsOf(dbf: Blob, cpg: Blob | undefined, request: Request) {
  const bytes = await bytesOf(dbf);
  if (bytes.length < 65) throw damaged(".dbf");
  const view = new DataView(bytes.buffer);
  const [count, start, size] = [
    view.getUint32(4, true),
    view.getUint16(8, true),
    view.getUint16(10, true),
  ];
  if (start < 65 || size === 0 || start + count * size > bytes.length) throw damaged(".dbf");
  const encoding =
    request.options.encoding ??
    (cpg && declaredEncoding((await cpg.text()).trim())) ??
    (await request.encodingOf(dbf.slice(start, start + count * size)));
  const label = decoderFor(encoding).encoding;
  // The library rounds long integers, puts days in the local zone and takes "unknown" for false,
  // so it is told that every column is text.
  const kinds: string[] = [];
  let end = 32;
  for (; end < start - 1 && bytes[end] !== 13; end += 32) {
    kinds.push(String.fromCharCode(bytes[end + 11] ?? 0));
    bytes[end + 11] = TEXT;
  }
  // It also expects the rows right after the list of columns, where FoxPro leaves room.
  bytes.copyWithin(end + 1, start);
  const parsed = await parsing(".dbf", () => parseDbf(bytes.buffer, label));
  const nameAt = (field: number) => {
    const name = bytes.subarray(32 + field * 32, 43 + field * 32);
    return decoderFor(label).decode(name).replaceAll("\0", "").trim();
  };
  const fields = kinds.map((kind, field) => ({
    name: nameAt(field),
    value: VALUES[kind] ?? String,
  }));
  if (new Set(fields.map(({ name }) => name)).size < fields.length) {
    request.notes.push(
      "Some columns share a name, and only the last of each is read. Export it with other names.",
    );
  }
  const rows = parsed.map((row) => {
    const cells = fields.map(({ name, value }) => [name, row[name] ? value(row[name]) : null]);
    return { type: "Feature", properties: Object.fromEntries(cells) };
  });
  return { rows, encoding, isKept: (row: number) => bytes[end + 1 + row * size] !== DELETED };
}

export async function read(
  { shp, dbf, prj, cpg }: ShapefileParts,
  request: Request,
): Promise<Source> {
  if (!dbf) {
    const missing = shp ? ".dbf, which holds its columns" : ".shp and its .dbf";
    throw factError("shapefile-lacks", { parts: missing });
  }
  const { rows, encoding, isKept } = await rowsOf(dbf, cpg, request);
  request.onProgress(0.5);
  const layer = { ...layerOf(rows.filter((_, row) => isKept(row))), declaresTypes: true };
  if (!shp) {
    request.notes.push(
      "Only the table was read. For its shapes, open it together with its .shp and .prj.",
    );
    return { format: "shapefile", parts: [layer], encoding };
  }
  const { buffer } = await bytesOf(shp);
  const view = new DataView(buffer);
  if (shp.size < 100 || view.getUint32(0) !== 9994 || view.getUint32(24) * 2 > shp.size)
    throw damaged(".shp");
  const shapes = await parsing(".shp", () => parseShp(buffer));
  if (shapes.length !== rows.length)
    throw factError("shapefile-mismatch", {
      shapes: counted(shapes.length, "shape"),
      rows: counted(rows.length, "row"),
    });
  const geometries = shapes.filter((_, row) => isKept(row)).map(asGeometry);
  const crs = (await prj?.text())?.trim() || null;
  return { format: "shapefile", parts: [{ ...layer, geometries, crs }], encoding };
}
