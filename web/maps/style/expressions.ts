/** What an expression of a style reads, and how to run it outside of a map. No I/O. */

import {
  convertFunction,
  createExpression,
  type StylePropertySpecification,
} from "@maplibre/maplibre-gl-style-spec";
import { chunk, mapValues, pick, range, uniq } from "es-toolkit";
import { isRecord } from "../../library/runtime/compare.ts";
import { propertiesOf } from "../adapter/properties.ts";
import type { Layer } from "../adapter/style.ts";

export type Node = unknown[];
export type State = Record<string, unknown>;

/** MapLibre's closest. */
export const LAST_ZOOM = 24;
export const CAMERA = ["pitch", "bearing", "distance-from-camera"];
export const GEOMETRY = ["within", "distance"];

export const isNode = (part: unknown): part is Node => Array.isArray(part) && part[0] !== "literal";
export const isLabels = (node: Node, at: number): boolean =>
  node[0] === "match" && at > 1 && at % 2 === 0 && at < node.length - 1;

export function nodesIn(part: unknown): Node[] {
  if (isRecord(part)) return "type" in part ? [] : Object.values(part).flatMap(nodesIn);
  if (!isNode(part)) return [];
  return [part, ...part.flatMap((child, at) => (isLabels(part, at) ? [] : nodesIn(child)))];
}

export const uses = (expression: unknown, ...operators: string[]): boolean =>
  nodesIn(expression).some(([operator]) => operators.includes(operator as string));

/** The same expression, with each variable of a `let` written out where it is read. */
export function inlined(part: unknown, bound = new Map<unknown, unknown>()): unknown {
  if (isRecord(part) && !("type" in part)) return mapValues(part, (one) => inlined(one, bound));
  if (!isNode(part)) return part;
  if (part[0] === "var") return bound.has(part[1]) ? bound.get(part[1]) : part;
  if (part[0] !== "let")
    return part.map((one, at) => (isLabels(part, at) ? one : inlined(one, bound)));
  const inner = new Map(bound);
  for (const [name, value] of chunk(part.slice(1, -1), 2)) inner.set(name, inlined(value, bound));
  return inlined(part.at(-1), inner);
}

export const stateIn = (expression: unknown): string[] =>
  nodesIn(expression).flatMap(([operator, key]) => (operator === "global-state" ? `${key}` : []));

/** The part of a feature's state that an expression may read. */
export function stateRead(expression: unknown, state: State): State {
  const keys = nodesIn(expression).flatMap(([name, key]) =>
    name === "feature-state" ? [key] : [],
  );
  return keys.some(isNode) ? state : pick(state, keys as string[]);
}

/** Undefined if it is not valid. What it gives is undefined where MapLibre would take a default. */
export function compiled(expression: unknown, state: State, type?: string) {
  const spec = type ? ({ type } as StylePropertySpecification) : undefined;
  const made = createExpression(expression, "export", spec, state);
  if (made.result === "error") return undefined;
  return (zoom: number, feature?: object, tile?: object, own: State = {}): unknown => {
    try {
      return made.value.evaluateWithoutErrorHandling(
        { zoom },
        feature as never,
        own,
        tile as never,
      );
    } catch {
      return undefined;
    }
  };
}

/** Those of `names` that it may read. A name that depends on the row or the view may be any. */
export function columnsIn(expression: unknown, names: string[], state: State): string[] {
  const read = new Set<unknown>();
  for (const [operator, name, object] of nodesIn(expression)) {
    if (operator === "properties") return names;
    if ((operator !== "get" && operator !== "has") || object !== undefined) continue;
    const varies =
      uses(name, "get", "has", "id", "zoom", "feature-state", "var", "geometry-type") ||
      stateIn(name).some((key) => !(key in state));
    if (varies) return names;
    read.add(isNode(name) ? compiled(name, state)?.(0) : name);
  }
  return names.filter((name) => read.has(name));
}

/** The whole zooms from which on an expression may give another result. */
export function turnsOf(expression: unknown): number[] {
  const limits = nodesIn(expression).flatMap((node) => {
    if (!node.some((part) => isNode(part) && part[0] === "zoom")) return [];
    if (node[0] === "step") return node.filter((_, at) => at > 1 && at % 2 === 1);
    const isCompared = /^[<>=!]=?$/.test(String(node[0]));
    const limit = node.find((part) => typeof part === "number");
    return isCompared && limit !== undefined ? [limit] : range(LAST_ZOOM);
  });
  const near = limits.flatMap((limit) => [0, 1].map((more) => Math.floor(Number(limit)) + more));
  return uniq([0, ...near.filter((zoom) => zoom > 0 && zoom <= LAST_ZOOM)]).sort((a, b) => a - b);
}

/** A layer's paint or layout, with functions and `{tokens}` written as expressions. */
export function looksOf(layer: Layer, group: "paint" | "layout"): Record<string, unknown> {
  const entries = Object.entries(layer[group] ?? {}).map(([name, value]) => {
    const spec = propertiesOf(layer.type, group)[name];
    if (spec && isRecord(value)) return [name, convertFunction(value, spec)];
    if (!Object(spec).tokens || typeof value !== "string") return [name, value];
    const pieces = value.split(/\{([^{}]+)\}/).map((text, at) => (at % 2 ? ["get", text] : text));
    return [name, pieces.length > 1 ? ["concat", ...pieces] : value];
  });
  return Object.fromEntries(entries);
}
