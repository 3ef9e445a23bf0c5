/** The built-in basemap, in each of its looks. It needs no network and no key. */

import unicodeRanges from "@fontsource/noto-sans/unicode.json";
import { mapValues } from "es-toolkit";
import type { Layer, Source, Style } from "../adapter/style.ts";
import SCRIPTS from "../theme/fonts.json";
import contents from "./contents.json";

const LIGHT = {
  water: "#c9dde8",
  land: "#f7f5ef",
  coast: "#aac6d6",
  state: "#dcd7cc",
  border: "#bfb8ab",
  country: "#77736b",
  city: "#3f4248",
  halo: "#f7f5ef",
};

const PALETTES = {
  light: LIGHT,
  dark: {
    water: "#0f151c",
    land: "#242a32",
    coast: "#2f3a46",
    state: "#343b45",
    border: "#4b5461",
    country: "#939ca9",
    city: "#c6ccd4",
    halo: "#1c2128",
  },
  minimal: {
    ...LIGHT,
    water: "#ffffff",
    land: "#e9eaec",
    border: "#ffffff",
    country: "#7d828a",
    halo: "#f3f4f5",
  },
};

export type Look = keyof typeof PALETTES;
export const LOOKS = Object.keys(PALETTES) as Look[];

const MINIMAL_LAYERS = ["water", "land", "lakes", "country-borders", "country-labels"];

const CREDITS =
  '<a href="https://www.naturalearthdata.com/" target="_blank">Natural Earth</a>, Visionscarto, ' +
  '<a href="https://www.geonames.org/" target="_blank">GeoNames</a> (CC BY 4.0)';

const byZoom = (...stops: unknown[]): unknown[] => ["interpolate", ["linear"], ["zoom"], ...stops];

const fontFaces = () =>
  mapValues(contents.fonts, (variant) => {
    const face = (part: string, range: string) => ({
      url: `tabwire://fonts/noto-sans-${part}.woff2`,
      "unicode-range": range.split(","),
    });
    // These scripts have no italics.
    const upright = variant.replace("italic", "normal");
    return [
      ...contents.subsets.map((subset) =>
        face(`${subset}-${variant}`, unicodeRanges[subset as keyof typeof unicodeRanges]),
      ),
      ...Object.entries(SCRIPTS).map(([script, { range }]) => face(`${script}-${upright}`, range)),
    ];
  });

function layers(colors: typeof LIGHT): Layer[] {
  const layer = (id: string, type: string, sourceLayer: string, rest: Partial<Layer>): Layer => ({
    id,
    type,
    source: "basemap",
    "source-layer": sourceLayer,
    ...rest,
  });
  const line = (color: string, thin: number, thick: number): Partial<Layer> => ({
    layout: { "line-join": "round" },
    paint: { "line-color": color, "line-width": byZoom(1, thin, 8, thick) },
  });
  const ink = (color: string): Layer["paint"] => ({
    "text-color": color,
    "text-halo-color": colors.halo,
    "text-halo-width": 1.2,
  });
  const due = ["<=", ["get", "rank"], ["zoom"]];
  return [
    layer("water", "fill", "water", {
      paint: { "fill-color": colors.water, "fill-antialias": false },
    }),
    layer("land", "fill", "land", { paint: { "fill-color": colors.land } }),
    layer("coastline", "line", "land", line(colors.coast, 0.4, 1.2)),
    layer("rivers", "line", "rivers", { minzoom: 2, ...line(colors.water, 0.4, 2) }),
    layer("lakes", "fill", "lakes", { paint: { "fill-color": colors.water } }),
    layer("state-borders", "line", "state_borders", {
      minzoom: 2,
      ...line(colors.state, 0.5, 1.4),
    }),
    layer("country-borders", "line", "country_borders", line(colors.border, 0.5, 1.8)),
    layer("city-dots", "circle", "cities", {
      minzoom: 3,
      filter: due,
      paint: { "circle-color": colors.country, "circle-radius": byZoom(3, 1.6, 9, 2.8) },
    }),
    layer("city-labels", "symbol", "cities", {
      minzoom: 3,
      filter: due,
      layout: {
        "text-field": ["get", "name"],
        "text-font": ["Noto Sans Regular"],
        "text-size": byZoom(3, 10.5, 9, 14),
        "text-anchor": "bottom",
        "text-offset": [0, -0.25],
        "text-padding": 5,
        "symbol-sort-key": ["get", "rank"],
      },
      paint: ink(colors.city),
    }),
    layer("country-labels", "symbol", "country_labels", {
      maxzoom: 8,
      filter: due,
      layout: {
        "text-field": ["get", "name"],
        "text-font": ["Noto Sans Regular"],
        "text-size": byZoom(1, 9, 6, 14),
        "text-transform": "uppercase",
        "text-letter-spacing": 0.08,
        "text-max-width": 7,
        "text-padding": 4,
        "symbol-sort-key": ["get", "rank"],
      },
      paint: ink(colors.country),
    }),
  ];
}

/** With those that the look leaves out. */
export const allLayers = (look: Look): Layer[] => layers(PALETTES[look]);

export function builtInStyle(look: Look = "light"): Style {
  const all = allLayers(look);
  return {
    version: 8,
    name: `Tabwire ${look}`,
    transition: { duration: 0, delay: 0 },
    "font-faces": fontFaces(),
    sources: {
      basemap: {
        type: "vector",
        tiles: ["tabwire://basemap/{z}/{x}/{y}.pbf"],
        maxzoom: contents.maxzoom,
        attribution: CREDITS,
      },
    },
    layers: look === "minimal" ? all.filter(({ id }) => MINIMAL_LAYERS.includes(id)) : all,
  };
}

export const isBuiltIn = (source: Source | undefined): boolean =>
  source?.tiles?.[0]?.startsWith("tabwire://basemap/") ?? false;

/** The basemap's source layers and their fields. */
export const BASEMAP_FIELDS = {
  water: {},
  graticule: {},
  outline: {},
  land: {},
  countries: { name: "string", iso3: "string" },
  lakes: {},
  rivers: {},
  state_borders: {},
  country_borders: {},
  country_labels: { name: "string", iso3: "string", rank: "number" },
  cities: {
    name: "string",
    country: "string",
    population: "number",
    capital: "boolean",
    rank: "number",
  },
} as const;
