/** Parses JSON and JSON lines, and finds the rows in them. */

import { factError } from "../../codes.ts";
import { isObject, rowsIn } from "../../columns/objects.ts";

/** `[id],[name]` is a CSV header, so the bracket alone does not tell. */
export function looksLikeJson(start: string): boolean {
  return /^\s*(\{\s*("|\}|$)|\[\s*([{["\]]|[-\d.\s]+[,\]]|$))/.test(start);
}

/** Puts integers of 16 digits and more in quotes, before parsing rounds them. */
function keepLongIds(json: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(json)) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
  );
}

export function parseJson(text: string): unknown {
  const json = keepLongIds(text).trim();
  try {
    return JSON.parse(json);
  } catch (error) {
    try {
      return json.split(/\s*\n\s*/).map((line) => JSON.parse(line));
    } catch {
      const at = Number(/position (\d+)/.exec(String(error))?.[1] ?? NaN);
      if (at >= json.length - 1 || /end of|Unterminated/i.test(String(error)))
        throw factError("json-cut-off");
      if (!(at >= 0)) throw factError("json-invalid");
      throw factError("json-invalid-at", { line: String(json.slice(0, at).split("\n").length) });
    }
  }
}

/** APIs wrap their rows, as in `{"data": [...]}` or `[{"page": 1}, [...]]`. */
export function findRows(data: unknown): unknown[] | undefined {
  const rows = rowsIn(data);
  if (rows && (rows.every(isObject) || rows.every(Array.isArray))) return rows;
  const inner = rows ?? (isObject(data) ? Object.values(data) : []);
  const lists = inner.map(rowsIn).filter((list) => typeof list?.[0] === "object");
  return lists.sort((a, b) => (b?.length ?? 0) - (a?.length ?? 0))[0];
}

/** `{"position": {"lat": 1}}` becomes the column `position.lat`. */
export function flattened(row: unknown): unknown {
  if (!isObject(row) || "geometry" in row || "coordinates" in row) return row;
  if (!Object.values(row).some(isObject)) return row;
  return Object.fromEntries(
    Object.entries(row).flatMap(([key, value]) =>
      isObject(value) && !("coordinates" in value)
        ? Object.entries(value).map(([inner, cell]) => [`${key}.${inner}`, cell])
        : [[key, value]],
    ),
  );
}
