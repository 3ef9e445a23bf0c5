import { existsSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { faultsOf } from "../../../../web/maps/adapter/index.ts";
import { canonical } from "../../../../web/maps/colors/results.ts";
import { withChanges } from "../../../../web/studio/style-editor/changes.ts";
import { fromHsva, toHsva } from "../../../../web/studio/style-editor/values/colors.ts";
import {
  clauseOf,
  conditionsOf,
  filterOf,
  isLegacy,
  ruleOf,
} from "../../../../web/studio/style-editor/values/filters.ts";
import { paletteOf, recolored } from "../../../../web/studio/style-editor/values/palette.ts";
import { stopsOf, withStops } from "../../../../web/studio/style-editor/values/stops.ts";

const styleWith = (value, name = "fill-color", part = "paint") => ({
  sources: {},
  layers: [{ id: "a", type: "fill", [part]: { [name]: value } }],
});
const recolor = (style) =>
  recolored(paletteOf(style).get("#ff0000"), "#ff0000", "#123456")[0].value;
const TO = "#123456";

test("every spelling of a colour is one entry", () => {
  for (const spelt of ["red", "#F00", "rgb(255,0,0)", "hsl(0, 100%, 50%)", ["rgba", 255, 0, 0, 1]])
    expect(canonical(spelt)).toBe("#ff0000");
  expect(canonical("rgba(10,20,30,0)")).toBe("rgba(10, 20, 30, 0)");
});

test("what is no colour never reaches CSS", () => {
  for (const text of ["url(/x)", "red; background: url(/x)", "var(--a)", 7, null, "constructor"])
    expect(canonical(text)).toBeUndefined();
});

test("the picker's coordinates give back the colour", () => {
  fc.assert(
    fc.property(fc.nat(0xffffff), (number) => {
      const hex = `#${number.toString(16).padStart(6, "0")}`;
      expect(fromHsva(toHsva(hex))).toBe(hex);
    }),
  );
});

test.each([
  [
    ["match", ["get", "red"], "red", "#f00", ["red"], "BLUE", "red"],
    ["match", ["get", "red"], "red", TO, ["red"], "BLUE", TO],
  ],
  [
    ["case", ["==", ["get", "k"], "red"], "red", "tan"],
    ["case", ["==", ["get", "k"], "red"], TO, "tan"],
  ],
  [
    ["step", ["zoom"], "red", 3, ["coalesce", ["get", "c"], "red"]],
    ["step", ["zoom"], TO, 3, ["coalesce", ["get", "c"], TO]],
  ],
  [
    ["interpolate", ["linear"], ["zoom"], 1, ["rgb", 255, 0, 0], 2, "tan"],
    ["interpolate", ["linear"], ["zoom"], 1, TO, 2, "tan"],
  ],
  [
    ["let", "red", "red", ["var", "red"]],
    ["let", "red", TO, ["var", "red"]],
  ],
  [
    { property: "k", stops: [["red", "red"]], default: "red" },
    { property: "k", stops: [["red", TO]], default: TO },
  ],
  [
    ["red", "tan"],
    [TO, "tan"],
  ],
])("only results are recoloured in %j", (value, wanted) => {
  expect(recolor(styleWith(value))).toEqual(wanted);
});

test("a label's words are no colours, and the sky's are", () => {
  const format = (color) => ["format", "red", { "text-color": color }];
  expect(recolor(styleWith(format("red"), "text-field", "layout"))).toEqual(format(TO));
  expect(paletteOf(styleWith("red", "text-field", "layout")).size).toBe(0);
  expect(recolor({ layers: [], sky: { "fog-color": "red" } })).toBe(TO);
});

const FOLDER = "../shared/data/styles";
const names = existsSync(FOLDER)
  ? readdirSync(FOLDER).filter((name) => name.endsWith(".json"))
  : [];

describe.skipIf(names.length === 0)(`published styles (skipped without ${FOLDER})`, () => {
  const styles = names.map((name) => JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8")));

  test("recolouring every colour leaves none of them, and a valid style", () => {
    for (let style of styles) {
      for (const color of paletteOf(style).keys())
        style = withChanges(style, recolored(paletteOf(style).get(color), color, TO));
      expect(
        new Set(JSON.stringify(style.layers).match(/#[\da-f]{3,8}\b|(rgb|hsl)a?\(/gi)),
      ).toEqual(new Set([TO]));
      expect(faultsOf(style)).toEqual([]);
    }
  });

  test("zoom stops are written back as they were read", () => {
    const values = styles
      .flatMap(({ layers }) =>
        layers.flatMap(({ paint, layout }) => Object.values({ ...paint, ...layout })),
      )
      .filter(stopsOf);
    expect(values.length).toBeGreaterThan(100);
    for (const value of values) expect(withStops(value, stopsOf(value))).toEqual(value);
  });

  test("rewriting every rule of every filter keeps the style valid", () => {
    for (const style of styles) {
      const layers = style.layers.map((layer) => {
        const { joiner, clauses } = conditionsOf(layer.filter);
        const again = (clause) =>
          ruleOf(clause) ? clauseOf(ruleOf(clause), isLegacy(layer.filter)) : clause;
        expect(clauses.map(again).map(ruleOf)).toEqual(clauses.map(ruleOf));
        return JSON.parse(
          JSON.stringify({ ...layer, filter: filterOf({ joiner, clauses: clauses.map(again) }) }),
        );
      });
      expect(faultsOf({ ...style, layers })).toEqual([]);
    }
  });
});
