/** GeoJSON and its sequences, TopoJSON, and the usual shapes of tables in JSON. */

import { feature } from "topojson-client";
import { checkJson } from "../../../library/runtime/json-bounds.ts";
import { factError } from "../../codes.ts";
import { isObject, rowsIn, valueText } from "../../columns/objects.ts";
import { Sheet } from "../layout/sheet.ts";
import { LIMITS } from "../limits.ts";
import { damaged, type Part, type Source } from "../source.ts";
import { readInBatches } from "./feature-batches.ts";
import { findRows, flattened, parseJson } from "./json-rows.ts";
import { layerOf } from "./layer.ts";

/** A GeoJSON text sequence starts each feature with this. */
export const RECORD_SEPARATOR = "\x1e";

type Topology = Parameters<typeof feature>[0];

/** GeoJSON of before 2016, and what servers still write, may name another system. */
function crsOf(data: unknown): string | undefined {
  const { name, code } = Object(Object(Object(data).crs).properties);
  return typeof name === "string" ? name : code && `EPSG:${code}`;
}

function readTopology(topology: Topology): Source {
  try {
    const parts = Object.entries(topology.objects).map(([name, object]) => ({
      ...layerOf(rowsIn(feature(topology, object)) ?? []),
      name,
      crs: crsOf(topology),
    }));
    return { format: "topojson", parts, sheets: parts.map(({ name }) => name) };
  } catch (cause) {
    throw damaged("TopoJSON", cause);
  }
}

/** A list of values, an object of lists, or one of keys with their values or rows. */
function plainRows(data: unknown): unknown[] {
  if (Array.isArray(data)) return data.some(isObject) ? [] : data.map((value) => ({ value }));
  const entries = isObject(data) && data.type !== "FeatureCollection" ? Object.entries(data) : [];
  const lists = entries.map(([, list]) => (Array.isArray(list) ? list : undefined));
  const [first] = lists;
  if (first && lists.every((list) => list?.length === first.length)) {
    return first.map((_, row) =>
      Object.fromEntries(entries.map(([key], at) => [key, lists[at]?.[row]])),
    );
  }
  if (lists.some((list) => list?.length === 0)) return [];
  return entries.map(([key, value]) =>
    isObject(value) && !("key" in value) ? { key, ...value } : { key, value },
  );
}

export function readJson(text: string): Source {
  const isSequence = text.trimStart()[0] === RECORD_SEPARATOR;
  checkJson(text, { ...LIMITS, members: LIMITS.rows });
  const large = isSequence ? undefined : readInBatches(text);
  if (large) return { format: "json", parts: [{ ...large.layer, crs: crsOf(large.collection) }] };
  const data = parseJson(isSequence ? `[${text.split(RECORD_SEPARATOR).slice(1)}]` : text);
  if (isObject(data) && data.type === "Topology") return readTopology(data as unknown as Topology);
  if (isObject(data) && Object(data.features)[0]?.attributes) throw factError("is-esri-json");
  const rows = findRows(data) ?? plainRows(data);
  if (rows.length === 0) throw factError("json-no-rows");
  let part: Part;
  if (rows.every(Array.isArray)) {
    const sheet = new Sheet();
    const typedIn = new Set<number>();
    for (const [at, row] of rows.entries()) {
      for (const [field, cell] of row.entries()) {
        if (typeof cell === "string" && /\d,\d/.test(cell)) typedIn.add(field);
      }
      sheet.addCells(row.map(valueText), at + 1);
    }
    sheet.stored = { typedIn, uncomputed: new Set() };
    part = { sheet };
  } else part = { ...layerOf(rows.map(flattened)), crs: crsOf(data) };
  return { format: "json", parts: [part] };
}
