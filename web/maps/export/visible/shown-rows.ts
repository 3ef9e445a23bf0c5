/** At which zooms one layer draws each row of its source. No I/O. */

import { Color, convertFilter } from "@maplibre/maplibre-gl-style-spec";
import { chunk, identity, pick } from "es-toolkit";
import { cached } from "../../../tables/columns/table.ts";
import type { Layer } from "../../adapter/style.ts";
import { recent } from "../../cache.ts";
import { TAG as DRAWING } from "../../drawing/stored.ts";
import type { Timeline, Tooltip } from "../../overlay/settings.ts";
import {
  CAMERA,
  compiled,
  GEOMETRY,
  inlined,
  isNode,
  LAST_ZOOM,
  looksOf,
  nodesIn,
  type State,
  stateIn,
  turnsOf,
  uses,
} from "../../style/expressions.ts";
import { SINCE, UNTIL, withoutTime } from "../../timeline/time.ts";
import { SELECTIVE } from "./labels.ts";
import { evaluator, type Table, typesAt } from "./table.ts";

/** What the reader of a map can do with it. */
export interface Reader {
  /** The map's global state. Only the slider changes it. */
  state: State;
  minZoom: number;
  maxZoom: number;
  /** Left out where there is no slider to move. */
  slider?: Timeline | undefined;
  tooltips: Tooltip[];
}

export interface Shown {
  /** For each row, a bit for each whole zoom. */
  zooms: Uint32Array;
  /** The bits of the zooms at which the layer is on. */
  range: number;
  /** The parts of the filter, all of which must hold, without the slider's clause. */
  conditions: unknown[];
  /** Those of them whose outcome `zooms` cannot tell in full. */
  open: unknown[];
  /** Gives 0 for a row that is painted wholly clear. Undefined if none can be. */
  ink: unknown;
  /** The column of the slider's clause, if the filter has one. */
  timed: string | undefined;
}

const REMEMBERED = 8;
/** The legend asks again after each edit of the style, and most leave the filters alone. */
const zoomsIn = cached((_: Table) => recent<Uint32Array>(REMEMBERED));

/** From `low` up to, but without, `high`. */
const bits = (low: number, high: number): number => Math.max(0, 2 ** high - 2 ** low);

export const conjunctsOf = (filter: unknown): unknown[] =>
  isNode(filter) && filter[0] === "all" ? filter.slice(1).flatMap(conjunctsOf) : [filter];

/**
 * Whether the reader can change what it gives, other than by zooming. Feature state that no run has
 * set is there for a hover.
 */
export const isLive = (expression: unknown, table: Table, { slider }: Reader): boolean =>
  uses(expression, ...CAMERA, ...(table.stateAt ? [] : ["feature-state"])) ||
  (slider !== undefined && stateIn(expression).some((key) => key === SINCE || key === UNTIL));

/** Whether it reads a count or a sum of a cluster, which is not known before the map is drawn. */
export const readsCluster = (expression: unknown, { cluster }: Table): boolean =>
  nodesIn(expression).some(
    ([operator, name]) =>
      operator === "get" && name !== "cluster" && cluster?.names.includes(name as string),
  );

/** Whether it tests where shapes lie, and some shape passes only in part. So may any cluster. */
function cutsShapes(condition: unknown, table: Table, state: State): boolean {
  if (!uses(condition, ...GEOMETRY) || table.type === "Point") return false;
  const [test, turns] = [evaluator(table, condition, state, "boolean"), turnsOf(condition)];
  for (let row = 0; row < table.length; row++)
    if (turns.some((zoom) => new Set(test?.(row, zoom)).size > 1)) return true;
  return table.cluster !== undefined;
}

const isClear = (part: unknown): boolean =>
  Array.isArray(part) ? part.some(isClear) : typeof part === "string" && Color.parse(part)?.a === 0;

/** Whether an opacity, a size or a width is 0, or chooses 0 for some rows. */
const mayBeZero = (amount: unknown): boolean =>
  amount === 0 || (Array.isArray(amount) && (amount[0] === "get" || amount.some(mayBeZero)));

