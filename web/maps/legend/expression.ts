/** Reads a paint expression: which column it depends on, and at which values it turns. */

import { convertFunction, createExpression } from "@maplibre/maplibre-gl-style-spec";
import { isRecord } from "../../library/runtime/compare.ts";
import { propertiesOf } from "../adapter/properties.ts";
import type { Layer } from "../adapter/style.ts";
import { isLabels, isNode, type Node, nodesIn } from "../style/expressions.ts";

export interface Reading {
  expression: unknown;
  /** The one column that it reads, or a formula that stands for several. */
  column: string | undefined;
  /** Where a `step` or a comparison changes its answer. */
  breaks: number[];
  /** The stops of an `interpolate`. */
  stops: number[];
  categories: (string | number | boolean)[];
  /** Whether it provides for rows without a value. */
  guarded: boolean;
  /** What MapLibre computes for a row with this value. Undefined is a row without one. */
  at(value: unknown, zoom: number): unknown;
  /** The reading of one of its columns, in rows that have these values in the others. */
  along(column: string, others: Record<string, unknown>): Reading;
}

const isRamp = ([operator]: Node): boolean => String(operator).startsWith("interpolate");
const isGet = (node: Node): boolean =>
  (node[0] === "get" || node[0] === "has") && node.length === 2 && typeof node[1] === "string";

export function columnsOf(expression: unknown): string[] {
  return [...new Set(nodesIn(expression).flatMap((node) => (isGet(node) ? String(node[1]) : [])))];
}

const UNDO: Record<string, (value: number) => number> = {
  sqrt: (value) => value ** 2,
  ln: Math.exp,
  log10: (value) => 10 ** value,
  log2: (value) => 2 ** value,
};
const PASSING = /^(get|to-number|number|to-string|string|coalesce|downcase|upcase|max|min)$/;

/** The column's value at which `input` comes to `result`, if that can be worked out. */
function solved(input: unknown, result: number): number | undefined {
  if (!isNode(input)) return undefined;
  const [operator, ...operands] = input;
  if (operator === "get") return Number(result.toPrecision(12));
  const inner = operands.find((operand) => columnsOf(operand).length > 0);
  if (PASSING.test(String(operator))) return solved(inner, result);
  const undo = UNDO[String(operator)];
  // A circle's area stands for a value without its sign, and the key shows the positive ones.
  const isArea = operator === "sqrt" && isNode(inner) && inner[0] === "abs";
  if (undo) return solved(isArea ? inner[1] : inner, undo(result));
  const [constant] = operands.filter((operand) => operand !== inner);
  if (typeof constant !== "number" || operands.length !== 2) return undefined;
  if (operator === "*") return solved(inner, result / constant);
  if (operator === "+") return solved(inner, result - constant);
  if (inner !== operands[0]) return undefined;
  if (operator === "/") return solved(inner, result * constant);
  if (operator === "^") return solved(inner, result ** (1 / constant));
  return operator === "-" ? solved(inner, result + constant) : undefined;
}

/** An expression as a person would write it. */
export function formulaOf(part: unknown, nested = false): string {
  if (!Array.isArray(part)) return String(part);
  const [operator, ...operands] = part;
  if (operator === "get" || operator === "literal") return String(operands[0]);
  if (/^(to-number|number|to-string|string)$/.test(operator)) return formulaOf(operands[0], nested);
  const joint = { all: "and", any: "or", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "*": "×" }[
    String(operator)
  ];
  if (operands.length < 2 || !(joint || /^[-+/^%<>]$/.test(operator))) {
    return `${operator}(${operands.map((operand) => formulaOf(operand)).join(", ")})`;
  }
  const isLogic = operator === "all" || operator === "any";
  const words = operands.map((one) => formulaOf(one, !isLogic)).join(` ${joint ?? operator} `);
  return nested ? `(${words})` : words;
}

function inputOf(node: Node): unknown {
  return isRamp(node) ? node[2] : node[0] === "step" || node[0] === "match" ? node[1] : undefined;
}

/** Whether a scale runs over something that no row holds, such as a feature's state. */
export const scalesState = (expression: unknown): boolean =>
  nodesIn(expression).some((node) =>
    nodesIn(inputOf(node)).some(([operator]) => operator === "feature-state" || operator === "id"),
  );

/** The results of a `case`. None for any other expression. */
export function outputsOf(expression: unknown): unknown[] {
  const [operator, ...parts] = isNode(expression) ? expression : [];
  return operator === "case"
    ? parts.filter((_, at) => at % 2 === 1 || at === parts.length - 1)
    : [];
}

