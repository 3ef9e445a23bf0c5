/** What finishes a map, as it is kept in the style's metadata. No I/O. */

import { isNil, omitBy, pickBy } from "es-toolkit";
import type { MarkerOptions, PopupOptions } from "maplibre-gl";
import { isRecord } from "../../library/runtime/compare.ts";
import type { Style } from "../adapter/style.ts";

export const KEY = "tabwire:publish";

const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"] as const;
const KINDS = [
  "title",
  "subtitle",
  "source",
  "note",
  "marker",
  "arrow",
  "scale",
  "chart",
  "north",
  "inset",
  "locator",
  "html-marker",
  "popup",
] as const;
const ANCHORS = ["center", "top", "bottom", "left", "right", ...CORNERS] as const;
const ALIGNMENTS = ["map", "viewport", "auto"] as const;
const FORMATS = ["plain", "compact", "percent", "0", "0.0", "0.00"] as const;

export type Pair = [number, number];
export type Corner = (typeof CORNERS)[number];
/** A corner, or shares of the free room across and down, so that a box stays in any size of map. */
export type Place = Corner | Pair;

export interface Annotation {
  id: string;
  type: (typeof KINDS)[number];
  text?: string;
  /** Longitude and latitude. Without it, the annotation keeps its `place` on the screen. */
  at?: Pair;
  /** Where an arrow starts. */
  from?: Pair;
  place?: Place;
  color?: string;
  miles?: boolean;
  /** What an inset shows: west, south, east and north. */
  bounds?: [number, number, number, number];
  /** Of an inset or a locator, in pixels. */
  width?: number;
  /** Of a chart, in Vega-Lite. */
  spec?: Record<string, unknown>;
  /** The element of an html-marker. Without it, that is MapLibre's pin. */
  html?: string;
  marker?: Omit<MarkerOptions, "element" | "color">;
  /** Of a popup, or of the one that is bound to an html-marker. `html` is its content's element. */
  popup?: PopupOptions & { html: string };
  /** Whether the popup of an html-marker is open. */
  open?: boolean;
}

/** Whether it stands for a Marker or a Popup of MapLibre's, which are elements of the page. */
export const isElement = ({ type }: Annotation): boolean =>
  type === "html-marker" || type === "popup";

/** Code filters its Markers by hiding their elements. */
export const isHiddenMarker = ({ html = "", marker, open }: Annotation): boolean =>
  !open &&
  (marker?.opacity === 0 ||
    /^<[^>]* (hidden=|style="([^"]*; )?(display: none|visibility: hidden))/.test(html));

export interface LegendOptions {
  layer: string;
  title?: string;
  unit?: string;
  /** Of the key to sizes, where a layer has one to colours too. */
  sizeTitle?: string;
  /** False leaves the key to sizes out. */
  sizes?: boolean;
  format?: (typeof FORMATS)[number];
  /** Other words for rows, by the words that they would have. */
  labels?: Record<string, string>;
  hidden?: boolean;
}

export interface Tooltip {
  layer: string;
  columns: string[];
}

export interface Timeline {
  source: string;
  column: string;
  /** How many days show at once. Without it, rows add up. */
  days?: number;
  /** Says that the column holds years as numbers, and not dates. */
  unit?: "year";
  /** As `days`, for such a column. */
  years?: number;
}

/** Format 2 added html-markers and popups, and is written only for those. */
const FORMAT = 2;

/** Styles store this, so a change to its shape needs a new `format` and a migration. */
export interface Settings {
  annotations: Annotation[];
  /** The rules of style sheets that the html-markers and popups rely on. */
  css?: string[];
  legend: { place?: Place; hidden?: boolean; locale?: string };
  legends: LegendOptions[];
  tooltips: Tooltip[];
  timeline?: Timeline;
}

interface Rule {
  test(value: unknown): boolean;
  wants: string;
}
export type Rules = Record<string, Rule>;

