/** Takes the values of hidden rows out of an expression. For all other rows it gives the same. */

import { chunk, mapValues, omitBy } from "es-toolkit";
import { isRecord } from "../../../library/runtime/compare.ts";
import { isLabels, isNode, type Node } from "../../style/expressions.ts";

/** Whether only hidden rows make the expression `input` come to `value`. */
export type Hides = (input: unknown, value: unknown) => boolean;

const literalIn = (part: unknown): unknown =>
  Array.isArray(part) ? (part[0] === "literal" ? part[1] : undefined) : part;

function rewritten(node: Node, hides: Hides): unknown {
  const [operator, first, second, ...rest] = node;
  if (operator === "match") {
    const cases = chunk(node.slice(2, -1), 2).flatMap(([labels, result]) => {
      const kept = [labels].flat().filter((label) => !hides(first, label));
      return kept.length === 0 ? [] : [Array.isArray(labels) ? kept : labels, result];
    });
    return cases.length > 0 ? [operator, first, ...cases, node.at(-1)] : node.at(-1);
  }
  if (operator === "case") {
    const cases = chunk(node.slice(1, -1), 2).filter(([condition]) => condition !== false);
    return cases.length > 0 ? [operator, ...cases.flat(), node.at(-1)] : node.at(-1);
  }
  if ((operator === "==" || operator === "!=") && rest.length === 0) {
    const isNever = hides(first, literalIn(second)) || hides(second, literalIn(first));
    return isNever ? operator === "!=" : node;
  }
  const listed = literalIn(second);
  if (operator === "in" && Array.isArray(listed))
    return [operator, first, ["literal", listed.filter((item) => !hides(first, item))]];
  if (operator === "index-of" && Array.isArray(listed)) {
    // The others keep their places, and an empty array is equal to no cell.
    const items = listed.map((item) => (hides(first, item) ? [] : item));
    return [operator, first, ["literal", items], ...rest];
  }
  if ((operator === "get" || operator === "has") && isRecord(listed))
    return [operator, first, ["literal", omitBy(listed, (_, key) => hides(first, key))]];
  return node;
}

export function withoutHidden(value: unknown, hides: Hides): unknown {
  if (isRecord(value) && value.type === "categorical" && Array.isArray(value.stops)) {
    const stops = value.stops.filter((stop) => !hides(["get", value.property], Object(stop)[0]));
    return stops.length > 0 ? { ...value, stops } : value.default;
  }
  if (isRecord(value) && !("type" in value) && !("stops" in value))
    return mapValues(value, (inner) => withoutHidden(inner, hides));
  if (!isNode(value)) return value;
  const parts = value.map((part, at) => (isLabels(value, at) ? part : withoutHidden(part, hides)));
  return rewritten(parts, hides);
}

/** The texts and numbers that an expression compares cells with. */
export function literalsIn(part: unknown): unknown[] {
  if (!Array.isArray(part)) return typeof part === "boolean" || part === null ? [] : [part];
  if (part[0] === "literal") return [part[1]].flat();
  if (/^(get|has)$/.test(part[0]) && part.length === 2 && !isNode(part[1])) return [];
  return part.flatMap((one, at) => (at === 0 ? [] : isLabels(part, at) ? one : literalsIn(one)));
}
