import { freeName } from "../../../library/runtime/free-name.ts";
import { type Gathered, gather } from "../../columns/objects.ts";
import { checkShape } from "../limits.ts";

/** From features, or plain objects. */
export function layerOf(rows: readonly unknown[]): Gathered {
  return gather(rows, (columns) => checkShape(rows.length, columns));
}

/** Each column's values by its name. A name that comes again gets a number. */
export function byName(columns: { name: string }[], lists: unknown[][]): Gathered["values"] {
  const values: Gathered["values"] = new Map();
  const isTaken = (name: string) => values.has(name);
  for (const [at, { name }] of columns.entries())
    values.set(freeName(name, isTaken), lists[at] ?? []);
  return values;
}

/** A value of a binary format as one that a column can hold. A long integer keeps its digits. */
export function plainValue(value: unknown): unknown {
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return `(${value.length} bytes)`;
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  return JSON.stringify(value, (_, inner) =>
    typeof inner === "bigint" || inner instanceof Uint8Array ? plainValue(inner) : inner,
  );
}
