/** The options of `geo.draw`, and what it chooses. */

import { mapKeys, omit, pick } from "es-toolkit";
import * as v from "valibot";
import { equal, keysOf } from "../../library/runtime/compare.ts";
import {
  checkOptions,
  flag,
  type Options,
  oneOf,
  rule,
  text,
} from "../../library/runtime/options.ts";
import { isObject } from "../../tables/columns/objects.ts";
import type { Where } from "../../tables/lineage/lineage.ts";
import { columns, op } from "../../tables/options.ts";
import { COLOR_RULES } from "../colors/expression.ts";
import { isSentence, withNames } from "../overlay/sentence.ts";

const none = v.literal(false);

export const DRAW_RULES = {
  ...{ id: text, title: text, fit: flag },
  kind: oneOf(
    [
      ...(["points", "symbols", "choropleth", "categories", "lines", "flows", "bins"] as const),
      ...(["dots", "spikes", "arrows", "heat", "grid"] as const),
    ],
    { bubbles: "symbols", hexagons: "bins", hexbin: "bins", arcs: "flows", heatmap: "heat" },
  ),
  per: rule("how much of size one dot stands for", v.pipe(v.number(), v.finite(), v.gtValue(0))),
  color: rule("a column's name or a CSS colour, or false", v.union([v.string(), none])),
  size: rule(
    "a column or pixels, or false",
    v.union([v.string(), v.pipe(v.number(), v.gtValue(0), v.ltValue(500)), none]),
  ),
  label: rule("a column's name, or false", v.union([v.string(), none])),
  /** The column that says which larger area each belongs to. */
  borders: rule("a column's name, or false", v.union([v.string(), none])),
  ...omit(COLOR_RULES, ["missing"]),
  filter: rule(
    'like {year: 2020, kind: ["a", "b"], mag: {min: 5}}. Or draw ds.filter(…)',
    v.custom<Where>(isObject),
  ),
  /** The column that the slider moves through. */
  time: rule("a column of dates, years or periods, or false", v.union([v.string(), none])),
  /** The column for each of whose cells there is a small map. */
  facet: rule("a column's name, or false", v.union([v.string(), none])),
  /** What becomes of the values of rows in one place or bin. */
  op,
  weight: rule("the column by which a mean is weighted", v.string()),
  tooltip: {
    wants: `${columns.wants}, a sentence such as "{name}: {rate:.1%}", or false`,
    read: (given: unknown) => (isSentence(given) ? given : given !== false && columns.read(given)),
  },
  join: rule('a dataset, or a name such as "countries"', v.string()),
  ...{ on: columns, to: columns, country: text },
  /** The areas in which the points are counted. */
  within: rule('a dataset of areas, or a name such as "countries"', v.string()),
  from: rule("the column that a flow starts from", v.string()),
};

/** In a later call, an option that is left out stays, and null gives the choice back. */
export type DrawOptions = Options<typeof DRAW_RULES>;

export type Kind = NonNullable<DrawOptions["kind"]>;

/** Whether a column of amounts sets its marks, by their size or their number. */
export const isSized = (kind: Kind | undefined): boolean =>
  kind === "symbols" || kind === "dots" || kind === "spikes" || kind === "arrows";

/** Whether it is laid out on a blank sheet, in place of the earth. */
export const isOnSheet = ({ kind, facet }: Partial<Chosen> = {}): boolean =>
  kind === "grid" || facet !== undefined;

/** How rows without a location find one. With `from`, each is a flow from there to `on`. */
export type Placing = Pick<DrawOptions, "on" | "to" | "country" | "from"> & { join: string };

export interface Chosen extends Partial<Placing> {
  kind: Kind;
  color?: string | undefined;
  size?: string | undefined;
  label?: string | undefined;
  borders?: string | undefined;
  per?: number | undefined;
  time?: string | undefined;
  facet?: string | undefined;
  ramp?: string | string[] | undefined;
  filter?: Where | undefined;
  op?: DrawOptions["op"] | undefined;
  weight?: string | undefined;
  title: string;
  sizeTitle?: string | undefined;
  tooltip: string[];
  /** Whether areas are shaded by counts, which mostly shows how large they are. */
  shadesCounts?: boolean | undefined;
  /** How many points lie under another. */
  hidden?: number | undefined;
}