const LONGEST_TEXT = 2000;
const LONGEST_MARKUP = 500_000;
const MOST_ITEMS = 2000;

const isText = (value: unknown): boolean =>
  typeof value === "string" && value.length <= LONGEST_TEXT;
const isPair = (value: unknown): value is Pair =>
  Array.isArray(value) && value.length === 2 && [...value].every(Number.isFinite);

const oneOf = (words: readonly unknown[]): Rule => ({
  test: (value) => words.includes(value),
  wants: `one of ${words.map((word) => JSON.stringify(word)).join(", ")}`,
});
const text: Rule = { test: isText, wants: `text of up to ${LONGEST_TEXT} characters` };
const flag = oneOf([true, false]);
const position: Rule = {
  test: (value) => isPair(value) && Math.abs(value[0]) <= 720 && Math.abs(value[1]) <= 90,
  wants: "[longitude, latitude]",
};
const place: Rule = {
  test: (value) =>
    oneOf(CORNERS).test(value) || (isPair(value) && value.every((n) => n >= 0 && n <= 1)),
  wants: `${oneOf(CORNERS).wants}, or [x, y] from 0 to 1`,
};

const locale: Rule = {
  test(value) {
    try {
      return isText(value) && Intl.NumberFormat.supportedLocalesOf(String(value)).length > 0;
    } catch {
      return false;
    }
  },
  wants: 'a language tag that the browser knows, such as "de" or "pt-BR"',
};

const number: Rule = { test: Number.isFinite, wants: "a number" };
const markup: Rule = {
  test: (value) => typeof value === "string" && value.length <= LONGEST_MARKUP,
  wants: `HTML of up to ${LONGEST_MARKUP} characters`,
};
const fields = (rules: Rules): Rule => ({
  test: (value) =>
    isRecord(value) && Object.entries(value).every(([name, one]) => obeys(rules, name, one)),
  wants: `an object of ${Object.entries(rules)
    .map(([name, { wants }]) => `${name} (${wants})`)
    .join(", ")}`,
});

export const MARKER_RULES = {
  ...{ scale: number, rotation: number, anchor: oneOf(ANCHORS), draggable: flag },
  ...{ rotationAlignment: oneOf(ALIGNMENTS), pitchAlignment: oneOf(ALIGNMENTS) },
  ...{ opacity: number, opacityWhenCovered: number },
  offset: { test: isPair, wants: "[x, y]" },
} satisfies Rules;

export const POPUP_RULES = {
  ...{ html: markup, anchor: oneOf(ANCHORS), className: text, maxWidth: text },
  ...{ closeButton: flag, closeOnClick: flag, closeOnMove: flag },
  offset: {
    test: (value) =>
      number.test(value) || (isRecord(value) ? Object.values(value) : [value]).every(isPair),
    wants: "a number, [x, y], or one for each anchor",
  },
} satisfies Rules;

export const RULES = {
  annotation: {
    ...{ id: text, type: oneOf(KINDS), text, at: position, from: position },
    ...{ place, color: text, miles: flag },
    bounds: {
      test: (value) =>
        Array.isArray(value) &&
        value.length === 4 &&
        value[1] <= value[3] &&
        [value.slice(0, 2), value.slice(2)].every(position.test),
      wants: "[west, south, east, north], as geo.place(name).bounds gives",
    },
    width: {
      test: (value) => typeof value === "number" && value >= 40 && value <= 600,
      wants: "from 40 to 600 pixels",
    },
    spec: { test: isRecord, wants: "a Vega-Lite spec" },
    ...{ html: markup, marker: fields(MARKER_RULES), popup: fields(POPUP_RULES), open: flag },
  },
  legend: { place, hidden: flag, locale },
  layerLegend: {
    ...{ layer: text, title: text, unit: text, format: oneOf(FORMATS), hidden: flag },
    ...{ sizeTitle: text, sizes: flag },
    labels: {
      test: (value) => isRecord(value) && Object.values(value).every(isText),
      wants: 'an object such as {"No data": "Not reported"}',
    },
  },
  tooltip: {
    layer: text,
    columns: {
      test: (value) => Array.isArray(value) && value.every(isText),
      wants: "an array of column names",
    },
  },
  timeline: {
    source: text,
    column: text,
    days: { test: (value) => Number.isFinite(value) && Number(value) > 0, wants: "above 0" },
    unit: oneOf(["year"]),
    years: {
      test: (value) => Number.isInteger(value) && Number(value) > 0,
      wants: "a whole number above 0",
    },
  },
} satisfies Record<string, Rules>;

