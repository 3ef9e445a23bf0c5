/** A function on its way to the app: its source, and the names that it needs there. */

import { type AnyNode, type Node, type Program, parse, parseExpressionAt } from "acorn";
import { ancestor } from "acorn-walk";
import { sourceOf } from "../library/runtime/execution/instrument.ts";

interface Portable {
  $source: string;
  /** The variables that it uses and does not declare. */
  names: string[];
  /** If it only compares two things, a function that gives the first. */
  compared?: string;
}

const COMPARISONS = new Set(["==", "===", "!=", "!==", "<", "<=", ">", ">="]);

/** Text that is inserted into run code, and left out of a function's source again. */
export const marked = (text: string): string => `/*⟪*/${text}/*⟫*/`;

export const writtenSource = (fn: unknown): string =>
  sourceOf(fn).replace(/\/\*⟪\*\/.*?(\/\*⟫\*\/|$)/gs, "");

export function parseCode(code: string): Program | undefined {
  const anywhere = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
  try {
    return parse(code, { ecmaVersion: "latest", ...anywhere });
  } catch {
    return undefined;
  }
}

function comparedIn(node: AnyNode, source: string): string | undefined {
  if (node.type !== "ArrowFunctionExpression") return undefined;
  const { body } = node;
  if (body.type !== "BinaryExpression" || !COMPARISONS.has(body.operator)) return undefined;
  return source.slice(node.start, body.start) + source.slice(body.left.start, body.left.end);
}

/** Scopes are not told apart: a name that is declared anywhere counts as declared. */
export function undeclared(root: Node, counts = (_ancestors: Node[]) => true): string[] {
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

/** The variables that a run's code uses outside its functions, any of which may travel. */
export function outerNames(code: string): string[] {
  const root = parseCode(code);
  const isOuter = (ancestors: Node[]) => !ancestors.some(({ type }) => /Function/.test(type));
  return root ? undeclared(root, isOuter) : [];
}

/** Text with statements becomes a function that gives the last one's value. */
function asExpression(text: string): string {
  const { body = [] } = parseCode(text) ?? {};
  const last = body.at(-1);
  if (!last || (body.length === 1 && /^(Expression|Function|Block)/.test(last.type))) {
    return text.replace(/;\s*$/, "");
  }
  const at = last.type === "ExpressionStatement" ? last.start : text.length;
  return `async () => { ${text.slice(0, at)}\n;return ${text.slice(at)}\n}`;
}

/** Takes a function, or JavaScript as text. */
export function portable(script: unknown): Portable {
  const $source = typeof script === "string" ? asExpression(script) : writtenSource(script);
  try {
    const root = parseExpressionAt($source, 0, { ecmaVersion: "latest", preserveParens: true });
    return { $source, names: undeclared(root), compared: comparedIn(root, $source) };
  } catch {
    throw new TypeError("Pass an arrow function, such as () => document.title.");
  }
}
