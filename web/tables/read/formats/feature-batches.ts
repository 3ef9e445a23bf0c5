/**
 * Parses a large FeatureCollection a part at a time, so that its positions never all exist as
 * arrays. A cut in the wrong place leaves a part that is no JSON, so none goes unnoticed.
 */

import { escapeRegExp } from "es-toolkit";
import { ShapeWriter } from "../../columns/shape-list.ts";
import { checkShape } from "../limits.ts";
import type { Layer } from "../source.ts";
import { flattened, parseJson } from "./json-rows.ts";
import { layerOf } from "./layer.ts";

const BATCH = 2 ** 19;
const OPENING = /("features"\s*:\s*\[)\s*(\{\s*"\w+"\s*:\s*(?:"Feature")?)/;

function parsed(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Undefined if it is small or not of that form. `collection` has all but the earlier features. */
export function readInBatches(text: string): { layer: Layer; collection: unknown } | undefined {
  const found = text.length > 2 * BATCH && OPENING.exec(text.slice(0, BATCH));
  if (!found) return undefined;
  const [, list = "", opening = ""] = found;
  const head = text.slice(0, found.index + list.length);
  if (Object(parsed(`${head}]}`)).type !== "FeatureCollection") return undefined;

  const values: Layer["values"] = new Map();
  const shapes = new ShapeWriter();
  let [length, hasShapes] = [0, false];
  const take = (features: unknown): boolean => {
    if (!Array.isArray(features) || !features.every((one) => one?.type === "Feature")) return false;
    const batch = layerOf(features.map(flattened));
    for (const [name, cells] of batch.values) {
      const column = values.get(name) ?? [];
      values.set(name, column);
      column.length = length;
      for (const cell of cells) column.push(cell);
    }
    hasShapes ||= batch.geometries !== null;
    for (let row = 0; row < batch.length; row++) shapes.add(batch.geometries?.[row] ?? null);
    length += batch.length;
    checkShape(length, values.size);
    return true;
  };

  const between = new RegExp(`,\\s*${escapeRegExp(opening)}`, "g");
  for (let from = head.length; ; ) {
    between.lastIndex = from + BATCH;
    const cut = between.exec(text)?.index;
    if (cut === undefined) {
      const collection = parsed(head + text.slice(from));
      if (!take(Object(collection).features)) return undefined;
      for (const column of values.values()) column.length = length;
      const geometries = hasShapes ? shapes.finish() : null;
      return { layer: { length, values, geometries }, collection };
    }
    if (!take(parsed(`[${text.slice(from, cut)}]`))) return undefined;
    from = cut + 1;
  }
}
