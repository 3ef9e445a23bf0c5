/** A function on its way to the app: its source, and the names that it needs there. */

import { type AnyNode, parseExpressionAt } from "acorn";
import { ancestor } from "acorn-walk";
import { sourceOf } from "../runtime/instrument.ts";

export interface Outline {
  /** The variables that it uses and does not declare. */
  names: string[];
  /** If it only compares two things, a function that gives the first. */
  compared?: string;
}

const COMPARISONS = new Set(["==", "===", "!=", "!==", "<", "<=", ">", ">="]);

function comparedIn(node: AnyNode, source: string): string | undefined {
  if (node.type !== "ArrowFunctionExpression") return undefined;
  const { body } = node;
  if (body.type !== "BinaryExpression" || !COMPARISONS.has(body.operator)) return undefined;
  return source.slice(node.start, body.start) + source.slice(body.left.start, body.left.end);
}

/** Scopes are not told apart: a name that is declared anywhere counts as declared. */
export function outline(source: string): Outline {
  const root = parseExpressionAt(source, 0, { ecmaVersion: "latest", preserveParens: true });
  const used = new Set<string>();
  const declared = new Set<string>();
  ancestor(root, {
    Identifier: ({ name }) => void used.add(name),
    Pattern(node, _, ancestors) {
      if (node.type !== "Identifier") return;
      (ancestors.at(-2)?.type === "AssignmentExpression" ? used : declared).add(node.name);
    },
  });
  const names = [...used].filter((name) => !declared.has(name));
  return { names, compared: comparedIn(root, source) };
}

/** Takes a function, or an expression as text. */
export function travelling(script: unknown): { $source: string; names: string[] } {
  const $source = typeof script === "string" ? script.replace(/;\s*$/, "") : sourceOf(script);
  try {
    return { $source, names: outline($source).names };
  } catch {
    throw new TypeError("Pass an arrow function, such as () => document.title.");
  }
}
