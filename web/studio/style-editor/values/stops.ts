/** Values that vary with zoom, in each of the ways that a style can write them. No I/O. */

import { expressions } from "@maplibre/maplibre-gl-style-spec";
import { chunk } from "es-toolkit";
import { isRecord } from "tabwire/maps/style";

/** The first stop of a `step` has no zoom: it holds up to the second. */
export type Stop = [zoom: number | undefined, value: unknown];

export type StopEdit = (stops: Stop[]) => Stop[];

export function isComputed(value: unknown): boolean {
  return isRecord(value) || (Array.isArray(value) && Object.hasOwn(expressions, String(value[0])));
}

const quoted = (value: unknown): unknown => (Array.isArray(value) ? ["literal", value] : value);
const unquoted = (value: unknown): unknown =>
  Array.isArray(value) && value[0] === "literal" ? value[1] : value;
const isZoom = (input: unknown): boolean => Array.isArray(input) && input[0] === "zoom";

const pairs = (items: unknown[]): unknown[] =>
  chunk(items, 2).map(([zoom, output]) => [zoom, unquoted(output)]);

/** The stops of a value that depends on the zoom alone. */
export function stopsOf(value: unknown): Stop[] | undefined {
  let stops: unknown;
  let first: Stop[] = [];
  if (isRecord(value)) stops = value.property === undefined && value.stops;
  else if (!Array.isArray(value)) return undefined;
  else if (/^interpolate/.test(value[0]) && isZoom(value[2])) stops = pairs(value.slice(3));
  else if (value[0] === "step" && isZoom(value[1])) {
    [first, stops] = [[[undefined, unquoted(value[2])]], pairs(value.slice(3))];
  }
  if (!Array.isArray(stops) || !stops.every((stop) => typeof stop?.[0] === "number"))
    return undefined;
  const all: Stop[] = [...first, ...stops];
  return all.length === 0 || all.some(([, output]) => isComputed(output)) ? undefined : all;
}

/** `value` with other stops, in the form and with the curve that it had. */
export function withStops(value: unknown, stops: Stop[]): unknown {
  const sorted = stops.toSorted(([a = -1], [b = -1]) => a - b);
  if (!Array.isArray(value)) return { ...Object(value), stops: sorted };
  const flat = sorted.flatMap(([zoom, output]) => [zoom, quoted(output)]);
  return value[0] === "step"
    ? ["step", value[1], ...flat.slice(1)]
    : [...value.slice(0, 3), ...flat];
}

/** A constant as two equal stops, so that the map looks the same until one is changed. */
export function byZoom(value: unknown, smooth: boolean): unknown {
  const output = quoted(value);
  return smooth
    ? ["interpolate", ["linear"], ["zoom"], 4, output, 14, output]
    : ["step", ["zoom"], output, 10, output];
}

export function withAnotherStop(stops: Stop[]): Stop[] {
  const [zoom = 0, value] = stops.at(-1) ?? [];
  if (zoom <= 22) return [...stops, [zoom + 2, value]];
  const [previous = 0] = stops.at(-2) ?? [];
  return [...stops, [(previous + zoom) / 2, value]];
}

/** One change to the stop at a zoom, as it applies to any curve. The other stops stay as they are. */
export const stopEdits = {
  value(zoom: Stop[0], output: unknown): StopEdit {
    return (stops) => {
      const others = stops.filter(([at]) => at !== zoom);
      // Only a `step` has a value before its first zoom.
      const lacksPlace = zoom === undefined && others.length === stops.length;
      return lacksPlace ? stops : [...others, [zoom, output]];
    };
  },
  zoom(from: number, to: number): StopEdit {
    const moved = ([at, output]: Stop): Stop => [at === from ? to : at, output];
    return (stops) => (stops.some(([at]) => at === to) ? stops : stops.map(moved));
  },
  removal(zoom: Stop[0]): StopEdit {
    return (stops) => (stops.length > 1 ? stops.filter(([at]) => at !== zoom) : stops);
  },
};

/** `value` after an edit of its stops, if it has any. The last stop that is left is a constant. */
export function withEditedStops(value: unknown, edit: StopEdit): unknown {
  const stops = stopsOf(value);
  const edited = stops && edit(stops);
  if (!edited) return value;
  return edited.length > 1 ? withStops(value, edited) : edited[0]?.[1];
}
