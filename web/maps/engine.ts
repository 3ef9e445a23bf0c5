/** Puts the features of a map together. */

import * as maplibregl from "maplibre-gl";
import { adapt } from "../library/runtime/adapter.ts";
import { maplibre } from "./adapter/index.ts";
import { BASEMAP_FIELDS, isBuiltIn } from "./basemap/built-in.ts";
import { createBasemap } from "./basemap/object.ts";
import { createDatasets } from "./datasets/index.ts";
import { presentDrawings } from "./drawing/presentation.ts";
import { exportActions } from "./export/actions.ts";
import { withOverlay } from "./overlay/adapter.ts";
import type { MapParts } from "./parts.ts";
import { withProjections } from "./projections/geo-project.ts";
import { loadAsset, pathOf, route } from "./tiles/protocol.ts";
import { retryTiles } from "./tiles/retry.ts";

/** `expose` is for run code, and `actions` for the app's controls. */
export function createEngine(map: maplibregl.Map, notify: MapParts["notify"]) {
  const data = createDatasets(map, { loadAsset, present: (drawn) => drawings.present(drawn) });
  route("dataset", data.tiles);
  const plain = maplibre(map, {
    describeSource: (source) =>
      isBuiltIn(source) ? { layers: BASEMAP_FIELDS } : data.describeSource(source),
  });
  const { adapted, geo } = withProjections(plain, data);
  route("warning", async ({ url }) => {
    adapted.warn(decodeURIComponent(pathOf(url)));
    return { data: "" };
  });
  map.on("moveend", () => notify("moved"));
  map.on("error", () => notify("troubled"));
  retryTiles(map, () => notify("troubled"));

  const parts = { adapted, data, notify };
  const { basemap, actions } = createBasemap(parts);
  Object.assign(geo.object, { audit: actions.audit });
  const overlay = withOverlay(parts);
  const drawings: ReturnType<typeof presentDrawings> = presentDrawings(parts, overlay);
  const { map: overlaid, ...others } = overlay.expose;
  return {
    ...parts,
    objects: overlay.objects,
    // Restored in this order: a style's sources need their datasets and tile files.
    expose: {
      datasets: data.datasets,
      geo,
      basemap,
      map: overlaid,
      maplibregl: adapt(maplibregl, { docs: "The MapLibre library.", stateless: true }),
      ...others,
    },
    actions: {
      settle: async () => adapted.adapter.settle?.(),
      thinning: data.thinning,
      ...drawings.actions,
      ...actions,
      ...overlay.actions,
      ...exportActions(parts, overlay),
    },
  };
}

export type Engine = ReturnType<typeof createEngine>;
