/** The datasets without a browser: read on this thread, against a map that only keeps a style. */

import { readFileSync } from "node:fs";
import { VectorTile } from "@mapbox/vector-tile";
import { memoize, once } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { PbfReader } from "pbf";
import { vi } from "vitest";
import { messageOf } from "../../../web/library/runtime/errors.ts";
import { assemble } from "../../../web/maps/datasets/assemble.ts";
import type { Dataset } from "../../../web/tables/dataset.ts";
import { readAll } from "../../../web/tables/read/many-files.ts";
import type { Host } from "../../../web/tables/read/modules.ts";
import { readFile } from "../../../web/tables/read/one-file.ts";
import type { ReadOptions } from "../../../web/tables/read/options.ts";
import type { Reader } from "../../../web/tables/read/reader.ts";

const postcodes = once(async () => (await import("../../../web/build/places.mjs")).postcodes());

const boundaries = memoize(async (path: string) => {
  const { ATLASES } = await import("../../../web/build/boundaries.mjs");
  const [name, country] = path.split("/");
  const file = country ? (await postcodes())[country] : await ATLASES[name]();
  return new TextEncoder().encode(JSON.stringify(file)).buffer;
});

const systems = once(async () => {
  const { coordinateSystems } = await import("../../../web/build/coordinate-systems.mjs");
  return coordinateSystems(1);
});

export const host: Host = {
  load: (name) => import(/* @vite-ignore */ `../../../web/tables/read/formats/${name}.ts`),
  async loadAsset(path) {
    if (path.startsWith("proj/")) return (await systems()).get(path);
    return boundaries(path.replace(/^boundaries\/|\.json$/g, ""));
  },
};

export function sample(name: string): string {
  return readFileSync(new URL(`../../../sample_data/${name}`, import.meta.url), "utf8");
}

export function datasetsBench() {
  const sources: Record<string, unknown> = {};
  const layers = new Map<string, { source: string }>();
  const state: Record<string, unknown> = { least: 998 };
  let metadata: unknown;
  const map = {
    style: {},
    on: vi.fn(),
    refreshTiles: vi.fn(),
    getZoom: () => 2,
    getGlobalState: () => state,
    setGlobalStateProperty: (name: string, value: unknown) =>
      Object.assign(state, { [name]: value }),
    getStyle: () =>
      structuredClone({ sources, layers: [...layers.values()], ...(metadata && { metadata }) }),
    setStyle(given: {
      sources: object;
      layers: { id: string; source: string }[];
      metadata?: object;
    }) {
      const style = structuredClone(given);
      metadata = style.metadata;
      for (const id of Object.keys(sources)) delete sources[id];
      Object.assign(sources, style.sources);
      layers.clear();
      for (const layer of style.layers) layers.set(layer.id, layer);
    },
    fitBounds: vi.fn(),
    getSource: (id: string) => sources[id],
    getLayersOrder: () => [...layers.keys()],
    getLayer: (id: string) => ({ ...layers.get(id), serialize: () => layers.get(id) }),
    setPaintProperty(id: string, name: string, value: unknown) {
      const layer = Object(layers.get(id));
      layer.paint = { ...layer.paint, [name]: value };
    },
    setFilter: (id: string, filter: unknown) => Object.assign(layers.get(id) ?? {}, { filter }),
    removeLayer: (id: string) => layers.delete(id),
    removeSource: (id: string) => delete sources[id],
  };
  const read = vi.fn<Reader["one"]>((...request) => readFile(host, ...request));
  const all: Reader["all"] = (files, options) => readAll(host, files, options, () => {});
  const parts = assemble(map as unknown as MapLibre, host, { one: read, all });
  const problems: string[] = [];
  const startRun = () =>
    parts.datasets.adapter.watch?.({
      problem: (message) => problems.push(messageOf(message)),
      fail: vi.fn(),
      effect: vi.fn(),
    });
  startRun();

  return {
    ...{ map, sources, layers, read, problems, startRun },
    parts,
    files: parts.files,
    describeSource: parts.describeSource,
    datasets: parts.datasets.object,
    geo: parts.geo.object,
    adapter: parts.datasets.adapter as Required<typeof parts.datasets.adapter>,
    geoAdapter: parts.geo.adapter,

    async open(content: BlobPart, options: ReadOptions = {}, name = "table.csv") {
      const info = await parts.files.open(new Blob([content]), name, options);
      return { info, ds: parts.datasets.object.get(info.id), notes: info.notes.join("\n") };
    },

    /** Opens files, by their names or paths, as the studio does. */
    async openAll(files: Record<string, BlobPart>, options: ReadOptions = {}) {
      const blobs = Object.entries(files).map(([name, part]) => ({ name, blob: new Blob([part]) }));
      const { opened, skipped } = await parts.files.openAll(blobs, options);
      const tables = opened.map((info) => ({ info, ds: parts.datasets.object.get(info.id) }));
      return { tables, skipped: skipped.map(messageOf), ids: opened.map(({ id }) => id) };
    },

    draw(ds: Dataset, layer: object = {}) {
      const id = `layer-${layers.size}`;
      sources[ds.id] = ds.source();
      layers.set(id, { id, type: "circle", source: ds.id, ...layer } as { source: string });
    },

    async tile(id: string, z: number, x: number, y: number) {
      const url = `tabwire://dataset/${encodeURIComponent(id)}/${z}/${x}/${y}`;
      const response = await parts.tiles({ url }, new AbortController());
      const layer = new VectorTile(new PbfReader(response?.data as ArrayBuffer)).layers.data;
      return layer
        ? Array.from({ length: layer.length }, (_, at) => layer.feature(at).toGeoJSON(x, y, z))
        : [];
    },
  };
}

export function open(content: BlobPart, options?: ReadOptions) {
  return datasetsBench().open(content, options);
}

export function openAll(files: Record<string, BlobPart>, options?: ReadOptions) {
  return datasetsBench().openAll(files, options);
}
