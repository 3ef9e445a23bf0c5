/** Reads one layer of a drawn map: its tiles, their features, and what the style makes of each. */

import {
  type Color,
  featureFilter,
  normalizePropertyExpression,
} from "@maplibre/maplibre-gl-style-spec";
import type { VectorTileFeatureLike } from "@maplibre/vt-pbf";
import { memoize } from "es-toolkit";
import type { Map as MapLibre, OverscaledTileID, Tile } from "maplibre-gl";
import { propertiesOf } from "../../../adapter/properties.ts";
import type { Layer } from "../../../adapter/style.ts";
import { tilesOf } from "../../../internals/frame.ts";
import { faded, type Matrix, type Point, type Rgba } from "../scene.ts";
import { EXTENT, TileView } from "./tile-view.ts";

export interface Feature {
  id: number | string | undefined;
  type: 0 | 1 | 2 | 3;
  properties: Record<string, unknown>;
  geometry: { x: number; y: number }[][];
}

export interface LayerTile {
  tile: Tile;
  id: OverscaledTileID;
  view: TileView;
  length: number;
  feature(index: number): Feature;
}

function featureOf({
  feature: given,
  id,
}: {
  feature: VectorTileFeatureLike;
  id: Feature["id"];
}): Feature {
  const { type, properties, extent } = given;
  let geometry: Feature["geometry"] | undefined;
  const scaled = ({ x, y }: { x: number; y: number }) => ({
    x: (x * EXTENT) / extent,
    y: (y * EXTENT) / extent,
  });
  return {
    ...{ id, type, properties },
    get geometry() {
      geometry ??= given.loadGeometry().map((path) => path.map(scaled));
      return geometry;
    },
  };
}

export const pathsOf = ({ geometry }: Feature): Point[][] =>
  geometry.map((path) => path.map(({ x, y }) => [x, y]));

export class DrawnLayer {
  constructor(
    readonly map: MapLibre,
    readonly spec: Layer,
  ) {}

  private readonly expression = memoize((name: string) => {
    const { spec, map } = this;
    const part = name in propertiesOf(spec.type, "paint") ? "paint" : "layout";
    const property = propertiesOf(spec.type, part)[name];
    const value = spec[part]?.[name] ?? Object(property).default;
    if (value === undefined || !property) return undefined;
    return normalizePropertyExpression(value, name, property, map.getGlobalState());
  });

  /** Of a paint or layout property. */
  value<Value = number>(name: string, feature?: Feature, zoom = this.map.getZoom()): Value {
    const expression = this.expression(name);
    const { source = "", "source-layer": sourceLayer } = this.spec;
    const hasState = Object(expression).isStateDependent && feature?.id !== undefined;
    const state = hasState ? this.map.getFeatureState({ source, sourceLayer, id: feature.id }) : {};
    return expression?.evaluate({ zoom }, feature as never, state);
  }

  /** `<prefix>-color`, at `<prefix>-opacity`. */
  color(prefix: string, feature?: Feature, opacity = `${prefix}-opacity`): Rgba {
    const color = this.value<Color | undefined>(`${prefix}-color`, feature);
    return faded(color?.rgb ?? [0, 0, 0, 0], this.value(opacity, feature));
  }

  /** `<prefix>-translate`, on the page. */
  shift(prefix: string): Matrix | undefined {
    const [x = 0, y = 0] = this.value<Point | undefined>(`${prefix}-translate`) ?? [];
    if (!x && !y) return undefined;
    const turns = this.value<string>(`${prefix}-translate-anchor`) === "map";
    const { e, f } = new DOMMatrix().rotate(turns ? -this.map.getBearing() : 0).translate(x, y);
    return [1, 0, 0, 1, e, f];
  }

  tiles(): LayerTile[] {
    const { map, spec } = this;
    return tilesOf(map, spec).map(({ tile, id, length, featureAt }) => {
      return {
        tile,
        id,
        length,
        view: new TileView(map, id),
        feature: (at) => featureOf(featureAt(at)),
      };
    });
  }

  /** Those that pass the filter, in the order in which they are drawn. */
  features({ id, length, feature }: LayerTile): Feature[] {
    const { filter } = featureFilter(
      this.spec.filter as never,
      "filter",
      this.map.getGlobalState(),
    );
    const kept = Array.from({ length }, (_, at) => feature(at)).filter((one) =>
      filter({ zoom: id.overscaledZ }, one as never, id.canonical),
    );
    return this.spec.layout?.[`${this.spec.type}-sort-key`] === undefined
      ? kept
      : kept.sort((one, other) => this.sortKey(one) - this.sortKey(other));
  }

  sortKey(feature: Feature): number {
    return this.value(`${this.spec.type}-sort-key`, feature) ?? 0;
  }
}
