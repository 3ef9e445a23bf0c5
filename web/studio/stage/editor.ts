/** The editor's half in the stage. */

import { adapt } from "tabwire";
import { assertStyle, type Style } from "tabwire/maplibre";
import type { Engine } from "tabwire/maps";
import type { Change } from "../style-editor/changes.ts";
import { keepsData } from "../style-editor/validation.ts";
import { Preview } from "./preview.ts";
import { MapSelection } from "./selection.ts";

export function editorStage(engine: Engine) {
  const { adapted } = engine;
  const selection = new MapSelection(engine);
  const preview = new Preview(adapted.object);
  const { object, adapter } = engine.expose.basemap;
  const basemap = adapt(object, {
    ...adapter,
    context: () => selection.context(),
    // This comes before the map's snapshot, so none ever holds a preview. And as the run that
    // commits a drag starts with it, no frame is drawn between the old value and the new.
    snapshot() {
      preview.end();
      return adapter.snapshot?.();
    },
  });
  const actions = {
    replaceStyle(style: unknown): void {
      assertStyle(style);
      const present = adapted.object.getStyle().sources as Style["sources"];
      for (const [id, source] of Object.entries(style.sources))
        if (keepsData(source)) source.data = present[id]?.data;
      adapted.open(style);
    },
    selectLayers: (ids: string[]) => (selection.selected = ids),
    preview: (changes: Change[]) => preview.show(changes),
    endPreview: () => preview.end(),
  };
  return { basemap, actions };
}
