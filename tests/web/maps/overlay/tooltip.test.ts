import { expect, test } from "vitest";
import type { Style } from "../../../../web/maps/adapter/style.ts";
import { settingsOf } from "../../../../web/maps/overlay/settings.ts";
import { linesOf } from "../../../../web/maps/overlay/tooltip-text.ts";
import { drawingBench } from "../drawing-bench.ts";

const ROW = { name: "Ash", per_point_diff: 0.227734150546, totalVotes: 1234567, "addr:d": "x" };
const TABLE = `lon,lat,${Object.keys(ROW)}\n1,1,${Object.values(ROW)}\n2,2,Elm,0.5,20,y\n3,3,Oak,0.1,31,z`;

async function drawn(options: object) {
  const bench = drawingBench();
  await bench.open(TABLE);
  const draw = (more: object) => bench.run(`await geo.draw("table", ${JSON.stringify(more)})`);
  await draw({ color: "per_point_diff", size: false, ...options });
  return { bench, draw, style: () => bench.map.getStyle() as unknown as Style };
}

function said(style: Style, row: Record<string, unknown> = ROW): string[] {
  const lines = settingsOf(style).tooltips.flatMap((tooltip) =>
    linesOf(
      tooltip,
      style,
      () => undefined,
      (column) => row[column],
    ),
  );
  return lines.map(({ name, text }) => (name ? `${name} = ${text}` : text));
}

test("a list has a heading, readable names, and the legend's words and format", async () => {
  const { bench, style } = await drawn({ tooltip: ["name", "per_point_diff", "totalVotes"] });
  expect(said(style())).toEqual(["Ash", "Per point diff = 0.228", "Total votes = 1,234,567"]);
  await bench.run('legend.set("table", { title: "Lead", format: "0.0", unit: "points" })');
  expect(said(style())[1]).toBe("Lead = 0.2 points");
  expect(said(style(), { name: "Elm" }).slice(1)).toEqual(["Lead = No data", "Total votes = –"]);
});

test("a sentence has formats in the map's locale, and outlasts other changes", async () => {
  const tooltip = "{name} {{{addr:d}}}: {per_point_diff:+.1%} of {totalVotes:,}";
  const { bench, draw, style } = await drawn({ tooltip });
  await draw({ ramp: "blues" });
  expect(said(style())).toEqual(["Ash {x}: +22.8% of 1,234,567"]);
  await bench.run('legend.set({ locale: "de" })');
  expect(said(style())).toEqual(["Ash {x}: +22,8% of 1.234.567"]);
  await bench.run('tooltips.set("table", "{name}!")');
  await draw({ ramp: "reds" });
  expect(said(style())).toEqual(["Ash!"]);
  await draw({ tooltip: ["totalVotes"] });
  expect(said(style())).toEqual(["Total votes = 1.234.567"]);
});

test.each([
  ["{nme}", /no column "nme"/],
  ["{totalVotes:.1q}", /d3-format/],
  ["{name:.1f}", /only numbers/],
])("the sentence %s is refused", async (tooltip, cause) => {
  await expect(drawn({ tooltip })).rejects.toThrow(cause);
});

test("a tooltip that a release stored shows its names and numbers as it did", () => {
  const tooltips = [{ layer: "a", columns: ["name", "per_point_diff"] }];
  const metadata = { "tabwire:publish": { format: 1, tooltips } };
  expect(said({ version: 8, sources: {}, layers: [], metadata })).toEqual([
    "name = Ash",
    "per_point_diff = 0.227734150546",
  ]);
});
