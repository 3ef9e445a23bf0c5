/** Keeps what the person drags or closes on a map, in an app that does not make steps of that. */

import type { Engine } from "../engine.ts";
import type { Move } from "./dragging.ts";

export function applyHandEdit({ expose, objects }: Engine, name: string, detail?: unknown): void {
  const { annotations, legend } = objects;
  if (name === "placed") {
    const { ids, field, to } = detail as Move;
    if (ids.length === 0) legend.set({ place: to });
    for (const id of ids) annotations.set(id, { [field]: to });
  } else if (name === "closed") {
    const { id, type } = annotations.list().find((one) => one.id === detail) ?? {};
    if (id && type === "popup") annotations.remove(id);
    else if (id) annotations.set(id, { open: undefined });
  } else return;
  // The overlay follows the snapshots.
  void expose.map.adapter.snapshot?.();
}
