/**
 * A third of acorn checks regular expressions and lists Unicode's letters. The browser knows both,
 * and by its own rules, so they are left out: that takes 11 KB off `tabwire.js`, gzipped.
 */

import { readFile } from "node:fs/promises";

const EDITS = [
  [/^var scriptValuesAddedInUnicode[\s\S]*?(?=^\/\/ Object type used to represent tokens)/m, ""],
  [
    /var state = this\.regexpState \|\|[\s\S]*?this\.validateRegExpPattern\(state\);/,
    "try { new RegExp(pattern, flags); } catch (error) { this.raise(start, error.message); }",
  ],
  [/new RegExp\("\[" \+ nonASCIIidentifierStartChars \+ "\]"\)/, "/\\p{ID_Start}/u"],
  [
    /new RegExp\("\[" \+ nonASCIIidentifierStartChars \+ non.*/,
    "/[\\p{ID_Continue}\\u200c\\u200d]/u;",
  ],
  // At the end of the text, the code is NaN.
  [
    /return isInAstralSet\(.*\|\|.*/,
    "return code > 0xffff && nonASCIIidentifier.test(String.fromCodePoint(code))",
  ],
  [
    /return isInAstralSet\(.*/,
    "return code > 0xffff && nonASCIIidentifierStart.test(String.fromCodePoint(code))",
  ],
];

export const leanAcorn = {
  name: "lean-acorn",
  setup(plugin) {
    plugin.onLoad({ filter: /[\\/]acorn[\\/]dist[\\/]acorn\.mjs$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [part, replacement] of EDITS) {
        if (!part.test(contents))
          throw new Error(`This acorn has no ${part}. Bring web/build/acorn.mjs up to date.`);
        contents = contents.replace(part, replacement);
      }
      return { contents };
    });
  },
};
