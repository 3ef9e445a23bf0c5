/** What the stage does only in a notebook. */

import type { Engine } from "tabwire/maps";
import { pythonView } from "./python-view.ts";

export function notebookStage(engine: Engine) {
  const { adapted: map, matchWidth } = pythonView(engine.expose.map);
  let selectNothing = (): void => {};
  const actions = {
    /** `width` is that of Python's map. */
    async joinNotebook(width: number): Promise<void> {
      matchWidth(width);
      // Or scrolling past the map would change the view that Python saves.
      engine.adapted.object.cooperativeGestures.enable();
      selectNothing = (await import("./row-selection.ts")).selectRows(engine);
    },
    selectNothing: () => selectNothing(),
  };
  return { map, actions };
}
