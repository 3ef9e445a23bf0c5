import { describe, expect, test } from "vitest";
import { toOutcome } from "../../web/library/client/isolation/untrusted.ts";
import { adapt } from "../../web/library/runtime/adapter.ts";
import { codes as ofRuntime } from "../../web/library/runtime/codes.ts";
import { rethrow, toSentError } from "../../web/library/runtime/errors.ts";
import { declareCodes, forPerson } from "../../web/library/runtime/facts.ts";
import { factOf, toSentReport } from "../../web/library/runtime/report.ts";
import { Runtime } from "../../web/library/runtime/runtime.ts";
import { codes as ofMaps } from "../../web/maps/codes.ts";
import { chinese } from "../../web/maps/facts.ts";
import { codes as ofStudio } from "../../web/studio/codes.ts";
import studioWords from "../../web/studio/zh.json";
import { codes as ofTables } from "../../web/tables/codes.ts";
import { codes as ofFiles } from "../../web/tables/read/notes.ts";

const ALL = [ofRuntime, ofTables, ofFiles, ofMaps, ofStudio]
  .flatMap(Object.entries)
  .map(([code, words]) => {
    const [model, person] = typeof words === "string" ? [words, words] : words;
    return { code, model, person, chinese: { ...chinese, ...studioWords }[person] };
  });
const codesWhere = (isWrong) => ALL.filter(isWrong).map(({ code }) => code);

describe("every code", () => {
  test("is declared once", () => {
    expect(codesWhere((one) => ALL.find(({ code }) => code === one.code) !== one)).toEqual([]);
  });

  test("has words for the model, and for the person in both languages", () => {
    expect(codesWhere(({ model, person, chinese }) => !(model && person && chinese))).toEqual([]);
  });

  test("gives the person no advice in code", () => {
    const CODE = /\w\.\w+\(|\["|\{\w+[:,]|await /;
    expect(codesWhere(({ person, chinese }) => CODE.test(person + chinese))).toEqual([]);
  });
});

const { codes, fact, factError } = declareCodes({
  unread: "Could not read {name}. {cause}",
  long: ["It has {count} rows. Pass {limit: n}.", "It has {count} rows."],
});
const said = (what) =>
  forPerson(what, codes, (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]));

test("an error keeps its cause across a worker or a frame, for both readers", () => {
  const error = factError("unread", { name: "{cause}", cause: factError("long", { count: 1200 }) });
  const sent = structuredClone(toSentError(error));
  expect(() => rethrow(sent)).toThrow(
    "Could not read {cause}. It has 1,200 rows. Pass {limit: n}.",
  );
  expect(said(sent)).toBe("Could not read {cause}. It has 1,200 rows.");
});

test.each([
  { code: "newer", params: {} },
  { code: "constructor", params: {} },
  { code: "long", params: {} },
  { code: "long", params: null },
  { code: 7, params: { count: 1 } },
])("%j reads as the model's sentence", (wrong) => {
  expect(said({ ...wrong, message: "As it was." })).toBe("As it was.");
});

test("facts from the stage are rebuilt, and bounded", () => {
  const cycle = { message: "Again.", code: "unread", params: { name: "x".repeat(1e6) }, more: 1 };
  cycle.params.cause = cycle;
  const odd = { message: { toString: 1 }, code: "long", params: { count: [{}, new Blob()] } };
  const { facts } = toOutcome({ report: { facts: [cycle, odd, null] } }).report;
  expect(JSON.stringify(facts).length).toBeLessThan(100_000);
  expect(facts[0]).not.toHaveProperty("more");
  expect(facts[1]).toEqual({ message: "", code: "long", params: { count: ["", ""] } });
  expect(said(facts[0])).toMatch(/^Could not read x+\. Could not read/);
});

test("a report has strings for the model, and keeps their facts from the server", async () => {
  const runtime = new Runtime();
  const sheet = { rows: 1 };
  const long = fact("long", { count: 2 });
  const adapter = {
    snapshot: () => sheet.rows,
    changes: () => ["An app's own words", { ...long, message: long.message.repeat(20) }],
    inspect: (_, __, run) => [long, long, "Plain"].forEach(run.problem),
  };
  runtime.scope.expose("sheet", adapt(sheet, adapter));
  const { report } = await runtime.run({ id: "one", code: "sheet.rows++", seconds: 30 });
  const forThePerson = (lines) => lines.map((line) => said(factOf(line, report.facts)));
  expect(report.problems).toEqual(["It has 2 rows. Pass {limit: n}.", "Plain"]);
  expect(forThePerson(report.changes)).toEqual(["An app's own words", "It has 2 rows."]);
  expect(toSentReport(report)).not.toHaveProperty("facts");
});
