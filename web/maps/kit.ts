/** The one call that gives a map all that the studio's has. */

import { mapValues } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import * as v from "valibot";
import { adapt } from "../library/runtime/adapter.ts";
import { bridgeHome } from "../library/runtime/bridge-home.ts";
import { checkOptions, type Options, rule } from "../library/runtime/options.ts";
import { assertRecent } from "./adapter/index.ts";
import { setAssetsHome } from "./assets.ts";
import { builtInStyle } from "./basemap/built-in.ts";
import { createEngine, type Engine } from "./engine.ts";
import type { ExportFormat, FileOptions } from "./export/whole-file.ts";
import { checkInternals, hasStyle, transformRequestOf } from "./internals/start-up.ts";
import { applyHandEdit } from "./overlay/hand-edits.ts";
import type { MapParts } from "./parts.ts";
import { setStyle } from "./style/live.ts";
import { requests } from "./tiles/protocol.ts";

const RULES = {
  /** Where `Bridge` is mounted, as for `connect`. The map's files are under it, in `assets/`. */
  url: rule("the bridge's address", v.union([v.string(), v.instance(URL)])),
  /** @experimental Hears what happens outside any run. Hand edits are then the app's to apply. */
  onEvent: rule<MapParts["notify"]>(
    "a function",
    v.custom((it) => typeof it === "function"),
  ),
};

export interface MapKitOptions extends Options<typeof RULES> {}

/** The objects for `expose`. The two other members are not enumerable, so code never gets them. */
export type MapKit = Engine["expose"] & {
  /** The map as it shows now, with its legend and annotations, as a file. */
  export(format: ExportFormat, options?: FileOptions): Promise<File>;
  /** @experimental What the studio's panels are built on. */
  engine: Engine;
};

let current: { map: MapLibre; kit: MapKit } | undefined;

/** What a map needs that stands in the app's own page, beside the chat. */
function shareWithApp({ adapted, data, expose }: Engine): void {
  adapted.keepAppsState();
  expose.show.adapter.prepare = async (code) => {
    if (!/\bshow\(/.test(code)) return;
    const { TableOrChart } = await import("./exhibit/index.ts");
    TableOrChart.wholeCsv = async (...asked) => data.files.wholeCsv(...asked);
  };
}

/**
 * Gives a map datasets, drawing, projections, a legend, tooltips, annotations, charts and exports.
 * The map keeps its style, and one that has none gets the built-in basemap.
 *
 * @example
 * const kit = mapKit(map);
 * connect({ expose: kit });
 * const pdf = await kit.export("pdf");
 */
export function mapKit(map: MapLibre, options: MapKitOptions = {}): MapKit {
  assertRecent(map, "mapKit");
  const { url = bridgeHome(), onEvent } = checkOptions("mapKit()", RULES, options);
  if (current?.map === map) return current.kit;
  // A style names a dataset by its id alone, and MapLibre has one table of protocols for all maps.
  if (current) throw new Error("A page can have one mapKit. Remove the other map first.");
  requests.transform = transformRequestOf(map);
  map.once("idle", () => checkInternals(map));
  setAssetsHome(url);
  if (!hasStyle(map)) setStyle(map, builtInStyle());

  const engine: Engine = createEngine(
    map,
    onEvent ?? ((...edit) => applyHandEdit(engine, ...edit)),
  );
  if (!onEvent) shareWithApp(engine);
  const exportFile: MapKit["export"] = async (...asked) =>
    (await import("./export/whole-file.ts")).fileOf(engine, ...asked);
  const hidden = { export: { value: exportFile }, engine: { value: engine } };
  const scope = mapValues(engine.expose, (it) => adapt(it.object, { ...it.adapter, loads: true }));
  const kit = Object.defineProperties(scope, hidden) as MapKit;
  current = { map, kit };
  map.once("remove", () => {
    current = undefined;
  });
  return kit;
}