/** The bits of the zooms at which a layer is on. It is off at its own `maxzoom`, unlike the map. */
function rangeOf({ minzoom = 0, maxzoom = Infinity }: Layer, reader: Reader): number {
  const low = Math.max(0, minzoom, reader.minZoom);
  const high = Math.min(Math.ceil(maxzoom), Math.floor(reader.maxZoom) + 1, LAST_ZOOM + 1);
  return low <= reader.maxZoom && low < maxzoom ? bits(Math.floor(low), high) : 0;
}

/** A look of a layer's, without variables or the steps by zoom that the layer never reaches. */
export function inReach(written: unknown, layer: Layer, reader: Reader): unknown {
  const look = inlined(written);
  if (!isNode(look) || look[0] !== "step" || !uses(look[1], "zoom")) return look;
  const steps = chunk([0, ...look.slice(2)], 2).filter(([from], at, all) => {
    const until = Math.min(Math.ceil(Number(all[at + 1]?.[0] ?? Infinity)), LAST_ZOOM + 1);
    return rangeOf(layer, reader) & bits(Math.floor(Math.max(0, Number(from))), until);
  });
  return steps.length > 1 ? ["step", look[1], ...steps.flat().slice(1)] : (steps[0]?.[1] ?? look);
}

/** What a look is at each of its stops by zoom. Between them, it is 0 only if it is at both. */
function stopsOf(look: unknown): unknown[] {
  if (!isNode(look)) return [look];
  const input = look[0] === "step" ? 1 : /^interpolate/.test(String(look[0])) ? 2 : undefined;
  if (!input || !uses(look[input], "zoom")) return [look];
  return look.filter((_, at) => at >= 2 * input && at % 2 === 0);
}

/**
 * For each part of a layer's mark, such as a symbol's icon and its text, the factors of which any
 * one makes it invisible by being 0. Factors that cannot be 0, or that the reader changes, are left out.
 */
export function partsOf(layer: Layer, table: Table, reader: Reader): Record<string, unknown[]> {
  const looks = { ...looksOf(layer, "paint"), ...looksOf(layer, "layout") };
  /** The most that `amount` makes of a look at any zoom, if each of its stops may come to 0. */
  const factor = (
    name: string,
    mayVanish: (stop: unknown) => boolean,
    amount = identity<unknown>,
  ) => {
    const stops = stopsOf(inReach(looks[name], layer, reader));
    const varies = (stop: unknown) =>
      uses(stop, "zoom", "line-progress") ||
      readsCluster(stop, table) ||
      isLive(stop, table, reader);
    return stops.every(mayVanish) && !stops.some(varies) ? [["max", ...stops.map(amount)]] : [];
  };
  const isOverpainted = Object.keys(looks).some((name) =>
    /pattern|gradient|outline|halo/.test(name),
  );
  const factors = (mark: string, size = ""): unknown[] => [
    ...factor(`${mark}-opacity`, (opacity) => isNode(opacity) || opacity === 0),
    ...factor(`${mark}-${size}`, mayBeZero),
    ...factor(
      `${mark}-color`,
      (color) => isClear(color) && !isOverpainted,
      (color) => ["at", 3, ["to-rgba", color]],
    ),
  ];
  const length = factor(
    "text-field",
    (text) => text === "" || uses(text, ...SELECTIVE),
    (text) => ["length", ["to-string", text]],
  );
  const has = (name: string): boolean => looks[name] !== undefined;
  if (layer.type === "symbol") {
    return {
      ...(has("icon-image") && { icon: factors("icon", "size") }),
      ...(has("text-field") && { text: [...factors("text", "size"), ...length] }),
    };
  }
  if (layer.type === "circle") {
    const ring = has("circle-stroke-width") && { ring: factors("circle-stroke", "width") };
    return { disc: factors("circle", "radius"), ...ring };
  }
  if (layer.type === "heatmap") return { all: factor("heatmap-weight", mayBeZero) };
  return { all: /^(fill|line)$/.test(layer.type) ? factors(layer.type, "width") : [] };
}

