/** A function on its way to the app: its source, and the names that it needs there. */

import { type AnyNode, type Node, parse, parseExpressionAt } from "acorn";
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
function undeclared(root: Node, counts: (ancestors: Node[]) => boolean): string[] {
  const used = new Set<string>();
  const declared = new Set<string>();
  ancestor(root, {
    Identifier({ name }, _, ancestors) {
      if (counts(ancestors)) used.add(name);
    },
    Pattern(node, _, ancestors) {
      if (node.type !== "Identifier") return;
      (ancestors.at(-2)?.type === "AssignmentExpression" ? used : declared).add(node.name);
    },
  });
  return [...used].filter((name) => !declared.has(name));
}

export function outline(source: string): Outline {
  const root = parseExpressionAt(source, 0, { ecmaVersion: "latest", preserveParens: true });
  return { names: undeclared(root, () => true), compared: comparedIn(root, source) };
}

/** The variables that a run's code uses outside its functions, any of which may travel. */
export function outerNames(code: string): string[] {
  const anywhere = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
  try {
    const root = parse(code, { ecmaVersion: "latest", ...anywhere });
    return undeclared(root, (ancestors) => !ancestors.some(({ type }) => /Function/.test(type)));
  } catch {
    return [];
  }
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
