/** A filter as a list of rules, in the legacy syntax or as an expression. No I/O. */

import { equal, parsedOrNothing } from "tabwire/maps/style";

export const OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "in", "!in", "has", "!has"];

export interface Rule {
  /** "$type" stands for the kind of geometry. */
  field: string;
  operator: string;
  values: unknown[];
}

export interface Conditions {
  joiner: "all" | "any";
  /** As written, so that those which are not edited stay as they were. */
  clauses: unknown[];
}

const isPlain = (value: unknown): boolean => typeof value !== "object" || value === null;

export function conditionsOf(filter: unknown): Conditions {
  const [joiner, ...clauses] = Array.isArray(filter) ? filter : [];
  if (joiner === "all" || joiner === "any") return { joiner, clauses };
  return { joiner: "all", clauses: filter === undefined ? [] : [filter] };
}

export function filterOf({ joiner, clauses }: Conditions): unknown {
  return clauses.length > 1 ? [joiner, ...clauses] : clauses[0];
}

/** The two syntaxes cannot be mixed, so a new rule must follow the filter's. */
export function isLegacy(filter: unknown): boolean {
  if (!Array.isArray(filter)) return false;
  const [operator, field] = filter;
  if (operator === "none") return true;
  if (operator === "all" || operator === "any") return filter.slice(1).some(isLegacy);
  return (
    operator !== "has" &&
    OPERATORS.includes(operator) &&
    typeof field === "string" &&
    filter.every(isPlain)
  );
}

function fieldOf(input: unknown): string | undefined {
  if (equal(input, ["geometry-type"])) return "$type";
  const isGet = Array.isArray(input) && input.length === 2 && input[0] === "get";
  return isGet && typeof input[1] === "string" ? input[1] : undefined;
}

/** The clause as a rule, unless it says more than a rule can. */
export function ruleOf(clause: unknown): Rule | undefined {
  if (!Array.isArray(clause)) return undefined;
  const [operator, input, ...rest] = clause;
  if (OPERATORS.includes(operator) && typeof input === "string" && rest.every(isPlain))
    return { field: input, operator, values: rest };
  if (operator === "!") {
    const rule = ruleOf(input);
    const canNegate = rule?.operator === "has" || rule?.operator === "in";
    return canNegate ? { ...rule, operator: `!${rule.operator}` } : undefined;
  }
  const field = fieldOf(input);
  if (field === undefined) return undefined;
  const [first, ...results] = rest;
  if (operator === "match" && (equal(results, [true, false]) || equal(results, [false, true])))
    return { field, operator: results[0] ? "in" : "!in", values: [first].flat() };
  if (operator === "in" && first?.[0] === "literal" && Array.isArray(first[1]))
    return { field, operator, values: first[1] };
  const isComparison = OPERATORS.slice(0, 6).includes(operator) && rest.length === 1;
  return isComparison && isPlain(first) ? { field, operator, values: rest } : undefined;
}

export function clauseOf({ field, operator, values }: Rule, legacy: boolean): unknown[] {
  if (operator === "has" || (legacy && operator === "!has")) return [operator, field];
  if (operator === "!has") return ["!", ["has", field]];
  const isList = operator.endsWith("in");
  const operands = isList ? values : [values[0] ?? (/[<>]/.test(operator) ? 0 : "")];
  if (legacy) return [operator, field, ...operands];
  const input = field === "$type" ? ["geometry-type"] : ["get", field];
  if (!isList) return [operator, input, ...operands];
  const among = ["in", input, ["literal", values]];
  return operator === "in" ? among : ["!", among];
}

/** Reads `a, 2, "3"` as the text a, the number 2 and the text 3. */
export function readValues(text: string, isList: boolean): unknown[] {
  const items = isList ? (text.match(/\s*"(?:[^"\\]|\\.)*"|[^,]+/g) ?? []) : [text];
  return items
    .map((item) => item.trim())
    .filter(Boolean)
    .map((item) => {
      const value = parsedOrNothing(item);
      return value !== undefined && isPlain(value) ? value : item;
    });
}

export function writeValues(values: unknown[]): string {
  // A bare quotation mark would pair with one in a later value.
  const isBare = (value: unknown): boolean =>
    !String(value).includes('"') && equal(readValues(String(value), true), [value]);
  return values.map((value) => (isBare(value) ? String(value) : JSON.stringify(value))).join(", ");
}
