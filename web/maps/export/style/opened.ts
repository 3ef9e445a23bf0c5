/** Finds the layers on inline data that came in a person's own style file. No I/O. */

import type { State } from "../../../library/runtime/scope.ts";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import type { Layer } from "../../adapter/style.ts";
import { isBuiltIn } from "../../basemap/built-in.ts";

type Step = { code?: string; before: State; after: State };

/** Opening a style is a step without code, in which the data is seen for the first time. */
export function openedLayers(steps: readonly Step[], now: State | undefined): Layer[] {
  const seen = new Set<string>();
  const brought = (state: State | undefined): Layer[] => {
    const { style, data = {} } = Object(state?.map) as Partial<MapSnapshot>;
    const keys = Object.entries(data).map(([id, one]) => [id, Object(one).asset ?? one] as const);
    const fresh = keys.flatMap(([id, key]) => (seen.has(key) ? [] : id));
    for (const [, key] of keys) seen.add(key);
    return style?.layers.filter(({ source = "" }) => fresh.includes(source)) ?? [];
  };
  // Where the history does not reach back, a style with a basemap of its own was opened.
  const start = steps[0]?.before ?? now;
  const first = brought(start);
  const isOwn = !Object.values((start?.map as MapSnapshot)?.style.sources ?? {}).some(isBuiltIn);
  const later = steps.flatMap(({ code, before, after }) => {
    brought(before);
    const layers = brought(after);
    return code === undefined ? layers : [];
  });
  return [...(isOwn ? first : []), ...later];
}
