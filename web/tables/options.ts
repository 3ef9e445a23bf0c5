/** The options of `join`, `geo.count` and `geo.bin`. */

import * as v from "valibot";
import { type Options, oneOf, rule, text } from "../library/runtime/options.ts";

/** A column may be named by a year. */
const name = v.pipe(v.union([v.string(), v.number()]), v.toString());
const numeric = rule("the name of a numeric column", name);

export const columns = rule(
  "a column's name, or an array of them",
  v.pipe(
    v.union([name, v.array(name)]),
    v.transform((given) => [given].flat()),
  ),
);

export const op = oneOf(["count", "sum", "mean", "median", "min", "max"], {
  avg: "mean",
  average: "mean",
});

export const JOIN_RULES = {
  on: columns,
  to: columns,
  prefix: text,
  country: rule("a country's name or code", name),
  by: rule(
    '"within" or "nearest". To join by a column, name it with on',
    v.picklist(["within", "nearest"]),
  ),
};

export const COUNT_RULES = { value: numeric, op, country: JOIN_RULES.country };

export const BIN_RULES = {
  shape: oneOf(["square", "hexagon"], { hex: "hexagon", hexagons: "hexagon", squares: "square" }),
  km: rule("a number above zero", v.pipe(name, v.toNumber(), v.gtValue(0))),
  value: numeric,
  op,
};

export type JoinOptions = Options<typeof JOIN_RULES>;
export type CountOptions = Options<typeof COUNT_RULES>;
export type BinOptions = Options<typeof BIN_RULES>;
export type Operation = NonNullable<BinOptions["op"]>;
