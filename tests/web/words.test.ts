import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (pattern) =>
  readdirSync("web", { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => readFileSync(`web/${path}`, "utf8"));

const chinese = Object.assign({}, ...read(/zh\.json$/).map((text) => JSON.parse(text)));
const blanks = (text) => text.match(/\{\w+\}/g)?.sort();

test("every text of the interface has its Chinese, with the same blanks", () => {
  const used = read(/^(library.(chat|controls)|maps|studio).*\.ts$/).flatMap((source) =>
    [...source.matchAll(/\bt\(\s*("(?:[^"\\]|\\.)*")/g)].map(([, text]) => JSON.parse(text)),
  );
  expect(used.length).toBeGreaterThan(50);
  expect(used.filter((text) => !chinese[text])).toEqual([]);
  for (const [text, words] of Object.entries(chinese))
    expect(blanks(words), text).toEqual(blanks(text));
});

test("each error that has a translation is still thrown in those words", () => {
  const source = read(/\.ts$/)
    .join("")
    .replace(/["`] \+\s+["`]/g, "");
  const errors = Object.keys(JSON.parse(read(/errors.zh\.json$/)[0]));
  const longestPart = (text) => text.split(/\{\w+\}/).sort((a, b) => b.length - a.length)[0];
  expect(errors.filter((text) => !source.includes(longestPart(text)))).toEqual([]);
});
