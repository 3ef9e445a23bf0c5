import * as acorn from "acorn";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { leanAcorn } from "../../web/build/acorn.mjs";

test("the lean parser of the build takes and refuses what acorn does", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export { parse } from "acorn"', resolveDir: "." },
    plugins: [leanAcorn],
    bundle: true,
    write: false,
    globalName: "lean",
  });
  const lean = new Function(`${outputFiles[0].text}; return lean`)();
  const outcome = ({ parse }, code) => {
    try {
      return JSON.stringify(parse(code, { ecmaVersion: 2023 }));
    } catch (error) {
      return [error.name, error.loc?.line];
    }
  };
  const pieces = [..."a1é数𠮷😀·\u200d/()[]+=.#'\\ \n", "\\u{20bb7}", "\\p{L}", "/u", "let "];
  const code = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((all) => all.join(""));
  const agree = (text) => void expect(outcome(lean, text)).toEqual(outcome(acorn, text));
  fc.assert(fc.property(code, agree), { seed: 1, numRuns: 5000 });
});
