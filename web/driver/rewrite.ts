/**
 * Prepares run code for `page`. Text is only inserted, between marks, so lines stay put and a
 * function's source can be had as it was written.
 *
 * - A function tells which of the run's variables it uses, so that a check can take them along.
 * - An `expect` tells its own source, and whether what it is given is a constant.
 * - A block tells what it will open or request, so that `verify` can look there before input.
 * - `jsonValue()` also works on the plain value that `waitForFunction` gives.
 */

import type { AnyNode, Pattern, Program } from "acorn";
import { full, fullAncestor } from "acorn-walk";
import MagicString from "magic-string";
import { ALWAYS_SENT } from "./closures.ts";
import { marked, parseCode, undeclared } from "./source.ts";

/** The global that holds what the inserted code calls. */
export const SUPPORT = "$tabwireDriver";

const LANGUAGE = /^(Math|JSON|Number|String|Boolean|Array|Object|Date|undefined|NaN|Infinity)$/;
const PURE = /^(Identifier|Literal|Property|Template\w+|(Binary|Member|New|Object)Expression)$/;
const PURE_CALL = /^(btoa|encodeURI\w*|from|toLowerCase|toString)$/;
const FENCED = /^(\s*)```\w*(\n.*\n)```\s*$/s;
const IMPORT = /^import\s[^;\n]*["'](@playwright\/test|playwright(\/test)?)["'];?/gm;

/** Every variable of the code, and whether it can only hold a constant. Scopes are not told apart. */
function variablesOf(program: Program): Map<string, boolean> {
  const variables = new Map<string, boolean>();
  const isConstant = (name: string): boolean => variables.get(name) ?? LANGUAGE.test(name);
  const starts = new Map<Pattern, AnyNode>();
  full(program, (node) => {
    if (node.type === "VariableDeclarator" && node.init) starts.set(node.id, node.init);
  });
  fullAncestor(program, (node, _, ancestors, kind) => {
    const parent = ancestors.at(-2) as AnyNode | undefined;
    if (parent?.type === "UpdateExpression" && node.type === "Identifier") {
      if (variables.has(node.name)) variables.set(node.name, false);
    }
    if (node.type !== "Identifier" || kind === "Identifier") return;
    if (parent?.type === "AssignmentExpression" && !variables.has(node.name)) return;
    const start = starts.get(node);
    // A list or an object may be filled later, as by a listener.
    const isFixed = start && !/^(Array|Object|New)Expression$/.test(start.type);
    const holdsOne = Boolean(isFixed && undeclared(start).every(isConstant));
    variables.set(node.name, holdsOne && variables.get(node.name) !== false);
  });
  return variables;
}

function isMethod(node: AnyNode, parent?: AnyNode): boolean {
  if (parent?.type === "Property") return parent.method || parent.kind !== "init";
  const isMaker = parent?.type === "NewExpression" && parent.callee === node;
  return isMaker || parent?.type === "MethodDefinition";
}

/** From the name `expect` outwards: the call that takes the value, and the matcher's call. */
function assertionAround(ancestors: AnyNode[]): { value?: AnyNode; whole: AnyNode } | undefined {
  const calls = [];
  for (let at = ancestors.length - 1; at > 0; at--) {
    const [inner, outer] = [ancestors[at], ancestors[at - 1]];
    if (outer?.type === "CallExpression" && outer.callee === inner) calls.push(outer);
    else if (outer?.type !== "MemberExpression" || outer.object !== inner) break;
  }
  const [first, whole] = [calls[0], calls.at(-1)];
  return whole && calls.length > 1 ? { value: first?.arguments[0], whole } : undefined;
}

/** Whether it can be worked out early, and twice, with no effect. */
function isPure(root: AnyNode): boolean {
  let pure = true;
  full(root, (node) => {
    const callee = node.type === "CallExpression" && Object(node.callee);
    pure &&= callee ? PURE_CALL.test((callee.property ?? callee).name) : PURE.test(node.type);
  });
  return pure;
}

export function rewrite(written: string): string {
  const code = written.replace(FENCED, "$1$2").replace(IMPORT, "");
  const program = parseCode(code);
  if (!program) return code;
  const text = new MagicString(code);
  const around = (node: AnyNode, before: string, after: string): void => {
    text.prependRight(node.start, marked(before)).appendLeft(node.end, marked(after));
  };
  const variables = variablesOf(program);
  const isDerived = (names: string[]): boolean =>
    !names.every((name) => variables.get(name) ?? LANGUAGE.test(name));

  fullAncestor(program, (node, _, given) => {
    const ancestors = given as AnyNode[];
    const parent = ancestors.at(-2);
    if (/Function/.test(node.type) && "params" in node && !isMethod(node, parent)) {
      // Code that is one function is called, as Playwright's own MCP server calls it.
      if (ancestors.length === 3 && program.body.length === 1 && /^Expr/.test(parent?.type ?? "")) {
        const takesAll = node.params[0]?.type === "ObjectPattern";
        around(node, "(", `)(${takesAll ? "{ page, context, browser, request }" : "page"})`);
        return;
      }
      const names = undeclared(node).filter((n) => variables.has(n) || ALWAYS_SENT.includes(n));
      if (names.length === 0) return;
      const rest = `,{${names.map((name) => `${name}:()=>${name}`)}},${isDerived(names)})`;
      if (node.type !== "FunctionDeclaration") around(node, `${SUPPORT}.keep(`, rest);
      else text.appendLeft(node.end, marked(`;${SUPPORT}.keep(${node.id?.name}${rest};`));
    } else if (node.type === "Identifier" && node.name === "expect") {
      const assertion = assertionAround(ancestors);
      if (!assertion) return;
      const { value, whole } = assertion;
      const source = JSON.stringify(code.slice(whole.start, whole.end));
      around(node, `${SUPPORT}.site(`, `,${source},${!!value && isDerived(undeclared(value))})`);
    } else if (node.type === "CallExpression" && node.callee.type === "MemberExpression") {
      const { object, property } = node.callee;
      const [method, [target]] = [code.slice(property.start, property.end), node.arguments];
      if (method === "jsonValue" && object.type !== "Super") {
        around(object, `${SUPPORT}.asHandle((`, "))");
        return;
      }
      const isGet = method === "get" && code.endsWith("request", object.end);
      const args = isGet ? node.arguments : node.arguments.slice(0, 1);
      if (!(isGet || method === "goto") || !target || !args.every(isPure)) return;
      // A request that `expect` polls is planned by the code around that.
      const poll = ancestors.find(
        (it) => isGet && /^Call/.test(it.type) && code.startsWith("expect", it.start),
      );
      const outer = ancestors.slice(0, ancestors.indexOf(poll ?? node));
      const block = outer.findLast(({ type }) => /^(Program|BlockStatement)$/.test(type));
      const [first] = (block as Program).body;
      if (!first || first.end >= node.end) return;
      const list = args.map((it) => code.slice(it.start, it.end));
      const plan = `${SUPPORT}.planned.set(${node.start},["${method}",()=>[${list}]]);`;
      text.appendLeft(first.start, marked(plan.replaceAll("\n", " ")));
      around(target, `(${SUPPORT}.planned.delete(${node.start}),`, ")");
    }
  });
  return text.toString();
}
