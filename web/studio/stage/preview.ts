/** Shows values while they are dragged, outside any transaction, and takes them back. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Change } from "../style-editor/changes.ts";

export class Preview {
  private readonly originals = new Map<string, Change>();

  constructor(private readonly map: MapLibre) {}

  show(changes: Change[]): void {
    for (const change of changes) {
      const { part, layer, name } = change;
      if (layer === undefined || !this.map.getLayer(layer)) continue;
      const key = `${part} ${name} ${layer}`;
      if (!this.originals.has(key)) {
        const value =
          part === "paint"
            ? this.map.getPaintProperty(layer, name as never)
            : this.map.getLayoutProperty(layer, name as never);
        this.originals.set(key, { ...change, value });
      }
      this.set(change);
    }
  }

  end(): void {
    for (const original of this.originals.values()) this.set(original);
    this.originals.clear();
  }

  private set({ part, layer = "", name, value }: Change): void {
    if (part === "paint") this.map.setPaintProperty(layer, name as never, value as never);
    else this.map.setLayoutProperty(layer, name as never, value as never);
  }
}
