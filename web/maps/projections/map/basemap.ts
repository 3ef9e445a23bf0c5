/** Cuts the built-in basemap's tiles in a plane, from the GeoJSON that its own were cut from. */

import { GeoJSONVT } from "@maplibre/geojson-vt";
import { fromGeojsonVt } from "@maplibre/vt-pbf";
import type { Feature, FeatureCollection, Geometry } from "geojson";
import { BASEMAP_FIELDS } from "../../basemap/built-in.ts";
import contents from "../../basemap/contents.json";
import { recent } from "../../cache.ts";
import { featuresIn } from "../../geojson.ts";
import type { Warp } from "../../tiles/warp.ts";
import { boxShape, type Plane, WORLD } from "../plane/plane.ts";
import { ofTheUsa } from "./usa-basemap.ts";

export type LoadAsset = (path: string) => Promise<ArrayBuffer>;

const OPTIONS = { maxZoom: contents.maxzoom, extent: 8192, tolerance: 4, buffer: 128 };
/** The lowest `rank` of a city. Until that zoom the largest file is not needed. */
const CITIES_FROM = 3;

const files = recent<Promise<Feature[]>>();

const basemapLayer = (name: string, load: LoadAsset): Promise<Feature[]> =>
  files(name, async () => {
    const data = await new Response(await load(`basemap/${name}.geojson`)).json();
    return featuresIn(data).filter(({ geometry }) => geometry);
  });

function edgeOf(sea: Geometry | null): Geometry | null {
  return sea?.type === "MultiPolygon"
    ? { type: "MultiLineString", coordinates: sea.coordinates.flat() }
    : null;
}

export function basemapTiles(plane: Plane, warp: Warp, load: LoadAsset) {
  const indexes = recent<Promise<GeoJSONVT>>();

  async function createIndex(name: string): Promise<GeoJSONVT> {
    const layer = (one: string) => basemapLayer(one, load);
    const given = await (plane.kind === "usa" ? ofTheUsa(name, layer) : layer(name));
    const features = given.flatMap((feature) => {
      const geometry =
        name === "outline" ? edgeOf(warp.shape(boxShape(WORLD))) : warp.shape(feature.geometry);
      return geometry ? { ...feature, geometry } : [];
    });
    const all: FeatureCollection = { type: "FeatureCollection", features };
    return new GeoJSONVT(all, { ...OPTIONS, wrap: false });
  }

  return async (z: number, x: number, y: number): Promise<ArrayBuffer> => {
    const names = Object.keys(BASEMAP_FIELDS).filter(
      (name) => name !== "cities" || z >= CITIES_FROM,
    );
    const layers = await Promise.all(
      names.map(async (name) => {
        const index = await indexes(name, () => createIndex(name));
        const all = index.getTile(z, x, y)?.features ?? [];
        const isAllDue = name !== "cities" || z === contents.maxzoom;
        return [
          name,
          { features: isAllDue ? all : all.filter(({ tags }) => tags?.rank <= z) },
        ] as const;
      }),
    );
    const tile = Object.fromEntries(layers.filter(([, { features }]) => features.length > 0));
    return fromGeojsonVt(tile as never, { version: 2, extent: OPTIONS.extent }).slice().buffer;
  };
}
