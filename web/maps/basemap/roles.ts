/** Sorts a style's layers by what they draw. No I/O. */

import { equal } from "../../library/runtime/compare.ts";
import { isDataLayer, type Layer, type Style } from "../adapter/style.ts";
import { mostOf } from "../colors/results.ts";
import { isBuiltIn } from "./built-in.ts";

/** Each role, with the parts of it that can be told apart. */
export const ROLES = {
  land: [],
  water: [],
  parks: [],
  landuse: [],
  buildings: [],
  roads: ["motorways", "paths", "casings"],
  rail: [],
  borders: [],
  labels: ["placeLabels", "roadLabels", "waterLabels", "poiLabels"],
  icons: [],
  relief: [],
  data: [],
  other: [],
} as const;

export type Role = keyof typeof ROLES;
export type Part = (typeof ROLES)[Role][number];

export interface Subject {
  role: Role;
  part?: Part | undefined;
  /** Of a road, from 0 for a path and 1 for a street up to a motorway. The lowest that it draws. */
  rank?: number | undefined;
}

export interface Sorted extends Subject {
  layer: Layer;
  /** Whether it is the edge of what a later layer fills. */
  isCasing: boolean;
}

/** The source layers of OpenMapTiles, Protomaps, Shortbread and our own. The first to fit decides. */
const NAMES: [RegExp, Role][] = [
  [/building|housenum|address/, "buildings"],
  [/boundar|border|admin|graticule|^outline$/, "borders"],
  [/contour|hillshade/, "relief"],
  [/aero(way|drome)|airport|^(pier|dam)s?(_|$)/, "landuse"],
  [/(?<!t)rail|aerialway|^transit$/, "rail"],
  [/transport|road|trail|street|highway|bridge|tunnel/, "roads"],
  [/water|ocean|lake|river|ferr(y|ies)|coast|marine/, "water"],
  [/^parks?$|forest|wood/, "parks"],
  [/^(earth|countries|landmass)$/, "land"],
  [/land|^sites$|natural/, "landuse"],
];

/** The values of `class`, `subclass` and `kind` in those schemas. */
const KINDS = {
  green:
    /(^|_)parks?$|wood|forest|grass|garden|meadow|scrub|heath|green$|golf|nature|protected|recreation|cemetery|grave|allotment|orchard|vineyard|pitch|playground|wetland|marsh|swamp|bog/,
  ice: /glacier|^ice/,
  rail: /(?<!t)rail|^transit$|subway|tram$|funicular|narrow_gauge|miniature|cable_car|aerialway|gondola|_lift$/,
  water: /ferry|swimming_pool/,
  paved: /^pier$|runway|taxiway|aeroway/,
  path: /^(path|foot|cycleway|steps|bridleway|pedestrian|track|other$)/,
};
const RANKS = [
  /^(minor(?!_rail)|street|residential|service|unclassified)/,
  /^tertiary/,
  /^secondary/,
  /^(primary|major(?!_rail))/,
  /^trunk/,
  /^(motorway|highway)(_|$)/,
];

/** The words that a filter asks for, in either syntax, without those that it rules out. */
export function wordsIn(filter: unknown): string[] {
  if (!Array.isArray(filter)) return typeof filter === "string" ? [filter] : [];
  const [operator, ...operands] = filter;
  if (/^(!.*|none|has)$/.test(operator) || (operator === "==" && operands[1] === false)) return [];
  if (operator === "match")
    return operands.slice(1).flatMap((labels, at, all) => (all[at + 1] === true ? labels : []));
  return filter.flatMap(wordsIn);
}

/** What the features that pass `condition` are, within source layers that hold `held`. */
function narrowed(held: Role, condition: unknown, type: string): Subject {
  const words = wordsIn(condition);
  const has = (kind: keyof typeof KINDS): boolean => words.some((word) => KINDS[kind].test(word));
  if (held === "landuse" && has("green")) return { role: "parks" };
  if (held === "water" && has("ice")) return { role: "landuse" };
  if (held === "landuse" && has("water")) return { role: "water" };
  if (held !== "roads") return { role: held };
  // Squares and the decks of bridges are ground, and would be blots in the colour of a road.
  if (type === "fill") return { role: "landuse" };
  const rank = 1 + RANKS.findIndex((pattern) => words.some((word) => pattern.test(word)));
  if (rank > 0) return { role: "roads", rank, ...(rank === RANKS.length && { part: "motorways" }) };
  if (has("path")) return { role: "roads", rank, part: "paths" };
  if (has("rail")) return { role: "rail" };
  if (has("water")) return { role: "water" };
  return { role: has("paved") ? "landuse" : "roads" };
}

