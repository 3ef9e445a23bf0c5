/** What the shell asks of the map, beyond what code can do. */

import type { AdaptedMap } from "../../maplibre/index.ts";

export interface ExportedFile {
  path: string;
  blob: Blob;
}

export function mapActions(adapted: AdaptedMap) {
  const map = adapted.object;
  return {
    troubles: () => adapted.troubles(),

    settle: async (): Promise<void> => adapted.adapter.settle?.(),

    async exportPng(): Promise<Blob> {
      await adapted.adapter.settle?.();
      map.redraw();
      const blob = await new Promise<Blob | null>((resolve) => map.getCanvas().toBlob(resolve));
      if (!blob) throw new Error("The map has no size, so there is no picture of it.");
      return blob;
    },

    exportStyle(name: string): ExportedFile[] {
      return [{ path: name, blob: new Blob([JSON.stringify(map.getStyle(), null, 2)]) }];
    },
  };
}