/** Lets a formula such as cases / people stand in as a column, and takes its parts as given. */
function withFormulasNamed(expression: unknown): unknown {
  const hasData = (part: unknown): boolean => columnsOf(part).length > 0;
  const isPlain = (part: unknown) => columnsOf(part).length === 1 && solved(part, 1) !== undefined;
  const inputs = nodesIn(expression).map(inputOf).filter(hasData);
  // Which of two columns is larger, as in the winner of a vote, is a variable of its own.
  const contests = nodesIn(inputs.length > 0 ? expression : []).filter(
    ([operator, left, right]) =>
      /^[<>]=?$/.test(String(operator)) && hasData(left) && hasData(right),
  );
  const formulas = [...inputs.filter((input) => !isPlain(input)), ...contests];
  if (formulas.length === 0) return expression;
  const names = new Map(formulas.map((formula) => [JSON.stringify(formula), formulaOf(formula)]));
  const kept = columnsOf([...inputs.filter(isPlain)]);
  const parts = formulas.flatMap(columnsOf).filter((column) => !kept.includes(column));
  const replace = (part: unknown): unknown => {
    if (!isNode(part)) return part;
    const own = names.get(JSON.stringify(part));
    if (own) return contests.includes(part) ? ["==", ["get", own], true] : ["get", own];
    if (!isGet(part) || !parts.includes(String(part[1]))) return part.map(replace);
    const name = formulaOf(formulas.find((one) => columnsOf(one).includes(String(part[1]))));
    return part[0] === "has" ? ["has", name] : ["case", ["has", name], ["literal", 1], null];
  };
  return replace(expression);
}

function marksOf(expression: unknown, column: string | undefined) {
  const marks = { breaks: [] as number[], stops: [] as number[], categories: [] as unknown[] };
  const isData = (part: unknown): boolean => columnsOf(part).includes(column ?? "");
  for (const node of nodesIn(expression)) {
    const [operator, left, right] = node;
    const input = inputOf(node);
    if (operator === "match" && isData(input)) {
      marks.categories.push(...node.filter((_, at) => isLabels(node, at)).flat());
    } else if (isData(input)) {
      const limits = node.filter((_, at) => at >= 3 && at % 2 === 1);
      const values = limits.flatMap((limit) => solved(input, Number(limit)) ?? []);
      marks[operator === "step" ? "breaks" : "stops"].push(...values);
    } else if (/^([<>]=?|[=!]=|in)$/.test(String(operator))) {
      const [data, other] = isData(left) ? [left, right] : [right, left];
      if (!isData(data) || solved(data, 1) === undefined) continue;
      if (operator === "in") marks.categories.push(...[Object(other)[1]].flat());
      else if (/[=!]=/.test(String(operator))) marks.categories.push(other);
      else if (typeof other === "number") marks.breaks.push(solved(data, other) ?? other);
    }
  }
  const sorted = (values: number[]) =>
    [...new Set(values)].filter(Number.isFinite).sort((a, b) => a - b);
  const isLabel = (value: unknown): value is string | number | boolean =>
    value !== undefined && typeof value !== "object";
  return {
    breaks: sorted(marks.breaks),
    stops: sorted(marks.stops),
    categories: [...new Set(marks.categories)].filter(isLabel),
  };
}

/** Undefined if the expression is not valid. `given` stands in for the layer's own value. */
export function read(layer: Layer, property: string, given?: unknown): Reading | undefined {
  const spec = propertiesOf(layer.type, "paint")[property];
  if (!spec) return undefined;
  let expression: unknown = given ?? layer.paint?.[property] ?? spec.default;
  try {
    if (isRecord(expression)) expression = convertFunction(expression, spec);
  } catch {
    return undefined;
  }
  expression = withFormulasNamed(expression);
  const compiled = createExpression(expression, property, spec);
  const fallback = createExpression(spec.default, property, spec);
  if (compiled.result === "error") return undefined;
  const evaluate = (properties: Record<string, unknown>, zoom: number, heatmapDensity: number) => {
    const globals = { zoom, heatmapDensity };
    try {
      const result = compiled.value.evaluateWithoutErrorHandling(globals, { type: 1, properties });
      if (result !== null && !Number.isNaN(result)) return result;
    } catch {
      // MapLibre draws such a row with the property's default, so the legend shows that too.
    }
    return fallback.result === "success" ? fallback.value.evaluate(globals) : undefined;
  };
  const guarded = /\["(has|typeof|coalesce)",|,null\]/.test(JSON.stringify(expression));
  const along = (column: string | undefined, others: Record<string, unknown>): Reading => ({
    ...{ expression, column, guarded, along },
    ...marksOf(expression, column),
    at(value, zoom) {
      const own = column === undefined || value === undefined ? {} : { [column]: value };
      return evaluate({ ...others, ...own }, zoom, Number(value));
    },
  });
  const [column, another] = columnsOf(expression);
  return along(another === undefined ? column : undefined, {});
}
