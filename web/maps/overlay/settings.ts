/** The annotations, legend, tooltips and time slider of a map, as it is kept in the style's metadata. No I/O. */

import { isNil, omitBy } from "es-toolkit";
import type { PositionAnchor } from "maplibre-gl";
import * as v from "valibot";
import { type Fields, isRecord } from "../../library/runtime/compare.ts";
import {
  checkOptions,
  flag,
  number,
  type Options,
  oneOf,
  type Rule,
  type Rules,
  rule,
  validOptions,
} from "../../library/runtime/options.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { Style } from "../adapter/style.ts";
import { setMetadata } from "../adapter/style.ts";
import { factError } from "../codes.ts";
import type { Pair } from "../geojson.ts";

export const KEY = "tabwire:publish";

/** Format 2 added html-markers and popups, and is written only for those. */
const FORMAT = 2;
const LONGEST_TEXT = 2000;
const LONGEST_MARKUP = 500_000;
const MOST_ITEMS = 2000;
const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"] as const;

export type Corner = (typeof CORNERS)[number];
/** A corner, or shares of the free room across and down, so that a box stays in any size of map. */
export type Place = Corner | Pair;

const finite = v.pipe(v.number(), v.finite());
const between = (low: number, high: number) => v.pipe(finite, v.minValue(low), v.maxValue(high));
const short = v.pipe(v.string(), v.maxLength(LONGEST_TEXT));
const pair = v.strictTuple([finite, finite]);
const [lon, lat, share] = [between(-720, 720), between(-90, 90), between(0, 1)];
const record = v.custom<Fields>(isRecord);

const text = rule(`text of up to ${LONGEST_TEXT} characters`, short);
const markup = rule(
  `HTML of up to ${LONGEST_MARKUP} characters`,
  v.pipe(v.string(), v.maxLength(LONGEST_MARKUP)),
);
const position = rule<Pair>("[longitude, latitude]", v.strictTuple([lon, lat]));
const place = rule<Place>(
  `${oneOf(CORNERS).wants}, or [x, y] from 0 to 1`,
  v.union([v.picklist(CORNERS), v.strictTuple([share, share])]),
);
const anchor = oneOf(["center", "top", "bottom", "left", "right", ...CORNERS]);
const alignment = oneOf(["map", "viewport", "auto"]);

/** An object, all of whose fields must keep to `rules`. */
function nested<Of extends Rules>(rules: Of): Rule<Options<Of>> {
  const fields = Object.entries(rules).map(([name, { wants }]) => `${name} (${wants})`);
  const isValid = (given: unknown) =>
    isRecord(given) && Object.keys(validOptions(rules, given)).length === Object.keys(given).length;
  return rule(`an object of ${fields.join(", ")}`, v.custom<Options<Of>>(isValid));
}

function isLocale(tag: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length > 0;
  } catch {
    return false;
  }
}

export const MARKER_RULES = {
  ...{ scale: number, rotation: number, anchor, draggable: flag },
  ...{ rotationAlignment: alignment, pitchAlignment: alignment },
  ...{ opacity: number, opacityWhenCovered: number, offset: rule("[x, y]", pair) },
};

export const POPUP_RULES = {
  /** Its content's element. */
  html: markup,
  ...{ anchor, className: text, maxWidth: text },
  ...{ closeButton: flag, closeOnClick: flag, closeOnMove: flag },
  offset: rule(
    "a number, [x, y], or one for each anchor",
    v.union([finite, pair, v.record(v.string(), pair)]),
  ) as Rule<number | Pair | Record<PositionAnchor, Pair>>,
};

export const ANNOTATION_RULES = {
  ...{ id: text, text, place, color: text, miles: flag },
  type: oneOf([
    ...(["title", "subtitle", "source", "note", "marker", "arrow", "scale", "chart"] as const),
    ...(["north", "inset", "locator", "html-marker", "popup"] as const),
  ]),
  /** Without it, the annotation keeps its `place` on the screen. */
  at: position,
  /** Where an arrow starts. */
  from: position,
  /** What an inset shows. */
  bounds: rule<Bounds>(
    "[west, south, east, north], as geo.place(name).bounds gives",
    v.pipe(
      v.strictTuple([lon, lat, lon, lat]),
      v.check(([, south, , north]) => south <= north),
    ),
  ),
  /** Of an inset or a locator. */
  width: rule("from 40 to 600 pixels", between(40, 600)),
  /** Of a chart. */
  spec: rule("a Vega-Lite spec", record),
  /** The element of an html-marker. Without it, that is MapLibre's pin. */
  html: markup,
  marker: nested(MARKER_RULES),
  /** Of a popup, or of the one that is bound to an html-marker. */
  popup: nested(POPUP_RULES),
  /** Whether the popup of an html-marker is open. */
  open: flag,
};

export const LEGEND_RULES = {
  ...{ place, hidden: flag },
  locale: rule(
    'a language tag that the browser knows, such as "de" or "pt-BR"',
    v.pipe(short, v.check(isLocale)),
  ),
};

