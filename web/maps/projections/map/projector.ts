/** Keeps a map in the projection that its style asks for, in an app or in an exported page. */

import type { Map as MapLibre } from "maplibre-gl";
import { override } from "../../adapter/override.ts";
import type { Style } from "../../adapter/style.ts";
import { projectionNameOf } from "../../internals/projection.ts";
import type { Warp } from "../../tiles/warp.ts";
import type { Plane } from "../plane/plane.ts";
import { type PlaneSpec, planeSpecOf } from "../stored.ts";
import type * as Engine from "./enter.ts";

const projectors = new WeakMap<MapLibre, Projector>();

/**
 * The plane that a map is drawn in. None in Mercator and on the globe. Its `shape` cuts and bends
 * a geometry as the map does; for one place, `map.project` is enough.
 */
export const planeOf = (map: MapLibre): Plane | undefined => projectors.get(map)?.plane;

/** Brings the map into its style's plane at once, and not only at the end of the run. */
export const followStyle = (map: MapLibre, style: Style) => projectors.get(map)?.follow(style);

export class Projector {
  private engine: typeof Engine | undefined;
  private current: Engine.Prepared | undefined;
  private wishes = 0;

  constructor(
    private readonly map: MapLibre,
    private readonly host: Engine.Host,
  ) {
    projectors.set(map, this);
    this.steerCamera();
  }

  get plane(): Plane | undefined {
    return this.current?.plane;
  }

  /** How many features of a source have no place in the plane. `ofDataset` counts those of a dataset. */
  leftOut(id: string, ofDataset: (warp: Warp) => number): number {
    const source = this.map.getSource(id);
    if (!source || !this.current) return 0;
    return this.engine?.leftOut.get(source) ?? ofDataset(this.current.warp);
  }

  /** Throws if the projection cannot be drawn. The map is not touched. */
  async prepare(spec: PlaneSpec): Promise<Engine.Prepared> {
    this.engine ??= await import("./enter.ts");
    return this.engine.prepare(spec, this.host);
  }

  /** Whether that changed anything. If it throws, the map is in its style's own projection. */
  async follow(style: Style): Promise<boolean> {
    const [spec, wish] = [planeSpecOf(style), ++this.wishes];
    let prepared: Engine.Prepared | undefined;
    try {
      prepared = spec && (await this.prepare(spec));
    } catch (error) {
      if (wish === this.wishes) this.enter(undefined);
      throw error;
    }
    return wish === this.wishes && this.enter(prepared);
  }

  enter(prepared: Engine.Prepared | undefined): boolean {
    const { map, engine } = this;
    this.wishes++;
    // Setting a style can take MapLibre out of the plane behind its back.
    const isIn = !prepared || projectionNameOf(map) === engine?.nameOf(prepared);
    if (!engine || (prepared === this.current && isIn)) return false;
    this.current = prepared;
    engine.enter(map, prepared, this.host);
    return true;
  }

  private steerCamera(): void {
    const { map } = this;
    const native = {
      cameraForBounds: map.cameraForBounds.bind(map),
      fitBounds: map.fitBounds.bind(map),
      getBounds: map.getBounds.bind(map),
    };
    override(map, {
      cameraForBounds: (bounds, options) =>
        this.plane
          ? this.engine?.cameraFor(map, this.plane, bounds, options)
          : native.cameraForBounds(bounds, options),
      fitBounds: (bounds, options = {}, data) => {
        if (!this.plane) return native.fitBounds(bounds, options, data);
        const { padding: _, offset: __, linear, ...motion } = options;
        const camera = map.cameraForBounds(bounds, options);
        return camera ? map[linear ? "easeTo" : "flyTo"]({ ...motion, ...camera }, data) : map;
      },
      getBounds: () =>
        (this.plane && this.engine?.boundsInView(map, this.plane)) ?? native.getBounds(),
    });
  }
}
