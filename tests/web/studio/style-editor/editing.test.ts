import { featureFilter } from "@maplibre/maplibre-gl-style-spec";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  changeCode,
  moveCode,
  nudgeCode,
  renameCode,
  replaceLayerCode,
} from "../../../../web/studio/style-editor/changes.ts";
import {
  isPrincipal,
  LAYER_TYPES,
  propertiesOf,
  rangeOf,
} from "../../../../web/studio/style-editor/spec.ts";
import {
  checkLayer,
  checkSource,
  checkValue,
} from "../../../../web/studio/style-editor/validation.ts";
import {
  clauseOf,
  OPERATORS,
  readValues,
  ruleOf,
  writeValues,
} from "../../../../web/studio/style-editor/values/filters.ts";
import {
  byZoom,
  stopsOf,
  withAnotherStop,
  withStops,
} from "../../../../web/studio/style-editor/values/stops.ts";

const run = (code, map) => new Function("map", code)(map);
const STYLE = { version: 8, sources: { s: { type: "geojson" } }, layers: [] };
const LINE = { id: "a", type: "line", source: "s" };

function orderAfter(code) {
  const order = [..."abcde"];
  const moveLayer = (id, under) => {
    order.splice(order.indexOf(id), 1);
    order.splice(under ? order.indexOf(under) : order.length, 0, id);
  };
  run(code, { moveLayer });
  return order.join("");
}

test("any name or value passes through the generated code unchanged", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string(), (id, value) => {
      let given: unknown;
      const setPaintProperty = (...args) => {
        given = args;
      };
      run(changeCode([{ part: "paint", layer: id, name: "x", value }]), { setPaintProperty });
      expect(given).toEqual([id, "x", value]);
      const style = { layers: [{ id }] };
      run(renameCode(style, id, value), { getStyle: () => style, setStyle() {} });
      expect(style.layers).toEqual([{ id: value }]);
    }),
  );
});

test("a renamed layer keeps its legend options and its tooltip", () => {
  const finished = (id) => {
    const [legends, tooltips] = [[{ layer: id, title: "T" }], [{ layer: id, columns: ["n"] }]];
    return { layers: [{ id }], metadata: { "tabwire:publish": { format: 1, legends, tooltips } } };
  };
  for (const code of [
    renameCode(finished("a"), "a", "b"),
    replaceLayerCode(finished("a"), "a", { id: "b" }),
  ]) {
    const style = finished("a");
    run(code, { getStyle: () => style, setStyle() {} });
    expect(style).toEqual(finished("b"));
  }
});

test("dropped layers gather, and nudged ones each pass one neighbour", () => {
  const order = [..."abcde"];
  expect(orderAfter(moveCode(order, ["d", "a"], 2))).toBe("badce");
  expect(orderAfter(moveCode(order, ["a", "b"], 5))).toBe("cdeab");
  expect(orderAfter(moveCode(order, ["b", "c"], 2))).toBe("abcde");
  expect(orderAfter(nudgeCode(order, ["b", "c"], 1))).toBe("adbce");
  expect(orderAfter(nudgeCode(order, ["b", "c"], -1))).toBe("bcade");
  expect(orderAfter(nudgeCode(order, ["a", "c"], 1))).toBe("badce");
  expect(orderAfter(nudgeCode(order, ["a", "c", "e"], -1))).toBe("acbed");
  expect(nudgeCode(order, ["e"], 1) + nudgeCode(order, ["a"], -1)).toBe("");
});

test("a rule means the same in both syntaxes", () => {
  for (const operator of OPERATORS) {
    const values = operator.endsWith("has") ? [] : operator.endsWith("in") ? [2, 3] : [2];
    const rule = { field: "n", operator, values };
    const [legacy, modern] = [true, false].map((isLegacy) => {
      const clause = clauseOf(rule, isLegacy);
      expect(ruleOf(clause)).toEqual(rule);
      const { filter } = featureFilter(clause, "filter");
      return [1, 2, 3].map((n) => filter({ zoom: 0 }, { type: 1, properties: { n } }));
    });
    expect(modern, operator).toEqual(legacy);
  }
  expect(ruleOf(["<=", ["get", "rank"], ["zoom"]])).toBeUndefined();
});

test("typed values keep their types", () => {
  expect(readValues('a b, 2, "3", true, "x, y", 007', true)).toEqual([
    "a b",
    2,
    "3",
    true,
    "x, y",
    "007",
  ]);
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.integer(), fc.boolean())), (values) => {
      expect(readValues(writeValues(values), true)).toEqual(values);
    }),
    { examples: [[['"', ""]]] },
  );
});

test("stops stay sorted, in the form that they had", () => {
  const legacy = {
    base: 1.4,
    stops: [
      [5, 1],
      [9, 3],
    ],
  };
  expect(
    withStops(legacy, [
      [12, 1],
      [9, 3],
    ]),
  ).toEqual({
    base: 1.4,
    stops: [
      [9, 3],
      [12, 1],
    ],
  });
  const step = ["step", ["zoom"], "a", 5, "b"];
  expect(withStops(step, withAnotherStop(stopsOf(step)))).toEqual([...step, 7, "b"]);
  expect(withStops(step, stopsOf(step).slice(1))).toEqual(["step", ["zoom"], "b"]);
  expect(stopsOf({ property: "n", stops: [[1, 2]] })).toBeUndefined();
  expect(stopsOf(["interpolate", ["linear"], ["zoom"], 1, ["get", "n"]])).toBeUndefined();
});

test.each(LAYER_TYPES)("a %s layer has a form, whose defaults can vary with zoom", (type) => {
  const properties = propertiesOf(type);
  expect(properties.some(isPrincipal)).toBe(true);
  for (const property of properties) {
    const { name, part, expression, default: value } = property;
    if (property.type === "number") {
      const { min, max } = rangeOf(property, value ?? 0);
      expect(min < max && min <= (value ?? min) && (value ?? max) <= max, name).toBe(true);
    }
    if (value === undefined || !expression?.parameters.includes("zoom")) continue;
    const varied = byZoom(value, expression.interpolated);
    expect(checkValue(STYLE, { ...LINE, type }, [part, name], varied), name).toEqual([]);
    expect(stopsOf(varied)[0][1]).toEqual(value);
  }
});

test("a fault is placed within what is being edited", () => {
  const paths = (findings) => findings.map(({ path }) => path.join("/"));
  expect(
    paths(checkLayer(STYLE, { ...LINE, paint: { "line-width": "wide", "line-colour": "red" } })),
  ).toEqual(["paint/line-width", "paint/line-colour"]);
  const broken = { ...LINE, source: "gone", paint: { "line-color": 7 } };
  expect(checkValue(STYLE, broken, ["paint", "line-width"], 2)).toEqual([]);
  expect(paths(checkValue(STYLE, LINE, ["paint", "line-width"], ["+", 1, "x"]))).toEqual(["2"]);
  expect(paths(checkSource({ type: "vector", tiles: 7 }))).toEqual(["tiles"]);
  expect(checkLayer(STYLE, [])).toHaveLength(1);
});
