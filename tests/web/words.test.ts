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
