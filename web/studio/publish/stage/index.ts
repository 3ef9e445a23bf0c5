import type { StageParts } from "../../stage/parts.ts";

export interface ExportedFile {
  path: string;
  blob: Blob;
}

export function publishStage({ adapted }: StageParts) {
  const map = adapted.object;
  const actions = {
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
  return { expose: {}, actions };
}
