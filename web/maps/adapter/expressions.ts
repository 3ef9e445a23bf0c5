/** What a layer's filter, paint and layout ask of its features. No I/O. */

import { isRecord } from "../../library/runtime/compare.ts";
import { propertiesOf } from "./properties.ts";
import type { Layer } from "./style.ts";

export type FieldType = "number" | "string" | "boolean";

export interface FieldUse {
  field: string;
  /** The property that reads it, or "filter". */
  where: string;
  /** The type that the place needs, and whether that is because of a comparison. */
  needs?: FieldType;
  compared?: boolean;
}

const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">="]);
const ARITHMETIC = /^([-+*/%^]|sqrt|ln|log10|log2|abs|round|floor|ceil|min|max)$/;
const LEGACY = new Set([...COMPARISONS, "in", "!in", "has", "!has"]);

function typeOf(value: unknown): FieldType | undefined {
  const type = typeof value;
  return type === "number" || type === "string" || type === "boolean" ? type : undefined;
}

function firstOf(labels: unknown): unknown {
  if (!Array.isArray(labels)) return labels;
  return labels[0] === "literal" ? firstOf(labels[1]) : labels[0];
}

type Need = Pick<FieldUse, "needs" | "compared">;

function needOf(node: unknown[], index: number): Need {
  const [operator] = node;
  const comparedWith = (other: unknown): Need => ({ needs: typeOf(other), compared: true });
  if (COMPARISONS.has(operator as string) && index < 3) return comparedWith(node[3 - index]);
  if (operator === "match" && index === 1) return comparedWith(firstOf(node[2]));
  if (operator === "in" && index === 1 && Array.isArray(node[2]) && node[2][0] === "literal") {
    return comparedWith(firstOf(node[2]));
  }
  const isInput =
    index === (operator === "step" ? 1 : /^interpolate/.test(String(operator)) ? 2 : 0);
  return isInput || ARITHMETIC.test(String(operator)) ? { needs: "number" } : {};
}

function isLegacyFilter([operator, key, ...values]: unknown[]): boolean {
  return LEGACY.has(operator as string) && typeof key === "string" && !values.some(Array.isArray);
}

function* walk(node: unknown, where: string, need: Need): Generator<FieldUse> {
  if (isRecord(node) && typeof node.property === "string") yield { field: node.property, where };
  if (!Array.isArray(node) || node[0] === "literal") return;
  const [operator, first, second] = node;
  if (typeof first === "string" && node.length === 2 && /^(get|has)$/.test(operator)) {
    yield { field: first, where, ...(operator === "get" ? need : {}) };
  } else if (where === "filter" && isLegacyFilter(node)) {
    if (first[0] !== "$") yield { field: first, where, needs: typeOf(second), compared: true };
  } else {
    for (let i = 1; i < node.length; i++) yield* walk(node[i], where, needOf(node, i));
  }
}

export function fieldUsesOf(layer: Layer): FieldUse[] {
  const uses = [...walk(layer.filter, "filter", {})];
  for (const group of ["paint", "layout"] as const) {
    for (const [name, value] of Object.entries(layer[group] ?? {})) {
      const isNumber = propertiesOf(layer.type, group)[name]?.type === "number";
      uses.push(...walk(value, name, isNumber ? { needs: "number" } : {}));
      const tokens = typeof value === "string" ? value.matchAll(/\{([^{}]+)\}/g) : [];
      for (const [, field = ""] of tokens) uses.push({ field, where: name });
    }
  }
  return uses;
}
