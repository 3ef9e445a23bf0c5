/** Geometry as databases write it: WKB, and the extended form of PostGIS. */

import type { Geometry, Position } from "geojson";
import { shapeFrom, shapeOfParts, TYPES } from "./simple-features.ts";

const [HAS_Z, HAS_M, HAS_SRID] = [0x8000_0000, 0x4000_0000, 0x2000_0000];

function parse(bytes: Uint8Array): { geometry: Geometry | null; srid: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [at, srid] = [0, 0];
  const skip = (size: number) => {
    at += size;
    return at - size;
  };
  function next(): Geometry | null {
    const isLittle = view.getUint8(skip(1)) === 1;
    const word = () => view.getUint32(skip(4), isLittle);
    const double = () => view.getFloat64(skip(8), isLittle);
    const list = <Item>(item: () => Item): Item[] => {
      const items = [];
      for (let left = word(); left > 0; left--) items.push(item());
      return items;
    };
    const flags = word();
    if (flags & HAS_SRID) srid = word();
    // ISO adds 1000 for heights, and 2000 for measures.
    const [type, extra] = [(flags & 0xffff) % 1000, Math.floor((flags & 0xffff) / 1000)];
    const position = (): Position => {
      const found = [double(), double()];
      if (flags & HAS_Z || extra & 1) found.push(double());
      if (flags & HAS_M || extra & 2) skip(8);
      return found;
    };
    if (type === TYPES.point) return shapeFrom(type, [[position()]]);
    if (type === TYPES.line || type === TYPES.arcs) return shapeFrom(type, [list(position)]);
    if (type !== TYPES.polygon && type !== TYPES.triangle) return shapeOfParts(type, list(next));
    const rings = list(() => list(position));
    return shapeFrom(type, rings);
  }
  try {
    return { geometry: next(), srid };
  } catch {
    return { geometry: null, srid: 0 };
  }
}

/** Null for what is empty or damaged. */
export const fromWkb = (bytes: Uint8Array): Geometry | null => parse(bytes).geometry;

export function fromHex(hex: string): { geometry: Geometry | null; crs: string | undefined } {
  const pairs = hex.replace(/^(\\x|0x)/, "").match(/../g) ?? [];
  const { geometry, srid } = parse(Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)));
  return { geometry, crs: srid ? `EPSG:${srid}` : undefined };
}
