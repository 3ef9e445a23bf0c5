/** Feature state as a style's metadata keeps it, and its way from there onto a map. */

import { isPlainObject, mapValues, omit, pickBy } from "es-toolkit";
import type { FeatureIdentifier, Map as MapLibre } from "maplibre-gl";
import { equal, type Fields, keysOf } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import type { Style } from "./style.ts";
import { setMetadata } from "./style.ts";

export const STATE_KEY = "tabwire:feature-state";

/**
 * By source, source layer ("" for GeoJSON) and feature id. Styles store this, so a change to its
 * shape needs a new `format` and a migration.
 */
export type SavedState = Record<string, Record<string, Record<string, Fields>>>;

/** MapLibre refuses these as keys of a state, and would reach a prototype by them as ids. */
const RESERVED = /^(__proto__|constructor|prototype)$/;

function fieldsOf(value: unknown): Fields {
  const entries = Object.entries(isPlainObject(value) ? value : {});
  return Object.fromEntries(entries.filter(([key]) => !RESERVED.test(key)));
}

/** Without the parts for which `change` gives nothing. */
const mapFilled = <T extends object>(value: unknown, change: (part: unknown, key: string) => T) =>
  pickBy(mapValues(fieldsOf(value), change), (part) => Object.keys(part).length > 0) as Record<
    string,
    T
  >;

/** Any code or file can write metadata, so whatever fits none of the sources is passed over. */
function sound(given: unknown, { sources }: Style): SavedState {
  const features = (layer: unknown) => mapFilled(layer, fieldsOf);
  return mapFilled(given, (part, id) => {
    const [layers, type] = [fieldsOf(part), sources[id]?.type];
    if (type === "vector") return mapFilled(omit(layers, [""]), features);
    // An export turns a vector source of one layer into GeoJSON.
    const merged = Object.assign({}, ...Object.values(layers).map(fieldsOf));
    return type === "geojson" ? mapFilled({ "": merged }, features) : {};
  });
}

/** A copy of the feature state that a style keeps. */
export function savedStateOf(style: Style): SavedState {
  const { format, sources } = fieldsOf(style.metadata?.[STATE_KEY]);
  return format === 1 ? sound(sources, style) : {};
}

/** Leaves no trace in a style that has nothing to keep. */
export function writeSavedState(style: Style, state: SavedState): void {
  const sources = sound(state, style);
  setMetadata(
    style,
    STATE_KEY,
    Object.keys(sources).length > 0 ? { format: 1, sources } : undefined,
  );
}

/** Key by key, since MapLibre loses track of a whole removal beside other edits in one frame. */
export function changeState(map: MapLibre, target: FeatureIdentifier, from: Fields, to: Fields) {
  for (const key of keysOf(from, to)) {
    if (equal(from[key], to[key])) continue;
    if (to[key] === undefined) map.removeFeatureState(target, key);
    else map.setFeatureState(target, { [key]: to[key] });
  }
}

/** Gives a map the state `wanted`, in the place of what it was `shown` before. */
export function showSavedState(map: MapLibre, wanted: SavedState, shown: SavedState = {}): void {
  for (const source of keysOf(shown, wanted).filter((id) => map.getSource(id))) {
    for (const layer of keysOf(shown[source], wanted[source])) {
      const [from, to] = [shown[source]?.[layer], wanted[source]?.[layer]];
      for (const id of keysOf(from, to)) {
        const target = { source, sourceLayer: layer || undefined, id };
        changeState(map, target, from?.[id] ?? {}, to?.[id] ?? {});
      }
    }
  }
}

/** Ids and values may come from cells, so only their number is told. */
export function stateChanges(before: Style, after: Style): Fact[] {
  if (equal(before.metadata?.[STATE_KEY], after.metadata?.[STATE_KEY])) return [];
  const [was, is] = [savedStateOf(before), savedStateOf(after)];
  return keysOf(was, is).flatMap((source) => {
    const { length } = keysOf(was[source], is[source]).flatMap((layer) => {
      const [from, to] = [was[source]?.[layer], is[source]?.[layer]];
      return keysOf(from, to).filter((id) => !equal(from?.[id], to?.[id]));
    });
    const features = length === 1 ? "1 feature" : `${length} features`;
    return length > 0 ? fact("state-changed", { source, features }) : [];
  });
}
