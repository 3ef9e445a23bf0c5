/** The colours and numbers that a property of a style can come to. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { isRecord } from "../../library/runtime/compare.ts";

export function cssColor(red: number, green: number, blue: number, alpha: number): string {
  const bytes = [red, green, blue].map((share) => Math.round(share * 255));
  const a = Number(alpha.toFixed(3));
  if (a < 1) return `rgba(${bytes.join(", ")}, ${a})`;
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** One spelling for each colour. It is made from numbers, so it is safe to put into CSS. */
export function canonical(value: unknown): string | undefined {
  const isCall = Array.isArray(value) && (value[0] === "rgb" || value[0] === "rgba");
  const isConstant = isCall && value.slice(1).every((part) => typeof part === "number");
  const text = isConstant ? `rgba(${value.slice(1)})` : value;
  const color = typeof text === "string" ? Color.parse(text) : undefined;
  return color && cssColor(...color.rgb);
}

/** Which arguments of an operator are its results. A `match` label "tan" is no colour. */
export function isResult(operator: unknown, index: number, length: number): boolean {
  const isLast = index === length - 1;
  switch (operator) {
    case "case":
    case "let":
      return isLast || index % 2 === 0;
    case "match":
      return isLast || (index > 1 && index % 2 === 1);
    case "step":
    case "at":
      return index % 2 === 0;
    case "interpolate":
    case "interpolate-hcl":
    case "interpolate-lab":
      return index > 2 && index % 2 === 0;
    default:
      return operator === "coalesce" || operator === "to-color" || operator === "literal";
  }
}

/** `spelt` is the result as written, and `when` the condition or labels of the branch that gives it. */
type Visit<Result> = (result: Result, spelt: unknown, when: unknown) => unknown;

/** Makes a function that puts what `visit` gives in the place of each result that `read` knows. */
function mapping<Result>(read: (value: unknown) => Result | undefined) {
  return function mapped(value: unknown, visit: Visit<Result>, when?: unknown): unknown {
    const result = read(value);
    if (result !== undefined) return visit(result, value, when);
    const inner = (item: unknown, branch = when): unknown => mapped(item, visit, branch);
    if (isRecord(value) && Array.isArray(value.stops)) {
      const stops = value.stops.map((stop) =>
        Array.isArray(stop) ? [stop[0], inner(stop[1], stop[0])] : stop,
      );
      return { ...value, stops, ...("default" in value && { default: inner(value.default) }) };
    }
    if (!Array.isArray(value)) return value;
    if (read(value[0]) !== undefined) return value.map((item) => inner(item));
    const branches = value[0] === "case" || value[0] === "match" ? value.length - 1 : 0;
    return value.map((item, at) =>
      at > 0 && isResult(value[0], at, value.length)
        ? inner(item, at < branches ? value[at - 1] : when)
        : item,
    );
  };
}

export const mapColors = mapping(canonical);
export const mapNumbers = mapping((value) => (typeof value === "number" ? value : undefined));

/** In the order in which they are written, so the last is that of the closest zoom, or the fallback. */
export function colorsIn(value: unknown): string[] {
  const colors: string[] = [];
  mapColors(value, (color) => colors.push(color));
  return colors;
}

/** The most that a number comes to at any zoom. */
export function mostOf(value: unknown, otherwise: number): number {
  const numbers: number[] = [];
  mapNumbers(value, (number) => numbers.push(number));
  return numbers.length > 0 ? Math.max(...numbers) : otherwise;
}
