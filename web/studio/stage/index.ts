/** The sandboxed half of the studio: the map and the datasets, and the scope that code runs in. */

import { mapValues } from "es-toolkit";
import { type Adapted, adapt, type Shell, stage } from "tabwire";
import type { Services } from "tabwire/datasets";
import { createMainMap, mapKit } from "tabwire/maps";
import { builtInStyle } from "tabwire/maps/style";
import { recipeActions } from "../panels/recipes/stage.ts";
import { membersOf } from "./completions.ts";
import { dataActions } from "./data-actions.ts";
import { editorStage } from "./editor.ts";
import { addNote } from "./note.ts";
import { notebookStage } from "./notebook/index.ts";
import { relayInput } from "./relay.ts";

async function setUp(shell: Shell) {
  const map = await createMainMap(document.getElementById("map") as HTMLElement);
  const { engine } = mapKit(map, { url: ".", onEvent: shell.notify });
  engine.adapted.open(builtInStyle());
  engine.data.use({
    download: (address) => shell.request("download", address) as ReturnType<Services["download"]>,
    geocode: (request) => shell.request("geocode", request) as ReturnType<Services["geocode"]>,
  });
  engine.actions.useHouseStyle({});
  relayInput(shell);
  const editor = editorStage(engine);
  const notebook = notebookStage(engine);
  const expose: Record<string, Adapted> = {
    ...engine.expose,
    basemap: editor.basemap,
    map: notebook.map,
  };
  const scope = mapValues(expose, ({ object }) => object);
  return {
    // Every edit in the studio goes through the session, so its history holds whole states.
    expose: mapValues(expose, (it) => adapt(it.object, { ...it.adapter, exclusive: true })),
    checksRuns: false,
    actions: {
      ...engine.actions,
      ...dataActions(engine),
      ...editor.actions,
      ...notebook.actions,
      ...recipeActions(engine),
      showNote: addNote(map),
      members: (path: string[]) => membersOf(scope, path),
    },
  };
}

/** What the shell can call. */
export type Actions = Awaited<ReturnType<typeof setUp>>["actions"];

stage(setUp);
