/**
 * Reads a filter's function from its source, if it is one plain expression of the row. The source
 * may come from somebody's project file, so it is interpreted and never run.
 */

import { type AnyNode, parseExpressionAt } from "acorn";
import type { Row } from "../row-view.ts";

type Term = (row: Row) => unknown;
type Names = Map<string, Term>;
// biome-ignore lint/suspicious/noExplicitAny: these are JavaScript's operators, with its coercions
type Operations = Record<string, (a: any, b: any) => unknown>;

const BINARY: Operations = {
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  // biome-ignore lint/suspicious/noDoubleEquals: as the code wrote it
  "==": (a, b) => a == b,
  // biome-ignore lint/suspicious/noDoubleEquals: as the code wrote it
  "!=": (a, b) => a != b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};
const UNARY: Operations = {
  "!": (a) => !a,
  "-": (a) => -a,
  "+": (a) => +a,
  typeof: (a) => typeof a,
};
const FUNCTIONS = new Map<string, (...values: never[]) => unknown>([
  ...(["abs", "round", "floor", "ceil", "min", "max"] as const).map(
    (name) => [`Math.${name}`, Math[name]] as const,
  ),
  ["Number", Number],
  ["String", String],
  ["Boolean", Boolean],
  ["parseFloat", Number.parseFloat],
  ["Number.isFinite", Number.isFinite],
  ["Number.isNaN", Number.isNaN],
  ["Date.UTC", Date.UTC],
  ["Date.parse", Date.parse],
]);
const METHODS = /^(includes|startsWith|endsWith|toLowerCase|toUpperCase|trim)$/;

function need<T>(part: T | undefined | null | false): T {
  if (part === undefined || part === null || part === false) throw new Error("Not plain.");
  return part;
}

function keyOf(key: AnyNode, computed: boolean): string {
  if (key.type === "Literal") return String(key.value);
  return need(!computed && key.type === "Identifier" && key.name);
}

function pathOf(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  const isPlain = node.type === "MemberExpression" && !node.computed;
  return isPlain ? `${pathOf(node.object)}.${pathOf(node.property)}` : "?";
}

function callOf(node: AnyNode & { type: "CallExpression" }, names: Names): Term {
  const terms = node.arguments.map((argument) => termOf(argument, names));
  const values = (row: Row) => terms.map((term) => term(row)) as never[];
  const known = FUNCTIONS.get(pathOf(node.callee));
  if (known) return (row) => known(...values(row));
  const { object, property, computed, optional } = need(
    node.callee.type === "MemberExpression" && node.callee,
  );
  const [owner, name] = [termOf(object, names), keyOf(property, computed)];
  need(METHODS.test(name));
  return (row) => {
    const value = owner(row);
    return optional && value == null ? undefined : Object(value)[name](...values(row));
  };
}

function termOf(node: AnyNode, names: Names): Term {
  const term = (inner: AnyNode): Term => termOf(inner, names);
  switch (node.type) {
    case "Literal":
      return () => node.value;
    case "Identifier":
      return need(names.get(node.name));
    case "ChainExpression":
      return term(node.expression);
    case "ArrayExpression": {
      const items = node.elements.map((item) => term(need(item)));
      return (row) => items.map((item) => item(row));
    }
    case "MemberExpression": {
      const [owner, key] = [term(node.object), keyOf(node.property, node.computed)];
      return (row) => Object(owner(row))[key];
    }
    case "UnaryExpression": {
      const [operate, argument] = [need(UNARY[node.operator]), term(node.argument)];
      return (row) => operate(argument(row), undefined);
    }
    case "BinaryExpression": {
      const [operate, left, right] = [
        need(BINARY[node.operator]),
        term(node.left),
        term(node.right),
      ];
      return (row) => operate(left(row), right(row));
    }
    case "LogicalExpression": {
      const [left, right] = [term(node.left), term(node.right)];
      if (node.operator === "&&") return (row) => left(row) && right(row);
      if (node.operator === "||") return (row) => left(row) || right(row);
      return (row) => left(row) ?? right(row);
    }
    case "CallExpression":
      return callOf(node, names);
    default:
      return need<Term>(undefined);
  }
}

function namesOf(parameter: AnyNode): Names {
  const names: Names = new Map([["undefined", () => undefined]]);
  if (parameter.type === "Identifier") return names.set(parameter.name, (row) => row);
  for (const part of need(parameter.type === "ObjectPattern" && parameter.properties)) {
    const { key, value, computed } = need(part.type === "Property" && part);
    const column = keyOf(key, computed);
    names.set(need(value.type === "Identifier" && value.name), (row) => row[column]);
  }
  return names;
}

/** Nothing if the function does more, or uses a variable from around it. */
export function predicateOf(source: string): Term | undefined {
  try {
    const node = parseExpressionAt(source, 0, { ecmaVersion: "latest" });
    const isFunction =
      node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression";
    const { params, body } = need(isFunction && !node.async && node);
    const [first] = body.type === "BlockStatement" ? body.body : [];
    const result = first?.type === "ReturnStatement" ? need(first.argument) : body;
    return termOf(result, namesOf(need(params[0])));
  } catch {
    return undefined;
  }
}
