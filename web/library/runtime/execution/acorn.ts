/** What `parser.ts` loads. */

export { parse, parseExpressionAt } from "acorn";
export { full } from "acorn-walk";
export { default as MagicString } from "magic-string";
