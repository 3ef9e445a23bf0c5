/** Tests on values that came as JSON, or from the stage, and so may be anything. */

import { isPlainObject } from "es-toolkit";

export const isRecord: (value: unknown) => value is Record<string, unknown> = isPlainObject;

/** Deep equality, in which a missing key equals `undefined`, as it does once stored. */
export function equal(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => equal(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => equal(a[key], b[key]));
}

export function parsedOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
