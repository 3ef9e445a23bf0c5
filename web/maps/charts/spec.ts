/** What a Vega-Lite spec refers to. No I/O. */

import { isRecord } from "../../library/runtime/compare.ts";

export type Spec = Record<string, unknown>;

/** The fields that transforms make when they are given no names for them. */
const MADE = ["key", "value", "density", "prob", "data"];

/** Calls `visit` for each object of the spec, but not for its rows of data. */
function walk(part: unknown, visit: (object: Spec) => void): void {
  if (Array.isArray(part)) for (const item of part) walk(item, visit);
  if (!isRecord(part)) return;
  visit(part);
  for (const [key, inner] of Object.entries(part)) {
    if (key !== "values" && key !== "datasets") walk(inner, visit);
  }
}

/** The `data` objects that name a dataset, and not rows that the spec holds itself. */
export function namedData(spec: Spec): { name: string }[] {
  const found: { name: string }[] = [];
  walk(spec, ({ data }) => {
    const isNamed = isRecord(data) && typeof data.name === "string" && !("values" in data);
    if (isNamed && !Object.hasOwn(Object(spec.datasets), String(data.name)))
      found.push(data as { name: string });
  });
  return found;
}

export function refuseAddresses(spec: Spec): void {
  walk(spec, (part) => {
    if ("url" in part || "href" in part) {
      throw new TypeError(
        "A chart can load and link to nothing. Give its rows as data: {name: ds.id}.",
      );
    }
  });
}

/** The fields that the spec reads, and that neither a column nor a transform gives. */
export function missingFields(spec: Spec, columns: string[]): string[] {
  const [known, read] = [new Set([...columns, ...MADE]), new Set<string>()];
  let canTell = true;
  walk(spec, (part) => {
    const texts = (...keys: string[]) =>
      keys.flatMap((key) => part[key]).filter((it) => typeof it === "string");
    const rows = [part.values, ...Object.values(Object(part.datasets))].flat().filter(isRecord);
    for (const name of [...texts("as", "fields"), ...rows.flatMap(Object.keys)]) known.add(name);
    for (const name of texts("field", "groupby", "fold")) read.add(name);
    for (const code of texts("filter", "calculate", "test"))
      for (const [, name = ""] of code.matchAll(/datum\.(\w+)/g)) read.add(name);
    // Its fields are named by the data.
    canTell &&= !("pivot" in part);
  });
  const isKnown = (name: string) =>
    known.has(name.replace(/\\(.)/g, "$1")) || known.has(name.replace(/_end$/, ""));
  return canTell ? [...read].filter((name) => name !== "*" && !isKnown(name)) : [];
}

/** Dates are UTC here, and in local time they would slip a day in half of the world. */
export function withUtcDates(spec: Spec): Spec {
  const copy = structuredClone(spec);
  walk(copy, (part) => {
    const { timeUnit, type, field, scale } = part;
    if (typeof timeUnit === "string" && !timeUnit.includes("utc"))
      part.timeUnit = timeUnit.replace(/^(binned)?/, "$1utc");
    else if (type === "temporal" && field && !timeUnit)
      part.scale = { type: "utc", ...Object(scale) };
  });
  return copy;
}

/** Vega would take the dot in a column's name for a path, and find nothing. */
export function withEscapedFields(spec: Spec, columns: string[]): Spec {
  const copy = structuredClone(spec);
  walk(copy, (part) => {
    const { field } = part;
    if (typeof field !== "string" || !columns.includes(field) || !/[.[\]'"]/.test(field)) return;
    part.field = field.replace(/[.[\]'"\\]/g, "\\$&");
    if ("type" in part && !("aggregate" in part)) part.title ??= field;
  });
  return copy;
}