/** Text in the middle of its icon, such as the number of a road, is read against that icon. */
export function isShield({ layout = {} }: Layer): boolean {
  const moving = ["offset", "radial-offset", "variable-anchor", "variable-anchor-offset", "anchor"];
  const isStill = (value: unknown = "center") => value === "center" || equal(value, [0, 0]);
  const isCentred = [...moving.map((name) => `text-${name}`), "icon-offset", "icon-anchor"].every(
    (name) => isStill(layout[name]),
  );
  const isFitted = (layout["icon-text-fit"] ?? "none") !== "none";
  const field = JSON.stringify(layout["text-field"] ?? "");
  const isBadge = !/name/.test(field) && (isCentred || /ref\b|shield/.test(field));
  return Boolean(layout["icon-image"]) && (isFitted || isBadge);
}

function labelPart(name: string, held: Role): Part {
  if (/place|cit(y|ies)|countr|boundar|earth/.test(name)) return "placeLabels";
  if (/^(pois?|public_transport)$/.test(name)) return "poiLabels";
  if (held === "water") return "waterLabels";
  return held === "roads" || held === "rail" ? "roadLabels" : "poiLabels";
}

function subjectOf(layer: Layer, style: Style): Subject {
  const { id, type, filter, layout, source = "" } = layer;
  if (isDataLayer(layer, style)) return { role: "data" };
  if (type === "background") return { role: "land" };
  if (/^(raster|hillshade|color-relief)$/.test(type)) return { role: "relief" };
  const name = String(layer["source-layer"]).toLowerCase();
  const roleOf = (text: string) => NAMES.find(([pattern]) => pattern.test(text))?.[1];
  const held = roleOf(name) ?? roleOf(String(id).toLowerCase());
  if (type === "symbol" && layout?.["text-field"] && !isShield(layer))
    return { role: "labels", part: labelPart(name, narrowed(held ?? "other", filter, type).role) };
  if (type === "symbol" || (type === "circle" && (held || /poi|place|cities|peak/.test(name))))
    return { role: "icons" };
  // Shortbread's "land" is what covers the land, and its layers always choose among the kinds.
  if (name === "land" && (isBuiltIn(style.sources[source]) || !(filter || isByKind(layer))))
    return { role: type === "line" ? "water" : "land" };
  if (held === "land" && type === "line") return { role: "borders" };
  return narrowed(held ?? "other", filter, type);
}

const isByKind = ({ paint }: Layer): boolean => JSON.stringify(paint ?? {}).includes('"kind"');

function isCasing(layer: Layer, later: Layer[]): boolean {
  const { id, type, filter, paint = {} } = layer;
  if (/casing|outline|[-_: ]case\b/i.test(id) || paint["line-gap-width"]) return true;
  const widthOf = (one: Layer): number => mostOf(one.paint?.["line-width"], 1);
  const fills = (other: Layer): boolean =>
    other.type === "line" &&
    other["source-layer"] === layer["source-layer"] &&
    equal(other.filter, filter) &&
    (other.minzoom ?? 0) < (layer.maxzoom ?? 24) &&
    !other.paint?.["line-dasharray"] &&
    widthOf(other) < widthOf(layer) &&
    widthOf(other) > widthOf(layer) / 3;
  return type === "line" && later.some(fills);
}

export const sortedLayers = (style: Style): Sorted[] =>
  style.layers.map((layer, at) => ({
    layer,
    ...subjectOf(layer, style),
    isCasing: isCasing(layer, style.layers.slice(at + 1)),
  }));

/** One layer may colour several things, each in a branch of its expression. */
export function subjectOfBranch(sorted: Sorted, when: unknown): Subject {
  const { role, layer } = sorted;
  const isMixed = /^(parks|landuse|roads)$/.test(role) && wordsIn(when).length > 0;
  return isMixed ? narrowed(role === "parks" ? "landuse" : role, when, layer.type) : sorted;
}

/** Each layer is in one list. With `parts`, roads and labels are split into theirs. */
export function rolesOf(style: Style, parts = false): Record<string, string[]> {
  const names = Object.entries(ROLES).flatMap(([role, own]) => [role, ...(parts ? own : [])]);
  const roles = Object.fromEntries(names.map((name): [string, string[]] => [name, []]));
  for (const { layer, role, part, isCasing } of sortedLayers(style)) {
    const fine = role === "roads" && isCasing ? "casings" : part;
    roles[(parts && fine) || role]?.push(layer.id);
  }
  return roles;
}