function inkOf(layer: Layer, table: Table, reader: Reader): unknown {
  const parts = Object.values(partsOf(layer, table, reader));
  if (parts.some((factors) => factors.length === 0)) return undefined;
  const ink = ["+", 0, 0, ...parts.map((factors) => ["*", 1, ...factors])];
  // A layer that somebody made clear for all rows, and gave a tooltip, is there to be pointed at.
  const answers = reader.tooltips.some((tooltip) => tooltip.layer === layer.id);
  const isTarget = answers && !(DRAWING in Object(layer.metadata));
  return isTarget && !uses(ink, "get", "has", "id", "feature-state") ? undefined : ink;
}

/** With periods or a window of years, no position of the slider shows a row that has no year. */
function reachOf(table: Table, { slider, state }: Reader): (row: number) => boolean {
  if (!(slider?.years || slider?.periods) || typeof state[UNTIL] !== "number") return () => true;
  const [yearAt, years = 1] = [table.columns.get(slider.column), slider.years];
  return (row) => (years > 1 ? Number.isFinite : Number.isInteger)(yearAt?.(row));
}

function zoomsOf(table: Table, state: State, range: number, conditions: unknown[], ink: unknown) {
  const passing = (parts: unknown[]) => {
    const test = parts.length > 0 && evaluator(table, ["all", ...parts], state, "boolean");
    return (row: number, zoom = 0): boolean => !test || test(row, zoom).includes(true);
  };
  const tester = (parts: unknown[], inkAt?: (row: number) => unknown[]) => {
    const zoomed = parts.filter((part) => uses(part, "zoom"));
    const [always, sometimes] = [
      passing(parts.filter((one) => !zoomed.includes(one))),
      passing(zoomed),
    ];
    const spans = turnsOf(zoomed)
      .map((zoom, at, all) => [zoom, range & bits(zoom, all[at + 1] ?? LAST_ZOOM + 1)] as const)
      .filter(([, span]) => span !== 0);
    return (row: number): number => {
      if (!table.type && typesAt(table, row).length === 0) return 0;
      if (!always(row) || inkAt?.(row).every((amount) => amount === 0)) return 0;
      let zooms = 0;
      for (const [zoom, span] of spans) if (sometimes(row, zoom)) zooms |= span;
      return zooms;
    };
  };
  const ofRow = tester(conditions, ink ? evaluator(table, ink, state) : undefined);
  const zooms = new Uint32Array(table.length);
  for (let row = 0; row < zooms.length; row++) zooms[row] = ofRow(row);
  if (table.cluster) {
    const { row } = table.cluster;
    zooms[row] = tester(conditions.filter((part) => !readsCluster(part, table)))(row);
  }
  return zooms;
}

export function shownBy(layer: Layer, table: Table, reader: Reader): Shown {
  const { state, slider } = reader;
  const own = slider ? withoutTime(layer.filter) : layer.filter;
  const timed = JSON.stringify(own) === JSON.stringify(layer.filter) ? undefined : slider?.column;
  const conditions = own == null ? [] : conjunctsOf(convertFilter(own as never));
  const unknown = conditions.filter(
    (one) => isLive(one, table, reader) || !compiled(one, state, "boolean"),
  );
  const open = conditions.filter(
    (one) => unknown.includes(one) || readsCluster(one, table) || cutsShapes(one, table, state),
  );

  const range = rangeOf(layer, reader);
  const decided = conditions.filter((one) => !unknown.includes(one));
  if (/^(fill|line)/.test(layer.type) && (table.type ?? "Point") === "Point")
    decided.push(["!=", ["geometry-type"], "Point"]);
  const ink = inkOf(layer, table, reader);

  const key = JSON.stringify([decided, ink, range, pick(state, stateIn([decided, ink]))]);
  const found = zoomsIn(table)(key, () => zoomsOf(table, state, range, decided, ink));
  const reaches = reachOf(table, reader);
  const zooms = timed ? found.map((one, row) => (reaches(row) ? one : 0)) : found;
  return { zooms, range, conditions, open, ink, timed };
}
