/** Tells the loops whose rounds are too quick to be worth a look at the clock. */

import type { AnyNode } from "acorn";
import { full } from "acorn-walk";

const PLAIN = new Set<AnyNode["type"]>([
  "ArrayPattern",
  "BinaryExpression",
  "BlockStatement",
  "BreakStatement",
  "ChainExpression",
  "ConditionalExpression",
  "ContinueStatement",
  "ExpressionStatement",
  "Identifier",
  "IfStatement",
  "Literal",
  "LogicalExpression",
  "MemberExpression",
  "ObjectPattern",
  "ParenthesizedExpression",
  "ReturnStatement",
  "UnaryExpression",
  "VariableDeclaration",
  "VariableDeclarator",
]);

/** A function that the code itself gives one of these names has a guard of its own. */
const NUMERIC = /^((Math|Number)\.\w+|Number|parseFloat|parseInt|isNaN|isFinite)$/;

/** The path of a plain member access, such as `Math.max.apply`. */
export function pathOf(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed || node.optional) return "?";
  return `${pathOf(node.object)}.${pathOf(node.property)}`;
}

/** A property is not plain to assign to: its setter may be as slow as that of `innerHTML`. */
function isPlain(node: AnyNode): boolean {
  switch (node.type) {
    case "AssignmentExpression":
      return node.left.type === "Identifier";
    case "UpdateExpression":
      return node.argument.type === "Identifier";
    case "CallExpression":
      return (
        NUMERIC.test(pathOf(node.callee)) &&
        node.arguments.every(({ type }) => type !== "SpreadElement")
      );
    default:
      return PLAIN.has(node.type);
  }
}

/** What a `for` loop does in each round. */
function roundOf(loop: AnyNode): AnyNode[] | undefined {
  if (loop.type === "ForOfStatement" && !loop.await) return [loop.left, loop.body];
  if (loop.type !== "ForStatement" || !loop.test || !loop.update) return undefined;
  return [loop.test, loop.update, loop.body];
}

/** Whether a loop in `code` only reads values and works with them in variables. */
export function onlyComputes(loop: AnyNode, code: string): boolean {
  const round = roundOf(loop);
  // A product of BigInts grows slower with each round.
  if (!round || /\b\d+n\b|BigInt/.test(code)) return false;
  let plain = true;
  for (const part of round) {
    full(part, (node) => {
      plain &&= isPlain(node);
    });
  }
  return plain;
}