const SYNONYMS: Record<string, string> = {
  colour: "color",
  palette: "ramp",
  type: "kind",
  labels: "label",
  tooltips: "tooltip",
};

/** What another option's change makes meaningless. */
const RESETS: Partial<Record<keyof DrawOptions, (keyof DrawOptions)[]>> = {
  color: ["breaks", "middle", "title"],
  size: ["per"],
  kind: ["per"],
  classes: ["breaks"],
  method: ["breaks"],
  middle: ["breaks"],
  join: ["on", "to", "country", "from"],
};

function isOnePeriod(wanted: Where[string] | undefined): boolean {
  const ends = isObject(wanted) ? [wanted.min, wanted.max] : [wanted].flat();
  return wanted !== undefined && new Set(ends.map((end) => String(end).slice(0, 10))).size === 1;
}

export function amended(old: DrawOptions, given: unknown): DrawOptions {
  const named = isObject(given) ? mapKeys(given, (_, key) => SYNONYMS[key] ?? key) : undefined;
  for (const name of ["join", "within"]) if (isObject(named?.[name])) named[name] = named[name].id;
  const changes = checkOptions("geo.draw", DRAW_RULES, named);
  const options: Record<string, unknown> = { ...old };
  for (const name of Object.keys(DRAW_RULES) as (keyof DrawOptions)[]) {
    if (named?.[name] === undefined || named[name] === old[name]) continue;
    for (const one of [name, ...(RESETS[name] ?? [])]) options[one] = changes[one];
  }
  // One chosen period would leave the slider nothing to move through, and one small multiple.
  for (const option of ["time", "facet"] as const) {
    const column = changes[option];
    if (column && column !== old[option] && isOnePeriod(Object(options.filter)[column]))
      options.filter = omit(Object(options.filter), [column]);
  }
  // The breaks of a heat map are densities, which mean nothing to another kind.
  if ((old.kind === "heat") !== (options.kind === "heat") && old.breaks)
    options.breaks = changes.breaks;
  return JSON.parse(JSON.stringify(options));
}

export const PLACING = ["join", "on", "to", "country", "from"] as const;
/** These change how the marks look, and not what they are. */
const LOOKS = [...Object.keys(COLOR_RULES), "title", "label", "tooltip", "borders"];

/** The choices that were `resolved` for the options `old` and still hold for `now`. */
export function stillResolved(resolved: DrawOptions, old: DrawOptions, now: DrawOptions) {
  const names = keysOf(old, now) as (keyof DrawOptions)[];
  const changed = names.filter((name) => !equal(old[name], now[name]));
  if (PLACING.some((name) => changed.includes(name))) return {};
  if (changed.some((name) => !LOOKS.includes(name))) return pick(resolved, PLACING);
  return omit(resolved, [...changed, ...changed.flatMap((name) => RESETS[name] ?? [])]);
}

const NAMING = [
  "color",
  "size",
  "label",
  "borders",
  "time",
  "facet",
  "weight",
  "from",
  "on",
  "tooltip",
];

/** With `rename` applied to each name of a column. An option goes where that gives nothing. */
export function withColumns(options: DrawOptions, rename: (name: string) => string | undefined) {
  const entries = Object.entries(options).flatMap(([option, value]) => {
    if (option === "filter") {
      const tests = Object.entries(value).map(([name, test]) => [rename(name), test]);
      return [[option, Object.fromEntries(tests.filter(([name]) => name !== undefined))]];
    }
    if (option === "tooltip" && isSentence(value)) {
      const sentence = withNames(value, rename);
      return sentence ? [[option, sentence]] : [];
    }
    if (!NAMING.includes(option)) return [[option, value]];
    const names = [value].flat().map((it) => (typeof it === "string" ? rename(it) : it));
    return names.includes(undefined) ? [] : [[option, Array.isArray(value) ? names : names[0]]];
  });
  return Object.fromEntries(entries) as DrawOptions;
}
