/** Random tables, written as agencies write them. FUZZ_RUNS and FUZZ_SEED make another search. */

import * as XLSX from "@e965/xlsx";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

const search = {
  seed: Number(process.env.FUZZ_SEED ?? 19),
  numRuns: Number(process.env.FUZZ_RUNS ?? 120),
};

type Written = [text: string, value: number | null];

const decimals = (n: number, locale: string) =>
  (n / 100).toLocaleString(locale, { minimumFractionDigits: 2 });

/** Ways to write a whole number `n`, in row `row`. The first row is always a plain value. */
const FORMS: ((n: number, row: number, locale: string) => Written)[] = [
  (n, _, locale) => [decimals(n, locale), n / 100],
  (n, row, locale) => [decimals(n, locale) + ["", " p", "*", " (r)"][row % 4], n / 100],
  (n, row) => (row % 3 === 1 ? [["-9999", "-666666666", ": c", "n/a"][n % 4], null] : [`${n}`, n]),
  (n, row) => [["", "<", ""][row % 3] + n + ["", "", "+"][row % 3], row % 3 ? null : n],
  (n) => [`${n} km`, n],
  (n, row) => (row % 2 ? [`$${n}K`, n * 1e3] : [`$${n}M`, n * 1e6]),
  (n, row, locale) => [
    row % 2 ? `(${decimals(n, locale)})` : decimals(n, locale),
    (row % 2 ? -n : n) / 100,
  ],
  (n) => [`${new Date(n * 864e5).toISOString().slice(0, 10)} 09:00 PST`, n * 864e5 + 17 * 36e5],
];

const table = fc.record({
  forms: fc.array(fc.nat(FORMS.length - 1), { minLength: 2, maxLength: 4 }),
  numbers: fc.array(
    fc.array(fc.integer({ min: 2200, max: 400_000 }), { minLength: 4, maxLength: 4 }),
    { minLength: 3, maxLength: 9 },
  ),
  years: fc.boolean(),
  titleApart: fc.boolean(),
  footer: fc.constantFrom<string[][]>(
    [],
    [["Source: a survey"]],
    [[], ["* provisional"]],
    [[], ["Average", "12"]],
    [["Total", "99"]],
  ),
});

const file = fc.record({
  tables: fc.array(table, { minLength: 1, maxLength: 3 }),
  locale: fc.constantFrom("en-US", "de-DE", "fr-FR"),
  saved: fc.constantFrom(",", ";", "\t", "xlsx"),
  padded: fc.boolean(),
});

function save(lines: string[][], saved: string, padded: boolean): BlobPart {
  if (saved === "xlsx") {
    const book = { SheetNames: ["Data"], Sheets: { Data: XLSX.utils.aoa_to_sheet(lines) } };
    return XLSX.write(book, { type: "array", bookType: saved });
  }
  const rows = lines.map((cells) =>
    padded ? Array.from({ length: 6 }, (_, at) => cells[at] ?? "") : cells,
  );
  return rows
    .map((cells) => (cells.length > 0 ? Papa.unparse([cells], { delimiter: saved }) : ""))
    .join("\r\n");
}

test("messy tables give back their values, also from a snapshot", async () => {
  await fc.assert(
    fc.asyncProperty(file, async ({ tables, locale, saved, padded }) => {
      const made = tables.map(({ forms, numbers, years, titleApart, footer }, at) => {
        const columns = [
          "place",
          ...forms.map((_, column) => (years ? `${2020 + column}` : `v${"abcd"[column]}`)),
        ];
        const cells = numbers.map((row, line) =>
          forms.map((form, column) => FORMS[form](row[column], line, locale)),
        );
        const rowsOf = (side: 0 | 1) =>
          cells.map((row, line) => [`Town ${"ABCDEFGHI"[line]}`, ...row.map((cell) => cell[side])]);
        const lines = [
          [`Table of kind ${at}`],
          ...(titleApart ? [[]] : []),
          columns,
          ...rowsOf(0),
          ...footer,
          [],
        ];
        return { lines, data: { columns, rows: rowsOf(1) } };
      });
      const [first, second] = [datasetsBench(), datasetsBench()];
      await first.openAll({
        "t.csv": save(
          made.flatMap(({ lines }) => lines),
          saved,
          padded,
        ),
      });
      await second.adapter.restore(structuredClone(first.adapter.snapshot()));
      for (const { datasets } of [first, second]) {
        expect(datasets.list().map(({ data }) => ({ ...data }))).toEqual(
          made.map(({ data }) => data),
        );
      }
    }),
    search,
  );
});
