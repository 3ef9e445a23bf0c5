/** What Parquet and Arrow store alike: shapes and their system, decimals and times of day. */

import type { Layer } from "../source.ts";

const NESTED = ["Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon"];

export interface Geo {
  primary_column?: string;
  columns?: Record<string, { encoding?: string; crs?: unknown }>;
}

function positionsIn(value: unknown): unknown {
  if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(positionsIn);
  const { x, y, z } = Object(value);
  return z === undefined ? [x, y] : [x, y, z];
}

/** A cell in one of GeoArrow's nested encodings. Undefined for another encoding. */
export function nestedShape(encoding: string, cell: unknown) {
  const type = NESTED.find((one) => one.toLowerCase() === encoding);
  return type && { type, coordinates: positionsIn(cell) };
}

/** An identifier is the surer, as it finds the datum's shift too. None at all means degrees. */
export function systemOf(crs: unknown): Pick<Layer, "crs" | "definition"> {
  if (typeof crs === "string")
    return crs[0] === "{" ? systemOf(JSON.parse(crs)) : { crs: crs.replace(/^srid:/, "EPSG:") };
  if (!crs) return { crs: crs === null ? null : undefined };
  const [{ authority, code }, definition] = [Object(Object(crs).id), JSON.stringify(crs)];
  const isKnown = /^(EPSG|OGC|ESRI)$/.test(authority);
  return { crs: isKnown ? `${authority}:${code}` : definition, definition };
}

/** The digits of `whole`, with the last `scale` of them after a point. */
function withPoint(whole: bigint, scale: number): string {
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
  const point = digits.length - scale;
  return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${scale ? "." : ""}${digits.slice(point)}`;
}

/** A number, or text if that would lose a digit. */
export function decimalOf(cell: number | bigint | Uint8Array, scale: number): number | string {
  const whole =
    cell instanceof Uint8Array
      ? BigInt.asIntN(
          8 * cell.length,
          cell.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n),
        )
      : BigInt(cell);
  const text = withPoint(whole, scale);
  const digits = String(whole).replace(/^-|0+$/g, "");
  const isKept = digits.length <= 15 || String(Number(text)).replace(/^[-0.]+|\./g, "") === digits;
  return isKept && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
}

export function timeOf(cell: number | bigint, scale: number): string {
  const [seconds, fraction = ""] = withPoint(BigInt(cell), scale).split(".");
  const clock = new Date(Number(seconds) * 1000).toISOString().slice(11, 19);
  return `${clock}.${fraction}`.replace(/\.?0*$/, "");
}
