/** Seeded, so that a failure repeats. FUZZ_RUNS and FUZZ_SEED make a longer, different search. */

import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { lengthOf } from "../../../web/tables/columns/column.ts";
import { packTable, unpackTable } from "../../../web/tables/columns/packed.ts";
import { RecordSplitter } from "../../../web/tables/read/layout/records.ts";
import { readFile } from "../../../web/tables/read/one-file.ts";
import { parseBare } from "../../../web/tables/read/values/numbers.ts";
import { host, open, sample } from "./bench.ts";

fc.configureGlobal({
  seed: Number(process.env.FUZZ_SEED ?? 4),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
});

const delimiters = fc.constantFrom(",", ";", "\t", "|");
const newlines = fc.constantFrom("\n", "\r\n", "\r");
const awkward = fc.string({ unit: fc.constantFrom(...'ab1,;|"\n é東😀'), maxLength: 8 });

test("records come back as written, wherever the chunks end", () => {
  const tables = fc.array(fc.array(awkward, { minLength: 2 }), { minLength: 1 });
  fc.assert(
    fc.property(
      tables,
      delimiters,
      newlines,
      fc.integer({ min: 1, max: 40 }),
      (rows, delimiter, newline, step) => {
        const bytes = new TextEncoder().encode(Papa.unparse(rows, { delimiter, newline }));
        const read: string[][] = [];
        const splitter = new RecordSplitter(delimiter, (record) => read.push(record.texts()));
        for (let at = 0; at < bytes.length; at += step) {
          splitter.push(bytes.subarray(at, at + step), at + step >= bytes.length);
        }
        expect(read).toEqual(rows);
      },
    ),
  );
});

test("the fast number parser agrees with the engine's to the last bit", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?[1-9]\d{0,8}\.\d{1,12}$/), (text) => {
      expect(parseBare(text, 0, text.length, 46)).toBe(Number(text));
    }),
  );
});

test("a table written in any locale is read back with no options", async () => {
  const row = fc.record({
    name: awkward.map((text) => `n${text}.`),
    cents: fc.integer({ min: -1e9, max: 1e9 }),
    day: fc.integer({ min: 0, max: 20_000 }),
  });
  const locales = fc.constantFrom(
    "en-US",
    "en-GB",
    "en-IN",
    "de-DE",
    "de-CH",
    "fr-FR",
    "sv-SE",
    "ja-JP",
  );
  const titles = fc.constantFrom("", "A report\n", "A report\nof 2024\n\n");
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      locales,
      delimiters,
      newlines,
      titles,
      async (rows, locale, delimiter, newline, title) => {
        // The 13th of January shows which of day and month comes first.
        const all = [...rows, { name: "last", cents: 1, day: 12 }];
        const written = all.map(({ name, cents, day }) => ({
          name,
          amount: (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }),
          day: new Date(day * 864e5).toLocaleDateString(locale, { timeZone: "UTC" }),
        }));
        const { ds } = await open(title + Papa.unparse(written, { delimiter, newline }));
        expect(ds.data.rows).toEqual(
          all.map(({ name, cents, day }) => [name, cents / 100, day * 864e5]),
        );
      },
    ),
  );
});

test("damaged files give a whole table or a plain message", async () => {
  const seeds = [
    sample("earthquakes.csv").slice(0, 900),
    'Titel\n\nOrt;Breite;Länge;wkt\n"Köln";50°56′N;6,95;"POLYGON((0 0,1 1,1 0,0 0))"\n',
    '{"features":[{"type":"Feature","properties":{"a":1},"geometry":{"type":"LineString","coordinates":[[1,2],[3,4]]}}]}',
    '[{"a":{"lat":1,"lon":2},"b":[1,null]},{"a":null}]',
    '[["a","b"],[1,"2,5"]]',
  ];
  const insertion = fc.oneof(
    fc.uint8Array({ maxLength: 6 }),
    fc.constantFrom(...'",;\t\n\r[]{}-', "null", "1e999", "").map((text) => Buffer.from(text)),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), insertion), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...seeds), edits, async (seed, changes) => {
      const bytes = [...Buffer.from(seed)];
      for (const [at, cut, added] of changes) bytes.splice(at % (bytes.length + 1), cut, ...added);
      const outcome = await readFile(host, new Blob([Uint8Array.from(bytes)])).catch(
        (error: Error) => error,
      );
      if (outcome instanceof Error) {
        const isGuess = /no rows below|running text/.test(outcome.message);
        expect(outcome.name).toMatch(isGuess ? /^LayoutError$/ : /^(Text)?Error$/);
        expect(outcome.message).toMatch(/^[A-Z].*\.$/);
        return;
      }
      const { table } = outcome;
      expect(table.columns.map(lengthOf)).toEqual(table.columns.map(() => table.length));
      expect(new Set(table.columns.map(({ name }) => name)).size).toBe(table.columns.length);
      expect(await unpackTable(packTable(table))).toEqual(table);
    }),
  );
});
