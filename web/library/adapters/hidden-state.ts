/** Finds the members by which code may have changed state that is in none of an object's fields. */

import type { AnyNode } from "acorn";
import { wordsOf } from "../runtime/effects/mentioned-objects.ts";
import { sourceOf } from "../runtime/execution/instrument.ts";
import { parser } from "../runtime/execution/parser.ts";
import { hasFields } from "./copy.ts";
import { isKeptByReference } from "./references.ts";

/** Says whether calling an outer function of this name is known to leave nothing hidden. */
export type IsHarmless = (name: string) => boolean;

const BUILT_IN = new Set<unknown>([null, ...[Object, Array, Map, Set].map((it) => it.prototype)]);
const STATELESS = /^(arguments|undefined|console|crypto|performance)$/;

function isLanguage(name: string): boolean {
  const value = Object.getOwnPropertyDescriptor(globalThis, name)?.value;
  const isNative = typeof value === "function" && sourceOf(value).includes("[native code]");
  // A run puts its own stand-ins in the place of the last four.
  const known =
    /^(Math|JSON|Intl|Reflect|NaN|Infinity|fetch|\w+(Timeout|Interval|AnimationFrame))$/;
  return isNative || known.test(name) || STATELESS.test(name);
}

function treeOf(source: string): AnyNode | undefined {
  for (const text of [`(${source})`, `({${source}})`]) {
    try {
      return parser().parse(text, { ecmaVersion: "latest" });
    } catch {}
  }
  return undefined;
}

/** A private field does not parse outside its class, and a bound function has no source at all. */
function reachesOut(source: string, isHarmless: IsHarmless): boolean {
  const tree = treeOf(source);
  if (!tree) return true;
  const declared = new Set<string>();
  const used = new Map<AnyNode, string>();
  const declare = (pattern: AnyNode | null | undefined): void => {
    if (pattern?.type === "Identifier") declared.add(pattern.name);
    if (pattern?.type === "ArrayPattern") pattern.elements.forEach(declare);
    if (pattern?.type === "ObjectPattern") pattern.properties.forEach(declare);
    if (pattern?.type === "Property") declare(pattern.value);
    if (pattern?.type === "AssignmentPattern") declare(pattern.left);
    if (pattern?.type === "RestElement") declare(pattern.argument);
  };
  parser().full(tree, (node) => {
    if (node.type === "Identifier") used.set(node, node.name);
    if ("params" in node) node.params.forEach(declare);
    if ("id" in node) declare(node.id);
    if (node.type === "CatchClause") declare(node.param);
    if (node.type === "NewExpression") used.delete(node.callee);
    if (node.type === "BinaryExpression" && node.operator === "instanceof") used.delete(node.right);
    if (node.type === "CallExpression" && isHarmless(used.get(node.callee) ?? ""))
      used.delete(node.callee);
  });
  return [...used.values()].some((name) => !declared.has(name) && !isLanguage(name));
}

/** By the name under which code reaches them: the functions, and all else that is not copied. */
function uncopiedIn(root: object): Map<string, Set<unknown>> {
  const found = new Map<string, Set<unknown>>();
  const note = (name: string, part: unknown) =>
    found.set(name, (found.get(name) ?? new Set()).add(part));
  const parts = new Map<object, string>([[root, ""]]);
  const prototypes = new Set<unknown>(BUILT_IN);
  const meet = (name: string, part: unknown): void => {
    if (typeof part === "function") note(name, part);
    else if (typeof part !== "object" || part === null) return;
    else {
      if (isKeptByReference(part)) note(name, part);
      if (!parts.has(part)) parts.set(part, name);
    }
  };
  for (const [part, name] of parts) {
    if (Array.isArray(part) || part instanceof Map || part instanceof Set) {
      for (const item of part.values()) meet(name, item);
    } else if (!hasFields(part)) continue;
    for (let at = part; !prototypes.has(at); at = Object.getPrototypeOf(at)) {
      if (at !== part) prototypes.add(at);
      else if (Array.isArray(part)) continue;
      for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
        const { value, get, set, enumerable } = member;
        if (key === "constructor") continue;
        // A field with both accessors is copied through them.
        if (at === part && enumerable && get && set) meet(key, get.call(part));
        else if (at === part && !enumerable && typeof (value ?? get) !== "function")
          note(key, part);
        else for (const inner of [value, get, set]) meet(key, inner);
      }
    }
  }
  return found;
}

/** It goes by names, from the code through the methods that those call, so it may name too many. */
export function unseenIn(root: unknown, code: string, isHarmless: IsHarmless = () => false) {
  if (typeof root !== "object" || root === null) return [];
  const uncopied = uncopiedIn(root);
  const unseen = new Set<string>();
  const reached = wordsOf(code);
  for (const name of reached) {
    for (const part of uncopied.get(name) ?? []) {
      const source = typeof part === "function" ? sourceOf(part) : undefined;
      if (source === undefined) unseen.add(name);
      else if (reachesOut(source, isHarmless))
        unseen.add(`what ${name}() keeps outside its fields`);
      else for (const word of wordsOf(source)) reached.add(word);
    }
  }
  return [...unseen];
}
