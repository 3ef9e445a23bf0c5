import type { Geometry } from "geojson";
import type { AddProtocolAction, Map as MapLibre } from "maplibre-gl";
import { type Adapted, adapt } from "../../library/runtime/adapter.ts";
import { Catalog, type Snapshot } from "../../tables/catalog.ts";
import { createCollection } from "../../tables/collection.ts";
import { type GeometryKind, kindOf } from "../../tables/columns/geometry.ts";
import { cached, countLocated, geometryAt } from "../../tables/columns/table.ts";
import datasetsDocs from "../../tables/datasets.txt?raw";
import { createFiles, type Files } from "../../tables/files.ts";
import { type Bounds, extentOf } from "../../tables/geometry/bounds.ts";
import { Atlases } from "../../tables/join/atlas.ts";
import { Corrections } from "../../tables/lineage/corrections.ts";
import type { Reader } from "../../tables/read/reader.ts";
import type { Services } from "../../tables/remote/services.ts";
import { Engine } from "../../tables/sql/engine.ts";
import { changesBetween, contextOf } from "../../tables/summary.ts";
import { Workspace } from "../../tables/workspace.ts";
import type { Classes } from "../colors/classes.ts";
import { LiveClasses } from "../colors/live-classes.ts";
import type { Drawn } from "../drawing/draw.ts";
import { createDrawings, type Drawings } from "../drawing/drawings.ts";
import { specificationsIn } from "../drawing/stored.ts";
import { viewOf } from "../drawing/view.ts";
import { styleOf } from "../style/live.ts";
import { cutterOf } from "../tiles/cutter.ts";
import { WEIGHT } from "../tiles/demand.ts";
import { LAYER } from "../tiles/encode.ts";
import { thinningNote, thinningNow } from "../tiles/notes.ts";
import { type Thinning, TileServer } from "../tiles/server.ts";
import { datasetIdOf, sourceFor } from "../tiles/url.ts";
import { type Warp, warped } from "../tiles/warp.ts";
import { createGeo } from "./geo.ts";
import geoDocs from "./geo.txt?raw";

export interface DatasetsOptions {
  /** Fetches a built file for joins, SQL or coordinate systems, such as `boundaries/countries.json`. */
  loadAsset(path: string): Promise<ArrayBuffer>;
  /** @experimental Called once `geo.draw` has put its layers in the style. By default, it moves the view. */
  present?(drawn: Drawn): Promise<void>;
}

export interface DatasetsSnapshot extends Snapshot {
  classes?: readonly Classes[];
}

export interface Datasets {
  /** These two are for `expose`, before the map: its sources need their datasets when restored. */
  datasets: Adapted<ReturnType<typeof createCollection>>;
  geo: Adapted<object>;
  /** Answers the addresses that start with `tabwire://dataset/`. */
  tiles(...request: [...Parameters<AddProtocolAction>, Warp?]): ReturnType<AddProtocolAction>;
  /** @experimental What `geo.draw` would bring into view, and the geometries of up to `most` rows. Do not change them. */
  sample(id: string, most: number): { bounds: Bounds | undefined; shapes: Geometry[] };
  /** @experimental How many located rows of a dataset a warp does not draw. */
  leftOut(id: string, warp: Warp): number;
  /** @experimental The datasets that the map does not draw row for row at its zoom. */
  thinning(): Thinning[];
  files: Files;
  /** @experimental Has downloads and a geocoder's requests go through the app, which asks the person. */
  use(services: Services): void;
  /** @experimental For a form that makes the calls of `geo.draw`. */
  drawings: Drawings;
  /** What a source of the map, or its specification, holds if it draws a dataset. */
  describeSource(source: unknown): SourceDescription | undefined;
}

export interface SourceDescription {
  layers: Record<string, Record<string, "number" | "string" | "boolean">>;
  geometry: GeometryKind | null;
  bounds: Bounds | null;
  dataset: string;
}

const FIELD_TYPES = {
  number: "number",
  date: "number",
  text: "string",
  boolean: "boolean",
} as const;

