/** Finds the titles and credits that a recipe spells out, and puts others in their place. No I/O. */

import { type CallExpression, type Expression, type Node, parse } from "acorn";
import { ancestor } from "acorn-walk";
import type { Recipe } from "./format.ts";

/** An annotation whose text tells of the table that the recipe was made from. */
export interface Written {
  id: string;
  type: string;
  /** With "…" for each part that is computed. */
  text: string;
}

interface Call {
  id: string;
  /** The whole statement, where the call is one. */
  node: Node;
  type: string | undefined;
  text: Expression | undefined;
}

const YEAR = /(?<!\d)(1[89]|20)\d\d(?!\d)/;

const stringOf = (node: Node | undefined): string | undefined => {
  const { type, value } = Object(node);
  return type === "Literal" && typeof value === "string" ? value : undefined;
};

function optionOf({ arguments: [, options] }: CallExpression, name: string) {
  for (const part of options?.type === "ObjectExpression" ? options.properties : []) {
    if (part.type === "Property" && (Object(part.key).name ?? stringOf(part.key)) === name)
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

export function writtenIn({ steps }: Recipe): Written[] {
  const found = new Map<string, { type?: string; text?: string }>();
  for (const { id, type, text } of steps.flatMap(({ code }) => callsIn(code))) {
    const was = found.get(id);
    found.set(id, { type: type ?? was?.type, text: text ? writtenText(text) : was?.text });
  }
  return [...found].flatMap(([id, { type, text }]) => (type && text ? { id, type, text } : []));
}

/** `texts` go by an annotation's id. An empty one leaves the annotation out. */
export function withTexts(recipe: Recipe, texts: ReadonlyMap<string, string>): Recipe {
  const steps = recipe.steps.map((step) => {
    let { code } = step;
    let limit = Infinity;
    for (const { id, node, text } of callsIn(code).reverse()) {
      const wanted = texts.get(id);
      const part = wanted ? text : node;
      if (wanted === undefined || !part || part.end > limit) continue;
      const isLine = part.type === "ExpressionStatement";
      const filling = wanted ? JSON.stringify(wanted) : isLine ? "" : "undefined";
      const rest = code.slice(part.end);
      code = code.slice(0, part.start) + filling + (isLine ? rest.replace(/^\n/, "") : rest);
      limit = part.start;
    }
    return { ...step, code };
  });
  return { ...recipe, steps };
}