/** `current` with `changes`, where null takes a field away. Throws at a field that breaks a rule. */
export function amended<T>(method: string, rules: Rules, current: object, changes: unknown): T {
  const known = Object.keys(rules).join(", ");
  if (!isRecord(changes)) throw new TypeError(`${method} takes an object of ${known}.`);
  for (const [name, value] of Object.entries(changes)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule) throw new TypeError(`${method} has no option "${name}". It has ${known}.`);
    if (value != null && !rule.test(value)) {
      throw new TypeError(`${method}: ${name} must be ${rule.wants}.`);
    }
  }
  return omitBy({ ...current, ...changes }, isNil) as T;
}

function obeys(rules: Rules, name: string, field: unknown): boolean {
  return Object.hasOwn(rules, name) && Boolean(rules[name]?.test(field));
}

/** `value` without the fields that break a rule, or nothing if it then lacks a required one. */
export function sound<T>(value: unknown, rules: Rules, required: string[] = []): T[] {
  const kept = isRecord(value) ? pickBy(value, (field, name) => obeys(rules, name, field)) : {};
  return required.every((name) => name in kept) ? [kept as T] : [];
}

/** Any code or file can write metadata, so whatever breaks a rule is passed over. */
export function settingsOf(style: Style | undefined): Settings {
  const stored = style?.metadata?.[KEY];
  const given = isRecord(stored) && (stored.format === 1 || stored.format === FORMAT) ? stored : {};
  const list = <T>(items: unknown, rules: Rules, required: string[]): T[] =>
    (Array.isArray(items) ? items : [])
      .slice(0, MOST_ITEMS)
      .flatMap((item) => sound<T>(item, rules, required));
  return {
    annotations: list(given.annotations, RULES.annotation, ["id", "type"]),
    ...(Array.isArray(given.css) && { css: given.css.filter(markup.test) }),
    legend: sound<Settings["legend"]>(given.legend, RULES.legend)[0] ?? {},
    legends: list(given.legends, RULES.layerLegend, ["layer"]),
    tooltips: list(given.tooltips, RULES.tooltip, ["layer", "columns"]),
    timeline: sound<Timeline>(given.timeline, RULES.timeline, ["source", "column"])[0],
  };
}

/** Leaves no trace in a style that has nothing to keep. */
export function writeSettings(style: Style, { css, ...settings }: Settings): void {
  const hasElements = settings.annotations.some(isElement);
  const [format, parts] = hasElements ? [FORMAT, { ...settings, css }] : [1, settings];
  const { [KEY]: stored, ...others } = style.metadata ?? {};
  if (isRecord(stored) && Number(stored.format) > FORMAT) {
    throw new Error("This map's titles and legend are from a newer Tabwire. Update to edit them.");
  }
  if (parts.annotations.length > MOST_ITEMS) {
    throw new RangeError(
      `A map has at most ${MOST_ITEMS} annotations, Markers and Popups. For more, use a layer.`,
    );
  }
  const used = Object.entries(parts).filter(([, part]) => Object.keys(part ?? {}).length > 0);
  if (used.length > 0) others[KEY] = { format, ...Object.fromEntries(used) };
  if (Object.keys(others).length > 0) style.metadata = others;
  else delete style.metadata;
}
