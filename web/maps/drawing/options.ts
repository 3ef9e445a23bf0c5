/** The options of `geo.draw`, and what it chooses. */

import { isObject } from "../../tables/columns/objects.ts";
import { OPERATIONS } from "../../tables/geometry/bin.ts";
import type { Where } from "../../tables/lineage/making.ts";
import { checkOptions } from "../../tables/workspace.ts";
import { METHODS } from "../colors/expression.ts";

const KINDS = ["points", "symbols", "choropleth", "categories", "lines", "flows", "bins"] as const;

export type Kind = (typeof KINDS)[number];

/** How rows without a location find one. With `from`, each is a flow from there to `on`. */
export interface Placing {
  join: string;
  on?: string[] | undefined;
  to?: string[] | undefined;
  country?: string | undefined;
  from?: string | undefined;
}

/** In a later call, an option that is left out stays, and null gives the choice back. */
export interface DrawOptions extends Partial<Placing> {
  id?: string;
  kind?: Kind;
  /** A column, or one CSS colour. */
  color?: string | false;
  /** A column, or pixels. */
  size?: string | number | false;
  label?: string | false;
  classes?: number;
  method?: (typeof METHODS)[number];
  breaks?: number[];
  middle?: number;
  ramp?: string | string[];
  reverse?: boolean;
  filter?: Where;
  /** What becomes of the values of rows in one place or bin. */
  op?: keyof typeof OPERATIONS;
  tooltip?: string[] | false;
  title?: string;
  fit?: boolean;
}

export interface Chosen extends Partial<Placing> {
  kind: Kind;
  color?: string | undefined;
  size?: string | undefined;
  label?: string | undefined;
  ramp?: string | string[] | undefined;
  filter?: Where | undefined;
  op?: DrawOptions["op"] | undefined;
  title: string;
  sizeTitle?: string | undefined;
  tooltip: string[];
  /** Whether areas are shaded by counts, which mostly shows how large they are. */
  shadesCounts?: boolean | undefined;
  /** How many rows lie under another. So few are more likely a mistake than parts of a sum. */
  hidden?: number | undefined;
}

const isText = (value: unknown): boolean => typeof value === "string";
const listOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(test);
const oneOf = (words: readonly string[]): Rule => [
  (value) => words.includes(value as string),
  `one of ${words.join(", ")}`,
];

type Rule = [test: (value: unknown) => boolean, wants: string];
const text: Rule = [isText, "text"];
const flag: Rule = [(value) => typeof value === "boolean", "true or false"];
const columns: Rule = [listOf(isText), "a column's name, or an array of them"];
const orNone = ([test, wants]: Rule): Rule => [
  (it) => it === false || test(it),
  `${wants}, or false`,
];

const RULES: Record<keyof DrawOptions, Rule> = {
  ...{ id: text, title: text, country: text, reverse: flag, fit: flag, on: columns, to: columns },
  kind: oneOf(KINDS),
  color: orNone([isText, "a column's name or a CSS colour"]),
  size: orNone([(it) => isText(it) || (Number(it) > 0 && Number(it) < 500), "a column or pixels"]),
  label: orNone([isText, "a column's name"]),
  classes: [Number.isInteger, "a whole number"],
  method: oneOf(METHODS),
  breaks: [listOf(Number.isFinite), "an array of numbers"],
  middle: [Number.isFinite, "a number"],
  ramp: [(it) => isText(it) || listOf(isText)(it), "a ramp's name, or an array of colours"],
  filter: [isObject, 'like {year: 2020, kind: ["a", "b"], mag: {min: 5}}. Or draw ds.filter(…)'],
  op: oneOf(Object.keys(OPERATIONS)),
  tooltip: orNone(columns),
  join: [isText, 'a dataset, or a name such as "countries"'],
  from: [isText, "the column that a flow starts from"],
};

const SYNONYMS: Record<string, string> = {
  ...{ colour: "color", palette: "ramp", type: "kind", labels: "label", tooltips: "tooltip" },
  ...{ dots: "points", bubbles: "symbols", hexagons: "bins", hexbin: "bins", arcs: "flows" },
};

/** What another option's change makes meaningless. */
const RESETS: Partial<Record<keyof DrawOptions, (keyof DrawOptions)[]>> = {
  color: ["breaks", "middle", "title"],
  classes: ["breaks"],
  method: ["breaks"],
  middle: ["breaks"],
  join: ["on", "to", "country", "from"],
};

export function amended(old: DrawOptions, given: unknown): DrawOptions {
  if (!isObject(given))
    throw new TypeError("geo.draw(ds, options) takes options as {color, size, …}.");
  const changes = Object.fromEntries(
    Object.entries(given).flatMap(([key, value]) => {
      const name = SYNONYMS[key] ?? key;
      if (name === "kind") return [[name, SYNONYMS[String(value)] ?? value]];
      if (name === "join" && isObject(value)) return [[name, value.id]];
      return [[name, /^(on|to|tooltip)$/.test(name) && isText(value) ? [value] : value]];
    }),
  );
  checkOptions("geo.draw", changes, Object.keys(RULES));
  const options: Record<string, unknown> = { ...old };
  for (const name of Object.keys(RULES) as (keyof DrawOptions)[]) {
    const [value, [test, wants]] = [changes[name], RULES[name]];
    if (value === undefined || value === old[name]) continue;
    if (value !== null && !test(value)) throw new TypeError(`geo.draw: ${name} must be ${wants}.`);
    options[name] = value ?? undefined;
    for (const other of RESETS[name] ?? []) options[other] = changes[other] ?? undefined;
  }
  return JSON.parse(JSON.stringify(options));
}