export const LAYER_LEGEND_RULES = {
  ...{ layer: text, title: text, unit: text, hidden: flag },
  format: oneOf(["plain", "compact", "percent", "0", "0.0", "0.00"]),
  /** Of the key to sizes, where a layer has one to colours too. */
  sizeTitle: text,
  /** False leaves the key to sizes out. */
  sizes: flag,
  /** How much one dot stands for. */
  per: number,
  /** The layer of the areas that have no row, whose colour the key then explains. */
  noData: text,
  /** Other words for rows, by the words that they would have. */
  labels: rule(
    'an object such as {"No data": "Not reported"}',
    // A row may be called "constructor", which `v.record` would drop.
    v.custom<Record<string, string>>(
      (it) => isRecord(it) && v.is(v.array(short), Object.values(it)),
    ),
  ),
};

export const TOOLTIP_RULES = {
  layer: text,
  columns: rule("an array of column names", v.array(short)),
  /** A sentence that shows those columns, in place of a list. */
  text,
  /** Whether names and numbers are worded as in the legend. The first releases showed them raw. */
  readable: flag,
};

export const TIMELINE_RULES = {
  ...{ source: text, column: text },
  /** How many days show at once. Without it, rows add up. */
  days: rule("above 0", v.pipe(finite, v.gtValue(0))),
  /** Says that the column holds years as numbers, and not dates. */
  unit: oneOf(["year"]),
  /** As `days`, for such a column. */
  years: rule("a whole number above 0", v.pipe(finite, v.integer(), v.gtValue(0))),
  /** The only moments at which it stops, each showing just its own rows. */
  periods: rule("rising numbers", v.pipe(v.array(finite), v.nonEmpty())),
  /** Where the column only numbers the periods, from 0: what each is called. */
  names: rule("an array of texts", v.array(short)),
};

type Having<Of extends Rules, Name extends keyof Of> = Options<Of> &
  Required<Pick<Options<Of>, Name>>;

export type Annotation = Having<typeof ANNOTATION_RULES, "id" | "type">;
export type LegendOptions = Having<typeof LAYER_LEGEND_RULES, "layer">;
export type Tooltip = Having<typeof TOOLTIP_RULES, "layer" | "columns">;
export type Timeline = Having<typeof TIMELINE_RULES, "source" | "column">;

/** Whether it stands for a Marker or a Popup of MapLibre's, which are elements of the page. */
export const isElement = ({ type }: Annotation): boolean =>
  type === "html-marker" || type === "popup";

/** Styles store this, so a change to its shape needs a new `format` and a migration. */
export interface Settings {
  annotations: Annotation[];
  /** The rules of style sheets that the html-markers and popups rely on. */
  css?: string[];
  legend: Options<typeof LEGEND_RULES>;
  legends: LegendOptions[];
  tooltips: Tooltip[];
  timeline?: Timeline;
}

/** `current` with `changes`, where null takes a field away. Throws at a field that breaks a rule. */
export const amended = <T>(method: string, rules: Rules, current: object, changes: unknown): T =>
  omitBy({ ...current, ...checkOptions(method, rules, changes) }, isNil) as T;

/** Without the fields that break a rule, and without the items that then lack a required one. */
function validItems<Of extends Rules, Name extends keyof Of>(
  items: unknown,
  rules: Of,
  ...required: Name[]
) {
  return (Array.isArray(items) ? items : [])
    .slice(0, MOST_ITEMS)
    .map((item) => validOptions(rules, item))
    .filter((item): item is Having<Of, Name> => required.every((name) => name in item));
}

export function settingsOf(style: Style | undefined): Settings {
  const stored = style?.metadata?.[KEY];
  const given = isRecord(stored) && (stored.format === 1 || stored.format === FORMAT) ? stored : {};
  return {
    annotations: validItems(given.annotations, ANNOTATION_RULES, "id", "type"),
    ...(Array.isArray(given.css) && { css: given.css.filter(markup.read) }),
    legend: validOptions(LEGEND_RULES, given.legend),
    legends: validItems(given.legends, LAYER_LEGEND_RULES, "layer"),
    tooltips: validItems(given.tooltips, TOOLTIP_RULES, "layer", "columns"),
    timeline: validItems([given.timeline], TIMELINE_RULES, "source", "column")[0],
  };
}

/** Leaves no trace in a style that has nothing to keep. */
export function writeSettings(style: Style, { css, ...settings }: Settings): void {
  const hasElements = settings.annotations.some(isElement);
  const [format, parts] = hasElements ? [FORMAT, { ...settings, css }] : [1, settings];
  const stored = style.metadata?.[KEY];
  if (isRecord(stored) && Number(stored.format) > FORMAT) throw factError("overlay-newer");
  if (parts.annotations.length > MOST_ITEMS) {
    throw new RangeError(
      `A map has at most ${MOST_ITEMS} annotations, Markers and Popups. For more, use a layer.`,
    );
  }
  const used = Object.entries(parts).filter(([, part]) => Object.keys(part ?? {}).length > 0);
  setMetadata(style, KEY, used.length > 0 ? { format, ...Object.fromEntries(used) } : undefined);
}

export const titleOf = (style: Style | undefined): string =>
  settingsOf(style).annotations.find(({ type }) => type === "title")?.text ?? "Map";
