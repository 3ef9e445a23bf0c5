/** Finds the titles, notes, credits and legend headings that a recipe spells out, and puts others in their place. No I/O. */

import { type CallExpression, type Expression, type Node, parse } from "acorn";
import { ancestor } from "acorn-walk";
import type { Recipe } from "./format.ts";

/** An annotation, or with the type "legend" a heading, that tells of the table that the recipe was made from. */
export interface Written {
  id: string;
  type: string;
  /** With "…" for each part that is computed. */
  text: string;
  /** Whether it states what only its own table bears out. */
  hasFigures: boolean;
}

interface Call {
  id: string;
  /** The whole statement, where the call is one. */
  node: Node;
  type: string | undefined;
  text: Expression | undefined;
  /** Of a heading: the unit and the other words that go with it. */
  others?: Expression[];
}

export const YEAR = /(?<!\d)(1[89]|20)\d\d(?!\d)/;
/** Numbers that name a thing or a unit, as in "PM2.5", "65+" and "per 100,000", are no figures. */
const NO_FIGURE =
  /\p{sc=Latin}-?\d[\d.]*|\d+\+|(\b(per|pro|je|pour|por|cada|top|aged) |每)[\d., ]+/giu;

/** A source line's numbers are its credit's, and a heading's are its unit's. */
function hasFigures(type: string, text: string, keepsYears = false): boolean {
  const isHeading = /^(title|subtitle|legend)$/.test(type);
  const said = isHeading && keepsYears ? text.replace(new RegExp(YEAR, "g"), "") : text;
  if (type === "source") return false;
  return YEAR.test(said) || (type !== "legend" && /\d/.test(said.replace(NO_FIGURE, "")));
}

const stringOf = (node: Node | undefined): string | undefined => {
  const { type, value } = Object(node);
  return type === "Literal" && typeof value === "string" ? value : undefined;
};

function optionOf({ arguments: [, options] }: CallExpression, name: string) {
  for (const part of options?.type === "ObjectExpression" ? options.properties : []) {
    if (
      part.type === "Property" &&
      !part.shorthand &&
      (Object(part.key).name ?? stringOf(part.key)) === name
    )
      return part.value;
  }
  return undefined;
}

/** Code that does not parse has none, and fails when it is run. */
function callsIn(code: string): Call[] {
  const calls: Call[] = [];
  const allowed = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
  try {
    ancestor(parse(code, { ecmaVersion: "latest", ...allowed }), {
      CallExpression(call, _, path) {
        const id = stringOf(call.arguments[0]);
        const callee = code.slice(call.callee.start, call.callee.end);
        const title = /^(legend\.set|geo\.draw)$/.test(callee) && optionOf(call, "title");
        if (title) {
          const [, first] = /["'](.*?)["']/.exec(code.slice(call.start, title.start)) ?? [];
          const others = ["unit", "sizeTitle", "labels"].flatMap((it) => optionOf(call, it) ?? []);
          const name = stringOf(optionOf(call, "id")) ?? first ?? "drawing";
          calls.push({ id: `legend-${name}`, node: title, type: "legend", text: title, others });
        }
        if (id === undefined || !/^annotations\.(set|remove)$/.test(callee)) return;
        const [owner, parent] = path.slice(-3);
        const isLine = parent?.type === "ExpressionStatement" && owner?.type === "Program";
        const type = callee.endsWith("remove") ? "" : stringOf(optionOf(call, "type"));
        calls.push({ id, node: isLine ? parent : call, type, text: optionOf(call, "text") });
      },
    });
  } catch {
    return [];
  }
  return calls.sort((a, b) => a.node.start - b.node.start);
}

/** Text that is computed fits any table, unless a year is written into it. */
function writtenText(node: Expression): string | undefined {
  const outline = (part: Node): string => {
    const { type, quasis, operator, left, right } = Object(part);
    if (type === "TemplateLiteral")
      return quasis.map((quasi: { value: { cooked: string } }) => quasi.value.cooked).join("…");
    return operator === "+" && left ? outline(left) + outline(right) : (stringOf(part) ?? "…");
  };
  const text = outline(node);
  return stringOf(node) !== undefined || !text.includes("…") || YEAR.test(text) ? text : undefined;
}

export function writtenIn({ steps, keepsYears }: Recipe): Written[] {
  const found = new Map<string, { type?: string; text?: string }>();
  for (const { id, type, text } of steps.flatMap(({ code }) => callsIn(code))) {
    const was = found.get(id);
    found.set(id, { type: type ?? was?.type, text: text ? writtenText(text) : was?.text });
  }
  return [...found].flatMap(([id, { type, text }]) =>
    type && text ? { id, type, text, hasFigures: hasFigures(type, text, keepsYears) } : [],
  );
}

/** `texts` go by their ids. An empty one leaves an annotation out, and a legend to its column's name. */
export function withTexts(recipe: Recipe, texts: ReadonlyMap<string, string>): Recipe {
  const steps = recipe.steps.map((step) => {
    let { code } = step;
    const fillings = callsIn(code).flatMap(({ id, node, text, others }): [Node, string][] => {
      const wanted = texts.get(id);
      if (wanted) return text ? [[text, JSON.stringify(wanted)]] : [];
      if (wanted === undefined) return [];
      if (others) return [node, ...others].map((part) => [part, "null"]);
      return [[node, node.type === "ExpressionStatement" ? "" : "undefined"]];
    });
    let limit = Infinity;
    for (const [part, filling] of fillings.sort(([a], [b]) => b.start - a.start)) {
      if (part.end > limit) continue;
      const rest = code.slice(part.end);
      code = code.slice(0, part.start) + filling + (filling ? rest : rest.replace(/^\n/, ""));
      limit = part.start;
    }
    return { ...step, code };
  });
  return { ...recipe, steps };
}
