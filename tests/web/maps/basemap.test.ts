/** Editing a basemap as a whole, on small styles in each schema. */

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { faultsOf } from "../../../web/maps/adapter/index.ts";
import { warningProblems } from "../../../web/maps/adapter/maplibre-messages.ts";
import { mergingClasses } from "../../../web/maps/audit/classes.ts";
import { suspectsOf } from "../../../web/maps/audit/suspects.ts";
import { builtInStyle } from "../../../web/maps/basemap/built-in.ts";
import {
  editedLayers,
  originOf,
  withLook,
  withStrongLabels,
} from "../../../web/maps/basemap/edits.ts";
import { inLanguage, localeFrom } from "../../../web/maps/basemap/language.ts";
import { recolored, roleColors } from "../../../web/maps/basemap/recolor.ts";
import { rolesOf } from "../../../web/maps/basemap/roles.ts";
import { inksOf } from "../../../web/maps/colors/layer-colors.ts";
import {
  distance,
  labelContrast,
  labOf,
  rgbaOf,
  WHITE,
} from "../../../web/maps/colors/perception.ts";
import { CATEGORY_COLORS, RAMP_NAMES, rampColors } from "../../../web/maps/colors/ramps.ts";
import { withGuides } from "../../../web/maps/projections/guides.ts";
import { compiled } from "../../../web/maps/style/expressions.ts";

const layer = (id, type, sourceLayer, rest = {}) => ({
  ...{ id, type, source: "tiles", "source-layer": sourceLayer },
  ...rest,
});
const road = (id, kind, color, width) =>
  layer(id, "line", "transportation", {
    filter: ["==", "class", kind],
    paint: { "line-color": color, "line-width": width },
  });
const label = (id, sourceLayer, paint, field = "{name}") =>
  layer(id, "symbol", sourceLayer, { layout: { "text-field": field }, paint });
const styleOf = (...layers) => ({
  version: 8,
  sources: {
    tiles: { type: "vector", url: "https://tiles.example/v3.json" },
    own: { type: "geojson", data: "https://tiles.example/own.json" },
  },
  layers,
});
const find = (style, id) => style.layers.find((one) => one.id === id);
const paintOf = (style, id) => find(style, id).paint;
const lightness = (style, id) => labOf(Object.values(paintOf(style, id))[0]).l;
const painted = (style, id, paint) => ({
  ...style,
  layers: style.layers.map((it) =>
    it.id === id ? { ...it, paint: { ...it.paint, ...paint } } : it,
  ),
});

const CURVE = ["interpolate", ["linear"], ["zoom"], 5, "#e0d8d0", 15, "rgba(210, 200, 190, 0.5)"];
const STREETS = styleOf(
  { id: "ground", type: "background", paint: { "background-color": "#f4f1ea" } },
  layer("sea", "fill", "water", { paint: { "fill-color": "#a0c8f0" } }),
  layer("houses", "fill", "building", { paint: { "fill-color": CURVE } }),
  road("lane-edge", "minor", "#cfcdca", 6),
  road("lane", "minor", "#ffffff", 4),
  road("fast", "motorway", "#ffcc88", 8),
  label("streets", "transportation_name", { "text-color": "#776655" }),
  label("towns", "place", {
    "text-color": "#333333",
    "text-halo-color": "#ffffff",
    "text-halo-width": 1.5,
  }),
  { id: "water", type: "fill", source: "own", paint: { "fill-color": "#a0c8f0" } },
);