export function assemble(map: MapLibre, options: DatasetsOptions, read: Reader): Datasets {
  const fit = async ({ view }: Drawn) =>
    void (view && map.fitBounds(view.bounds, { padding: 24, maxZoom: 16, animate: false }));
  const { loadAsset, present = fit } = options;
  const catalog = new Catalog(read, () => tiles.refresh());
  const workspace: Workspace = new Workspace(
    catalog,
    new Atlases(loadAsset),
    new Engine(loadAsset),
    (id, table) => {
      const note = thinningNote(id, table);
      if (note) workspace.problem(note);
      return sourceFor(id);
    },
  );
  workspace.reshape = async (table, step) =>
    (await import("../drawing/reshape.ts")).tableAfter(workspace, table, step as never);
  const corrections = new Corrections(workspace);
  const classes = new LiveClasses(map, catalog, corrections);
  const tiles: TileServer = new TileServer(map, catalog, (problem) => workspace.problem(problem));
  const { geo, prepare, drawn, catchUp, watch } = createGeo(
    workspace,
    map,
    classes,
    present,
    (id) => collection.get(id),
  );
  const files = createFiles(catalog, { read, loadAsset, onRemove: undraw, corrections });
  const collection = createCollection(workspace, files, { read, corrections });
  const context = cached((_: object) => contextOf(catalog.list()));
  let latest: DatasetsSnapshot | undefined;
  let countHeat: (() => void) | undefined;
  map.on("styledata", () => tiles.refresh());

  /** Each new try at a filter or a bin leaves the last one behind, and those are let go. */
  function dropUndrawn(): void {
    const style = workspace.justDrawn.size > 0 ? styleOf(map) : undefined;
    if (!style) return;
    const kept = new Set([
      ...workspace.justDrawn,
      ...Object.values(style.sources).map(datasetIdOf),
      ...Object.values(specificationsIn(style)).flatMap(({ computed }) =>
        Object.keys(computed?.versions ?? {}),
      ),
    ]);
    for (const { id, origin } of catalog.list()) {
      if (origin === "drawn" && !kept.has(id)) catalog.remove(id);
    }
  }

  function undraw(id: string): void {
    for (const [name, { dataset }] of Object.entries(specificationsIn(styleOf(map))))
      if (dataset === id) geo.erase(name);
    for (const layer of tiles.layersOf(id)) map.removeLayer(layer.id);
    for (const [name, source] of Object.entries(map.getStyle()?.sources ?? {})) {
      if (datasetIdOf(source) === id) map.removeSource(name);
    }
  }

  function drawingsNow(): string {
    const all = Object.entries(specificationsIn(styleOf(map))).flatMap(([id, { computed }]) =>
      computed?.shows ? `${JSON.stringify(id)} as ${computed.shows.chosen.kind}` : [],
    );
    return all.length > 0 ? `Drawn, and changed by calling geo.draw again: ${all.join(", ")}` : "";
  }

  function describeSource(source: unknown): SourceDescription | undefined {
    const entry = catalog.find(datasetIdOf(source) ?? "");
    if (!entry) return undefined;
    const { columns, places } = entry.table;
    const fields = Object.fromEntries(columns.map(({ name, type }) => [name, FIELD_TYPES[type]]));
    if (cutterOf(entry.table).mayThin) fields[WEIGHT] ??= "number";
    const layers = { [LAYER]: fields };
    return { layers, geometry: kindOf(places), bounds: extentOf(places), dataset: entry.id };
  }

  function sample(id: string, most: number) {
    const table = catalog.find(id)?.table;
    const { length = 0, places = null } = table ?? {};
    const count = Math.min(most, length);
    const rows = Array.from({ length: count }, (_, at) => Math.floor((at * length) / count));
    const shapes = rows.flatMap((row) => geometryAt(places, row) ?? []);
    return { bounds: table && viewOf(table)?.bounds, shapes };
  }

  return {
    datasets: adapt(collection, {
      docs: datasetsDocs,
      context: () => [context(catalog.snapshot()), ...tiles.thinning().map(thinningNow)].join("\n"),
      snapshot(): DatasetsSnapshot {
        const { datasets } = catalog.snapshot();
        if (latest?.datasets !== datasets || latest.classes !== classes.all)
          latest = { datasets, ...(classes.all && { classes: classes.all }) };
        return latest;
      },
      async restore(snapshot: DatasetsSnapshot) {
        await catalog.restore(snapshot);
        classes.all = snapshot.classes;
        latest = snapshot;
      },
      async settle() {
        await drawn();
        classes.adopt();
        const [remade, classed] = [new Map(), classes.all];
        await corrections.catchUp(remade);
        await catchUp();
        await classes.catchUp(remade);
        // Classes that were put on a drawing's layer by hand are among its edits.
        if (classed !== classes.all) await catchUp();
        dropUndrawn();
        countHeat?.();
      },
      watch(run) {
        const stop = workspace.watch(run);
        countHeat = tiles.watchHeat();
        return () => {
          countHeat = undefined;
          classes.offered.length = 0;
          stop();
        };
      },
      changes: changesBetween,
    }),
    geo: adapt(geo, { docs: geoDocs, context: drawingsNow, prepare, watch, stateless: true }),
    tiles: tiles.handle,
    thinning: () => tiles.thinning(),
    sample,
    leftOut(id, warp) {
      const table = catalog.find(id)?.table;
      return table ? countLocated(table) - countLocated(warped(table, warp)) : 0;
    },
    describeSource,
    drawings: createDrawings(workspace, map),
    files,
    use(services) {
      workspace.services = services;
    },
  };
}
