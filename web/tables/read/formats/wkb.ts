/** Geometry as databases write it: WKB, and the extended form of PostGIS. */

import type { Geometry } from "geojson";
import WKB from "ol/format/WKB.js";
import type GeometryCollection from "ol/geom/GeometryCollection.js";
import type SimpleGeometry from "ol/geom/SimpleGeometry.js";
import { asGeometry } from "../../columns/geometry.ts";

const format = new WKB();
const HAS_SRID = 0x2000_0000;

function plain(geometry: ReturnType<WKB["readGeometry"]>): unknown {
  const type = geometry?.getType();
  if (!type) return null;
  return type === "GeometryCollection"
    ? { type, geometries: (geometry as GeometryCollection).getGeometries().map(plain) }
    : { type, coordinates: (geometry as SimpleGeometry).getCoordinates() };
}

/** Null for what is empty, damaged, or a curve, which maps cannot draw. */
export function fromWkb(bytes: Uint8Array): Geometry | null {
  try {
    return asGeometry(plain(format.readGeometry(bytes)));
  } catch {
    return null;
  }
}

export function fromHex(hex: string): { geometry: Geometry | null; crs: string | undefined } {
  const pairs = hex.replace(/^(\\x|0x)/, "").match(/../g) ?? [];
  const bytes = Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16));
  const geometry = fromWkb(bytes);
  const word = (at: number) => new DataView(bytes.buffer).getUint32(at, bytes[0] === 1);
  const code = geometry && word(1) & HAS_SRID && word(5);
  return { geometry, crs: code ? `EPSG:${code}` : undefined };
}