describe("roles", () => {
  const kind = (...kinds) => ["in", ["get", "kind"], ["literal", kinds]];
  test.each([
    ["landcover", "fill", ["==", "class", "wood"], "parks"],
    ["landuse", "fill", ["!=", "class", "park"], "landuse"],
    ["transportation", "line", ["in", "class", "rail", "transit"], "rail"],
    ["transportation", "line", ["!in", "class", "rail"], "roads"],
    ["transportation", "line", ["match", ["get", "class"], "rail", false, true], "roads"],
    ["transportation", "line", ["match", ["get", "class"], ["motorway"], true, false], "motorways"],
    ["transportation", "line", ["==", "class", "ferry"], "water"],
    ["earth", "fill", undefined, "land"],
    ["roads", "line", kind("highway"), "motorways"],
    ["boundaries", "line", undefined, "borders"],
    ["land", "fill", kind("forest"), "parks"],
    ["land", "fill", kind("industrial", "railway"), "landuse"],
    ["ocean", "fill", undefined, "water"],
    ["water_polygons", "fill", kind("glacier"), "landuse"],
    ["streets", "line", ["all", kind("footway"), ["==", ["get", "rail"], false]], "paths"],
    ["transportation", "line", ["in", "class", "path", "track"], "paths"],
    ["streets", "line", kind("miniature"), "rail"],
    ["streets", "line", kind("chair_lift"), "rail"],
    ["land", "fill", kind("swimming_pool"), "water"],
    ["sales", "fill", undefined, "other"],
  ])("%s as a %s with %j is among %s", (name, type, filter, role) => {
    expect(rolesOf(styleOf(layer("x", type, name, { filter })), true)[role]).toEqual(["x"]);
  });

  test("a label goes by its source layer and filter before its id", () => {
    const ferry = { ...label("boats", "transportation_name"), filter: ["==", "class", "ferry"] };
    const roles = rolesOf(styleOf(label("street-furniture", "poi"), ferry), true);
    expect(roles).toMatchObject({ poiLabels: ["street-furniture"], waterLabels: ["boats"] });
  });

  test("each layer has one, and a casing is known by the road over it", () => {
    const roles = rolesOf(STREETS);
    expect(Object.values(roles).flat()).toHaveLength(STREETS.layers.length);
    expect(roles).toMatchObject({ water: ["sea"], data: ["water"], labels: ["streets", "towns"] });
    expect(rolesOf(STREETS, true)).toMatchObject({ casings: ["lane-edge"], roads: ["lane"] });
    expect(rolesOf(builtInStyle())).toMatchObject({ land: ["land"], other: [] });
  });
});

