import { memoize } from "es-toolkit";
import { expect, test } from "vitest";
import { rowsBehind } from "../../../../web/studio/stage/notebook/rows-behind.ts";
import { drawingBench } from "../../maps/drawing-bench.ts";

const square = (x: number) => `"POLYGON((${x} 0,${x + 1} 0,${x + 1} 1,${x} 1,${x} 0))"`;
const WARDS = `ward,wkt\nNorth,${square(0)}\nSouth,${square(2)}\nWest,${square(4)}`;
const RATES =
  "ward,year,rate\nNowhere,2020,1\nNorth,2020,2\nSouth,2020,3\nNorth,2021,4\nSouth,2021,5";
const SALES = "ward,rate\nNowhere,1\nNorth,2\nSouth,3\nNorth,4\nSouth,5";
const POINTS = "lon,lat,size\n0.5,0.5,1\n4.5,0.5,2\n0.5001,0.5001,3\n0.5,0.5,4";

/** For each mark, the rows of the table that it stands for. */
async function behindEach(text: string, options: object) {
  const bench = drawingBench();
  await bench.open(text);
  await bench.parts.files.open(new Blob([WARDS]), "wards.csv");
  const join = text.startsWith("ward") ? { join: "wards" } : {};
  await bench.run(`await geo.draw("table", ${JSON.stringify({ ...join, ...options })})`);
  const { asked, computed } = bench.specification();
  const rowsOf = memoize((id: string) => bench.parts.files.rows(id));
  const [marks, located] = [rowsOf(computed.parts[0].dataset), rowsOf(computed.shows.rows)];
  const tables = { marks, located, own: rowsOf("table") };
  return Array.from({ length: marks.length }, (_, mark) =>
    rowsBehind(tables, [mark], [computed.shows.place, asked.time]).join(),
  ).sort();
}

test.each([
  ["a filter", RATES, { color: "rate", filter: { year: 2021 } }, ["3", "4"]],
  ["a sum", SALES, { color: "rate", op: "sum" }, ["1,3", "2,4"]],
  ["a slider", RATES, { color: "rate", time: "year" }, ["1", "2", "3", "4"]],
  [
    "symbols on areas",
    RATES,
    { kind: "symbols", size: "rate", time: "year" },
    ["1", "2", "3", "4"],
  ],
  ["bins", POINTS, { kind: "bins" }, ["0,2,3", "1"]],
  ["a count in areas", POINTS, { within: "wards" }, ["0,2,3", "1"]],
  [
    "twins in two places",
    `wkt,n\n${square(0)},1\n${square(2)},1\n${square(4)},2`,
    { color: "n", filter: { n: 1 } },
    ["0", "1"],
  ],
])("%s", async (_, text, options, expected) => {
  expect((await behindEach(text, options)).filter(Boolean)).toEqual(expected);
});
