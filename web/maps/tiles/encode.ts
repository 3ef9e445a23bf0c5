/**
 * Writes a Mapbox Vector Tile straight from columns. The general encoders want an object of
 * properties for each feature, which costs more than all the rest of cutting a tile.
 */

import { PbfWriter } from "pbf";
import { type Column, shownAt } from "../../tables/columns/column.ts";

export const LAYER = "data";
export const EXTENT = 8192;

/** Paths in tile coordinates. The points of one feature are a single path. */
export interface TileFeature {
  row: number;
  weight: number;
  type: 1 | 2 | 3;
  paths: number[][][];
}

const [MOVE, LINE, CLOSE] = [1, 2, 7];

function writeGeometry({ type, paths }: TileFeature, pbf: PbfWriter): void {
  let lastX = 0;
  let lastY = 0;
  for (const path of paths) {
    const length = type === 3 ? path.length - 1 : path.length;
    pbf.writeVarint(((type === 1 ? length : 1) << 3) | MOVE);
    for (let at = 0; at < length; at++) {
      if (at === 1 && type !== 1) pbf.writeVarint(((length - 1) << 3) | LINE);
      const x = path[at]?.[0] ?? 0;
      const y = path[at]?.[1] ?? 0;
      pbf.writeSVarint(x - lastX);
      pbf.writeSVarint(y - lastY);
      lastX = x;
      lastY = y;
    }
    if (type === 3) pbf.writeVarint((1 << 3) | CLOSE);
  }
}

function writeValue(value: string | number | boolean, pbf: PbfWriter): void {
  if (typeof value === "string") pbf.writeStringField(1, value);
  else if (typeof value === "number") pbf.writeDoubleField(3, value);
  else pbf.writeBooleanField(7, value);
}

/** A feature's id is its row number. `weightKey` names a property for the features' weights. */
export function encodeTile(
  features: Iterable<TileFeature>,
  columns: readonly Column[],
  weightKey?: string,
): ArrayBuffer {
  const texts = new Map<string, number>();
  const tags: number[] = [];
  let values = 0;

  function tag(key: number, value: string | number | boolean | null, pbf: PbfWriter): void {
    if (value === null) return;
    const known = typeof value === "string" ? texts.get(value) : undefined;
    tags.push(key, known ?? values);
    if (known !== undefined) return;
    if (typeof value === "string") texts.set(value, values);
    values++;
    pbf.writeMessage(4, writeValue, value);
  }

  function writeFeature(feature: TileFeature, pbf: PbfWriter): void {
    pbf.writeVarintField(1, feature.row);
    pbf.writePackedVarint(2, tags);
    pbf.writeVarintField(3, feature.type);
    pbf.writeMessage(4, writeGeometry, feature);
  }

  function writeLayer(name: string, pbf: PbfWriter): void {
    pbf.writeVarintField(15, 2);
    pbf.writeStringField(1, name);
    pbf.writeVarintField(5, EXTENT);
    for (const column of columns) pbf.writeStringField(3, column.name);
    if (weightKey) pbf.writeStringField(3, weightKey);
    for (const feature of features) {
      tags.length = 0;
      let key = 0;
      for (const column of columns) tag(key++, shownAt(column, feature.row), pbf);
      if (weightKey) tag(key, feature.weight, pbf);
      pbf.writeMessage(2, writeFeature, feature);
    }
  }

  const pbf = new PbfWriter();
  pbf.writeMessage(3, writeLayer, LAYER);
  return pbf.finish().slice().buffer;
}
