import { equal, isRecord, keysOf } from "../../library/runtime/compare.ts";
import type { Layer } from "./style.ts";

/**
 * Carries MapLibre's own changes over to the document. `kept` is what was given to it, `base` is
 * what it made of that, and `live` is what it holds now.
 */
export function merged<T>(base: unknown, kept: unknown, live: T): T {
  if (equal(base, live)) return kept as T;
  if (!isRecord(kept) || !isRecord(live)) return live;
  const from = isRecord(base) ? base : {};
  const entries = keysOf(kept, live).map((key) => [key, merged(from[key], kept[key], live[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** MapLibre drops a paint or layout once it is empty, but the document may have foreign keys in it. */
function mergedLayer(base: Layer | undefined, kept: Layer, live: Layer): Layer {
  const result = merged(base, kept, live);
  for (const group of ["paint", "layout"] as const) {
    if (result[group] || !kept[group]) continue;
    const rest = merged(base?.[group], kept[group], {});
    if (Object.keys(rest).length > 0) result[group] = rest;
  }
  return result;
}

/** As `merged`, by layer id. Layers that MapLibre never got stay above the one they followed. */
export function mergedLayers(
  base: Layer[],
  kept: Layer[],
  live: Layer[],
  withheld: Set<Layer>,
): Layer[] {
  const byId = (layers: Layer[]) => new Map(layers.map((layer) => [layer.id, layer]));
  const [bases, keeps] = [byId(base), byId(kept.filter((layer) => !withheld.has(layer)))];
  const result = live.map((layer) => {
    const own = keeps.get(layer.id);
    return own ? mergedLayer(bases.get(layer.id), own, layer) : layer;
  });
  let place = 0;
  for (const layer of withheld.size > 0 ? kept : []) {
    if (withheld.has(layer)) result.splice(place++, 0, layer);
    else place = result.findLastIndex(({ id }) => id === layer.id) + 1 || place;
  }
  return result;
}
