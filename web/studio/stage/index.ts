/** The sandboxed half of the studio: the map and the datasets, and the scope that code runs in. */

import * as maplibregl from "maplibre-gl";
import { createDatasets } from "../../datasets/index.ts";
import { maplibre } from "../../maplibre/index.ts";
import { adapt, type Shell, stage } from "../../tabwire.ts";
import { BASEMAP_FIELDS, builtInStyle } from "../basemap/looks.ts";
import { editorStage } from "../editor/stage/index.ts";
import { publishStage } from "../publish/stage/index.ts";
import { dataActions } from "./data-actions.ts";
import { createMainMap } from "./map.ts";
import { loadAsset, pathOf, route } from "./protocol.ts";
import { relayInput } from "./relay.ts";
import "./stage.css";

async function setUp(shell: Shell) {
  const map = await createMainMap();
  const data = createDatasets({ map, addProtocol: route, loadAsset });
  const { datasets, geo, files, describeSource } = data;
  const adapted = maplibre(map, {
    describeSource: (source) =>
      source.tiles?.[0]?.startsWith("tabwire://basemap/")
        ? { layers: BASEMAP_FIELDS }
        : describeSource(source),
  });
  route("warning", async ({ url }) => {
    adapted.warn(decodeURIComponent(pathOf(url)));
    return { data: "" };
  });
  adapted.open(builtInStyle());
  map.on("moveend", () => shell.notify("moved"));
  map.on("error", () => shell.notify("troubled"));
  relayInput(shell);

  const parts = { adapted, data, shell };
  const [editor, publish] = [editorStage(parts), publishStage(parts)];
  return {
    // Restored in this order: a style's sources need their datasets and tile files.
    expose: {
      datasets,
      geo: adapt(geo.object, { ...geo.adapter, stateless: true }),
      ...editor.expose,
      map: adapted,
      maplibregl: adapt(maplibregl, { docs: "The MapLibre library.", stateless: true }),
      ...publish.expose,
    },
    actions: {
      settle: async () => adapted.adapter.settle?.(),
      ...dataActions(files, shell),
      ...editor.actions,
      ...publish.actions,
    },
  };
}

/** What the shell can call. */
export type Actions = Awaited<ReturnType<typeof setUp>>["actions"];

stage(setUp);
