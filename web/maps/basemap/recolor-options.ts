/** The options of `basemap.recolor`. */

import { flag, type Options, type Rule } from "../../library/runtime/options.ts";
import { canonical } from "../colors/results.ts";
import { ROLES } from "./roles.ts";

export const NAMES = [
  ...(["land", "water", "parks", "landuse", "buildings", "roads"] as const),
  ...ROLES.roads,
  ...(["rail", "borders", "labels"] as const),
  ...ROLES.labels,
  ...(["halos", "icons"] as const),
];
export type Name = (typeof NAMES)[number];

const color: Rule<string> = { wants: 'a colour such as "#0b3d91" or "teal"', read: canonical };
export const RECOLOR_RULES = {
  ...(Object.fromEntries(NAMES.map((name) => [name, color])) as Record<Name, Rule<string>>),
  dark: flag,
  muted: flag,
};
export type Recoloring = Options<typeof RECOLOR_RULES>;