describe("recolor", () => {
  test("one role changes, and no other layer", () => {
    const { style, absent } = recolored(STREETS, { water: "#88ccee", rail: "#ff0000" });
    expect(style).toEqual(painted(STREETS, "sea", { "fill-color": "#88ccee" }));
    expect(absent).toEqual(["rail"]);
  });

  test("roads keep their ranks and their casings, and a curve its stops and opacity", () => {
    const { style } = recolored(STREETS, { roads: "#e4572e", buildings: "#ccbb99" });
    expect(paintOf(style, "lane")["line-color"]).toBe("#e4572e");
    for (const id of ["fast", "lane-edge"])
      expect(lightness(style, id)).toBeLessThan(lightness(style, "lane") - 0.05);
    expect(paintOf(style, "houses")["fill-color"]).toEqual(
      CURVE.with(4, "#ccbb99").with(6, expect.stringMatching(/, 0.5\)$/)),
    );
  });

  test("classes that differ in hue alone stay apart and in order, beside a vivid path", () => {
    const roads = [
      road("track", "track", "#ffffff", 1),
      road("lane", "minor", "#ffffff", 4),
      road("main", "primary", "#fefdd7", 6),
      road("fast", "motorway", "#d7fdfe", 8),
    ];
    const others = [road("casing", "primary", "#ffeabb", 8), road("cycle", "path", "#0000ff", 1)];
    const before = styleOf(STREETS.layers[0], ...others, ...roads);
    const { style } = recolored(before, { roads: "#e4572e" });
    const gap = (...ids) =>
      distance(...ids.map((id) => labOf(Object.values(paintOf(style, id))[0])));
    expect(gap("track", "ground")).toBeLessThan(gap("lane", "ground"));
    expect(gap("lane", "ground")).toBeLessThan(gap("main", "ground") - 0.05);
    for (const id of ["fast", "cycle", "casing"])
      expect(gap(id, "ground")).toBeGreaterThan(gap("main", "ground") + 0.04);
  });

  test("on dark water a sea's name turns light, a lake's gets a halo, and a fade stays", () => {
    const paint = { "text-color": "#115aa7", "text-opacity": CURVE.with(4, 0.6).with(6, 0) };
    const names = ["ocean", "lake"].map((id) => label(id, "water_name", paint));
    const { style } = recolored(styleOf(...STREETS.layers, ...names), { water: "#0b3d91" });
    expect(lightness(style, "ocean")).toBeGreaterThan(0.7);
    expect(paintOf(style, "lake")).toMatchObject({ ...paint, "text-halo-color": "#f4f1ea" });
  });

  test("a layer is not blamed for a warning about what stayed the same", () => {
    const after = painted(STREETS, "towns", { "text-color": "red" });
    const blamed = (path) =>
      warningProblems([`layers[towns].${path}: found null`], STREETS, after, []);
    expect(blamed("layout.icon-image[1]")).toEqual([]);
    expect(blamed("paint.text-color[1]")).toHaveLength(1);
  });

  test("in a dark version, streets stand out as before, and data stays", () => {
    const { style } = recolored(STREETS, { dark: true });
    const order = ["lane-edge", "ground", "lane", "fast", "towns"].map((id) =>
      lightness(style, id),
    );
    expect(order).toEqual(order.toSorted());
    expect(order[1]).toBeLessThan(0.3);
    expect(find(style, "water")).toBe(find(STREETS, "water"));
    expect(recolored(style, { dark: true }).style).toEqual(style);
  });

  test("a muted version has less chroma", () => {
    const chroma = ({ a, b }) => Math.hypot(a, b);
    const [was, is] = [STREETS, recolored(STREETS, { muted: true }).style].map(roleColors);
    expect(chroma(labOf(is.water))).toBeLessThan(chroma(labOf(was.water)) / 2);
  });

  test("whatever the colours, they are given as asked, and every label reads", () => {
    const color = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, "0")}`);
    const colors = fc.record(
      { land: color, water: color, roads: color, labels: color },
      { requiredKeys: ["land"] },
    );
    const holds = fc.property(colors, (asked) => {
      const { style } = recolored(STREETS, asked);
      const now = roleColors(style);
      expect(now).toMatchObject({ ...asked });
      expect(faultsOf(style)).toEqual([]);
      for (const [id, crossed] of Object.entries({ streets: now.roads, towns: now.water })) {
        const [ink] = inksOf(find(style, id));
        for (const ground of [now.land, crossed])
          expect(labelContrast(ink, rgbaOf(ground))).toBeGreaterThan(3);
      }
    });
    fc.assert(holds, { seed: 1, numRuns: 150 });
  });
});

describe("language", () => {
  const wien = { name: "Wien", "name:latin": "Wien", "name:fr": "Vienne", name_it: "", ele: 190 };
  const shown = (field, codes, properties = wien) => {
    const style = styleOf(label("x", "place", {}, field));
    const twice = inLanguage(inLanguage(style, [localeFrom("el")], {}), codes.map(localeFrom), {});
    expect(faultsOf(twice)).toEqual([]);
    return String(compiled(find(twice, "x").layout["text-field"], {})(9, { properties }));
  };
  test.each([
    ["{name:latin}\n{name:nonlatin}", "Vienne"],
    ["{name} {ele} m", "Vienne 190 m"],
    [["upcase", ["get", "name_en"]], "VIENNE"],
    [["step", ["zoom"], ["get", "ref"], 6, ["get", "name"]], "Vienne"],
    [["case", ["has", "ele"], ["get", "name"], ""], "Vienne"],
    [["format", ["get", "name"], {}, "\n", {}, ["get", "name2"], {}], "Vienne"],
    [{ stops: [[2, "{name_en}"]] }, "Vienne"],
    [["get", "ele"], "190"],
  ])("%j shows %s", (field, text) => {
    expect(shown(field, ["fr"])).toBe(text);
  });

  test("a name that is missing or empty gives way to the fallback, and then to the place's own", () => {
    expect(shown("{name}", ["it", "fr"])).toBe("Vienne");
    expect(shown("{name}", ["it"])).toBe("Wien");
    expect(shown("{name}", ["zh-TW"], { "name:zh-Hant": "維也納", "name:zh": "维也纳" })).toBe(
      "維也納",
    );
    expect(() => localeFrom("French")).toThrow('"French" is no language code');
  });
});

describe("the audit", () => {
  const merging = (colors) => {
    const labels = colors.flatMap((color, at) => [`c${at}`, color]);
    const paint = { "fill-color": ["match", ["get", "kind"], ...labels, colors[0]] };
    const style = styleOf({ id: "areas", type: "fill", source: "own", paint });
    return mergingClasses(style, 3, () => undefined, WHITE);
  };

  test("red and green merge for some, and no palette of ours does", () => {
    expect(merging(["#d62728", "#2ca02c", "#1f77b4"])).toMatchObject([
      { layer: "areas", vision: "deuteranopia", pairs: expect.arrayContaining([["c0", "c1"]]) },
    ]);
    expect(merging(CATEGORY_COLORS.slice(0, 7))).toEqual([]);
    for (const name of RAMP_NAMES) expect([name, merging(rampColors(name, 5))]).toEqual([name, []]);
  });

  test.each([
    ["streets", { "text-color": "#fafafa" }, ["streets"]],
    ["towns", { "text-color": "#fafafa" }, ["towns"]],
    ["ground", { "background-color": "#665544" }, ["streets"]],
    ["streets", { "text-color": "#000000" }, []],
    ["sea", { "fill-color": "#ccddee" }, []],
    ["lane", { "line-width": 9 }, []],
    ["water", { "fill-color": "#776655" }, []],
  ])("after %s gets %j, it measures %j", (id, paint, ids) => {
    expect(suspectsOf(STREETS, painted(STREETS, id, paint))).toEqual(ids);
  });

  test.each([
    [2, 0, 1, true],
    [1, 0, 1, false],
    [1.25, 1, 1, false],
    [1.5, 0, 0.7, false],
  ])(
    "a halo of width %d, blur %d and alpha %d saves navy on navy: %s",
    (width, blur, alpha, is) => {
      const ink = { text: rgbaOf("#2d2e4a"), halo: [1, 1, 1, alpha], width, blur, opacity: 1 };
      expect(labelContrast(ink, rgbaOf("#0b3d91")) > 3).toBe(is);
    },
  );

  test("a label that was faint before is not laid at the next edit's door", () => {
    const faint = painted(STREETS, "streets", { "text-color": "#fafafa" });
    expect(suspectsOf(faint, painted(faint, "ground", { "background-color": "#fff" }))).toEqual([]);
  });
});

describe("switching among the built-in looks", () => {
  const edits = (style) => editedLayers(originOf(style), style);

  test("what a drawing and a projection did is no edit, and follows the look", () => {
    const drawn = (look) =>
      withGuides(withStrongLabels(builtInStyle(look)), { graticule: true, outline: true });
    expect(edits(drawn("light"))).toEqual([]);
    expect(withLook(drawn("light"), "light", "dark")).toEqual(drawn("dark"));
    expect(withLook(withLook(drawn("dark"), "dark", "minimal"), "minimal", "dark")).toEqual(
      drawn("dark"),
    );
    expect(edits(painted(drawn("light"), "city-labels", { "text-color": "red" }))).toEqual([
      "city-labels",
    ]);
  });

  test("a deleted layer stays away, also by way of a look that lacks it", () => {
    const light = builtInStyle();
    const dry = { ...light, layers: light.layers.filter(({ id }) => id !== "rivers") };
    expect(withLook(withLook(dry, "light", "minimal"), "minimal", "light")).toEqual(dry);
  });

  test("a moved layer is an edit", () => {
    const light = builtInStyle();
    const [water, ...rest] = light.layers;
    expect(edits({ ...light, layers: [...rest, water] })).toEqual(["water"]);
  });
});
