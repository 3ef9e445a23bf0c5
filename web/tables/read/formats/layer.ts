import { type Gathered, gather } from "../../columns/objects.ts";
import { checkShape } from "../limits.ts";

/** From features, or plain objects. */
export function layerOf(rows: readonly unknown[]): Gathered {
  return gather(rows, (columns) => checkShape(rows.length, columns));
}

/** A value of a binary format as one that a column can hold. A long integer keeps its digits. */
export function plainValue(value: unknown): unknown {
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return `(${value.length} bytes)`;
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  return JSON.stringify(value, (_, inner) =>
    typeof inner === "bigint" ? plainValue(inner) : inner,
  );
}
