/** Rewrites run code so that it can be interrupted. Text is only inserted, so lines stay put. */

import type { AnyNode } from "acorn";
import { attempt } from "es-toolkit";
import { nameOf } from "../errors.ts";
import { failedReport, type Report } from "../report.ts";
import { parser } from "./parser.ts";

/** The name of the guard in the rewritten code. */
export const GUARD = "$tabwireGuard";

const OPEN = "/*⟦*/";
const CLOSE = "/*⟧*/";

export interface Instrumented {
  body: string;
  /** The variables that count down to the guard's next look, one for each loop and function. */
  counters: string[];
  /** Set when the code had no `return` and its last expression was given one. */
  implicit?: "call" | "function" | "value";
}

const AS_BODY = {
  ecmaVersion: "latest",
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowHashBang: false,
  preserveParens: true,
} as const;

/** For code on which `instrument` has thrown. */
export function unparsedReport(error: unknown): Report {
  const { message, loc } = error as SyntaxError & { loc?: { line: number } };
  const hint = /'import' and 'export'/.test(message)
    ? ". The code is the body of a function: use the objects in scope"
    : "";
  return failedReport(nameOf(error), message.replace(/ \(\d+:\d+\)$/, "") + hint, loc?.line ?? 1);
}

function kindOf(node: AnyNode): Instrumented["implicit"] {
  switch (node.type) {
    case "ParenthesizedExpression":
    case "ChainExpression":
      return kindOf(node.expression);
    case "AwaitExpression":
    case "CallExpression":
      return "call";
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return "function";
    case "AssignmentExpression":
    case "UpdateExpression":
      return undefined;
    default:
      return "value";
  }
}

/** The path of a plain member access, such as `Math.max.apply`. */
function pathOf(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed || node.optional) return "?";
  return `${pathOf(node.object)}.${pathOf(node.property)}`;
}

interface Edits {
  /** Call for inner nodes first: at one position, ends come inside out and starts outside in. */
  around(start: number, before: string, end?: number, after?: string): void;
  tick(): string;
}

function guardNode(node: AnyNode, edits: Edits): void {
  switch (node.type) {
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      edits.around(node.body.start, `{${edits.tick()};`, node.body.end, "}");
      break;
    case "FunctionDeclaration":
    case "FunctionExpression":
    case "ArrowFunctionExpression": {
      const [{ body }, tick] = [node, edits.tick()];
      if (body.type !== "BlockStatement") edits.around(body.start, `(${tick},`, body.end, ")");
      else {
        const directive = body.body.findLast((statement) => "directive" in statement);
        edits.around(directive?.end ?? body.start + 1, `;${tick};`);
      }
      break;
    }
    case "AwaitExpression":
      edits.around(node.argument.start, ` ${GUARD}.gate(`, node.argument.end, ")");
      break;
    case "CallExpression": {
      // Spread arguments overflow the stack above about 120,000 values.
      const [, which, apply] = pathOf(node.callee).match(/^Math\.(max|min)(\.apply)?$/) ?? [];
      const [first, last] = [node.arguments[0], node.arguments.at(-1)];
      if (!first || !last) break;
      const spreads = node.arguments.some((argument) => argument.type === "SpreadElement");
      const { callee } = node;
      if (spreads && callee.type === "MemberExpression" && /^[\w$.]+\.push$/.test(pathOf(callee))) {
        edits.around(callee.object.start, `${GUARD}.pusher(`, callee.object.end, ")");
        edits.around(first.start, "[", last.end, "]");
      }
      if (!which) break;
      if (apply && !spreads && node.arguments.length === 2) {
        edits.around(last.start, `${GUARD}.fold("${which}",`, last.end, ")");
      } else if (!apply && spreads) {
        edits.around(first.start, `...${GUARD}.fold("${which}",[`, last.end, "])");
      }
    }
  }
}

/** Whether the whole code is an object literal, which by itself would parse as a block. */
function isObjectLiteral(code: string): boolean {
  const parse = () => parser().parse(`(${code})`, AS_BODY);
  return /^\s*\{.*\}\s*$/s.test(code) && attempt(parse)[1]?.body.length === 1;
}

export function instrument(written: string): Instrumented {
  const unfenced = written.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2");
  const code = isObjectLiteral(unfenced) ? `(${unfenced})` : unfenced;
  const program = parser().parse(code, AS_BODY);
  const [text, counters] = [new (parser().MagicString)(code), [] as string[]];
  const edits: Edits = {
    around(start, before, end, after) {
      text.prependRight(start, OPEN + before + CLOSE);
      if (end) text.appendLeft(end, OPEN + after + CLOSE);
    },
    // With one counter for all, a quick loop would leave a slow one unwatched for many rounds.
    tick() {
      const counter = `$tabwireTicks${counters.length}`;
      return `--${counter}<0&&(${counter}=${GUARD}.tick(${counters.push(counter) - 1}))`;
    },
  };
  parser().full(program, (node) => guardNode(node, edits));

  const statements = program.body.filter((statement) => statement.type !== "EmptyStatement");
  const last = statements.at(-1);
  let implicit = last?.type === "ExpressionStatement" ? kindOf(last.expression) : undefined;
  // After other statements, a call is there for its effect. Its result could be rows of data.
  if (statements.length > 1 && implicit !== "value") implicit = undefined;
  if (last && implicit) edits.around(last.start, ";return ");
  return { body: text.toString(), counters, implicit };
}

/** Whether a function was written in run code. */
export function isRunCode(fn: unknown): boolean {
  return typeof fn === "function" && Function.prototype.toString.call(fn).includes(OPEN);
}

/** A function's source as it was written. That of a short arrow ends before its last mark. */
export function sourceOf(fn: unknown): string {
  return Function.prototype.toString.call(fn).replace(/\/\*⟦\*\/.*?(\/\*⟧\*\/|$)/g, "");
}
