/** A function's parameters by name alone: a default value or a comment may hold a secret. */

import type { AnyNode, Function as FunctionNode, ObjectExpression, Property } from "acorn";
import { attempt } from "es-toolkit";
import { sourceOf } from "../execution/instrument.ts";
import { parser } from "../execution/parser.ts";
import { clip } from "../report.ts";

/** A wrapper gives under this key the function whose parameters it takes. */
const WRAPPED = Symbol.for("tabwire.wrapped");

/** A function is cut out of its class and its module, which it may refer to. */
const OPTIONS = {
  ecmaVersion: "latest",
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
} as const;

/**
 * A method's source is no expression by itself, and its name may be private. Nothing if it is
 * native, or if an app has asked before the parser was loaded.
 */
function parsed(source: string): FunctionNode | undefined {
  const parse = (member: string) =>
    attempt(() => parser().parseExpressionAt(`{${member}\n}`, 0, OPTIONS) as ObjectExpression)[1];
  const object = parse(`_:${source}`) ?? parse(source.replace(/^([\w\s*]*)#/, "$1"));
  return (object?.properties[0] as Property | undefined)?.value as FunctionNode | undefined;
}

function named(node: AnyNode | null): string {
  switch (node?.type) {
    case undefined:
      return "";
    case "Identifier":
      return node.name;
    case "AssignmentPattern":
      return `${named(node.left)}?`;
    case "RestElement":
      return `...${named(node.argument)}`;
    case "ArrayPattern":
      return `[${node.elements.map(named).join(", ")}]`;
    case "ObjectPattern":
      return `{${node.properties.map(named).join(", ")}}`;
    case "Property":
      if (node.computed) return "…";
      return named(node.key) + (node.value.type === "AssignmentPattern" ? "?" : "");
    default:
      return "…";
  }
}

/** The keys that the function reads from a parameter, which is then an object of them. */
function keysOf(param: AnyNode, { body }: FunctionNode): string[] {
  const name = named(param).replace("?", "");
  const isIt = (node?: AnyNode | null) => node?.type === "Identifier" && node.name === name;
  const keys = new Map<AnyNode, string>();
  let hasMethods = false;
  parser().full(body, (node) => {
    if (node.type === "MemberExpression" && isIt(node.object) && !node.computed)
      keys.set(node, named(node.property));
    if (node.type === "CallExpression") hasMethods ||= keys.has(node.callee);
    if (node.type === "VariableDeclarator" && isIt(node.init) && node.id.type === "ObjectPattern")
      for (const property of node.id.properties) keys.set(property, named(property));
  });
  return hasMethods ? [] : [...new Set(keys.values())].filter((key) => key !== "length");
}

/** Names that a minifier gave say nothing, and a model would take them for a hint. */
function isMinified(source: string, names: string[]): boolean {
  const isTight = /^[^{]*?(\)\{|\S=>)\S/.test(source) && !/^[^)]*, /.test(source);
  return isTight && names.length > 0 && names.every((name) => /^(\.{3})?[\w$]{1,2}\??$/.test(name));
}

export function signature(fn: unknown): string {
  const source = sourceOf(Reflect.get(fn as object, WRAPPED) ?? fn);
  if (/^class\b/.test(source)) return ": class";
  const node = parsed(source);
  if (!node?.params) return source.includes("[native code]") ? "()" : "(…)";
  const names = node.params.map(named);
  const result = node.async ? ": Promise" : "";
  const takesUnnamed = names.length === 0 && /\barguments\b/.test(source.slice(0, 400));
  const keys = node.params.map((param) => keysOf(param, node).join(", "));
  const isNameless = isMinified(source, names);
  if (takesUnnamed || (isNameless && !keys.some(Boolean))) return `(…)${result}`;
  const params = names.map(
    (name, i) => [!isNameless && name, keys[i] && `{${keys[i]}}`].filter(Boolean).join(": ") || "…",
  );
  return `(${clip(params.join(", "), 200)})${result}`;
}
