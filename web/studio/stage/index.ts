/** The sandboxed half of the studio: the map and the datasets, and the scope that code runs in. */

import { mapValues } from "es-toolkit";
import * as maplibregl from "maplibre-gl";
import { type Adapted, adapt, type Shell, stage } from "tabwire";
import { createDatasets } from "tabwire/datasets";
import { maplibre } from "tabwire/maplibre";
import { BASEMAP_FIELDS, builtInStyle, isBuiltIn } from "../basemap/looks.ts";
import { membersOf } from "../console/members.ts";
import { drawStage } from "../draw/stage.ts";
import { editorStage } from "../editor/stage/index.ts";
import { exportActions } from "../export/stage/index.ts";
import { finishStage } from "../finish/stage/index.ts";
import { projectionStage } from "../projection/stage/index.ts";
import { recipeActions } from "../recipes/stage.ts";
import { dataActions } from "./data-actions.ts";
import { createMainMap } from "./map.ts";
import { addNote } from "./note.ts";
import { relayInput } from "./relay.ts";
import { loadAsset, pathOf, route } from "./routes.ts";
import { retryTiles } from "./tile-retry.ts";
import "./stage.css";

/** Every edit in the studio goes through the session, so its history holds whole states. */
function exclusively(expose: Record<string, unknown>): Record<string, Adapted> {
  return mapValues(expose as Record<string, Adapted>, ({ object, adapter }) =>
    adapt(object, { ...adapter, exclusive: true }),
  );
}

async function setUp(shell: Shell) {
  const map = await createMainMap();
  const data = createDatasets(map, { loadAsset, present: (drawn) => draw.present(drawn) });
  route("dataset", data.tiles);
  const { datasets, files, describeSource } = data;
  const plain = maplibre(map, {
    describeSource: (source) =>
      isBuiltIn(source) ? { layers: BASEMAP_FIELDS } : describeSource(source),
  });
  const { adapted, geo } = projectionStage(plain, data);
  route("warning", async ({ url }) => {
    adapted.warn(decodeURIComponent(pathOf(url)));
    return { data: "" };
  });
  adapted.open(builtInStyle());
  map.on("moveend", () => shell.notify("moved"));
  map.on("error", () => shell.notify("troubled"));
  retryTiles(map, () => shell.notify("troubled"));
  relayInput(shell);

  const parts = { adapted, data, shell };
  const [editor, finish] = [editorStage(parts), finishStage(parts)];
  const draw: ReturnType<typeof drawStage> = drawStage(parts, finish);
  const forData = dataActions(files, shell);
  const scope = { map, maplibregl, datasets: datasets.object, geo: geo.object, ...finish.objects };
  return {
    // Restored in this order: a style's sources need their datasets and tile files.
    expose: exclusively({
      datasets,
      geo,
      ...editor.expose,
      map: adapted,
      maplibregl: adapt(maplibregl, { docs: "The MapLibre library.", stateless: true }),
      ...finish.expose,
    }),
    actions: {
      settle: async () => adapted.adapter.settle?.(),
      ...forData,
      thinning: data.thinning,
      showNote: addNote(map),
      async correctDataset(...given: Parameters<typeof forData.correctDataset>) {
        const corrected = await forData.correctDataset(...given);
        await draw.redraw(corrected.id);
        return corrected;
      },
      ...draw.actions,
      ...editor.actions,
      ...finish.actions,
      ...exportActions(parts, finish),
      ...recipeActions(parts),
      members: (path: string[]) => membersOf(scope, path),
    },
  };
}

/** What the shell can call. */
export type Actions = Awaited<ReturnType<typeof setUp>>["actions"];

stage(setUp);
