/** All of a map that a run can change and that can be put back. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Asset } from "../../library/runtime/adapter.ts";
import { equal, keysOf } from "../../library/runtime/compare.ts";
import type { StyleDocument } from "./document.ts";
import { Images, type KeptImages } from "./images.ts";
import { Inline } from "./inline-data.ts";
import type { Style } from "./style.ts";

const HANDLERS = [
  "boxZoom",
  "doubleClickZoom",
  "dragPan",
  "dragRotate",
  "keyboard",
  "scrollZoom",
  "touchPitch",
  "touchZoomRotate",
] as const;

export interface Camera {
  center: [number, number];
  zoom: number;
  bearing: number;
  pitch: number;
  roll: number;
  padding: { top: number; right: number; bottom: number; left: number };
}

/** What outlives a change of style. */
interface Behaviour {
  minZoom: number;
  maxZoom: number;
  minPitch: number;
  maxPitch: number;
  maxBounds: [[number, number], [number, number]] | null;
  worldCopies: boolean;
  disabled: string[];
  globalState: Record<string, unknown>;
}

/** Projects store this, so a change to its shape needs a new `format` and a migration. */
export interface MapSnapshot {
  format: 1;
  /** Inline GeoJSON is not in here but in `data`. */
  style: Style;
  /** By source id: the data, or its address. */
  data: Record<string, Asset | string>;
  images: KeptImages;
  camera: Camera;
  behaviour: Behaviour;
}

/** Rounded, since MapLibre's own arithmetic drifts in the last digits. */
function cameraOf(map: MapLibre): Camera {
  const round = (value: number): number => Math.round(value * 1e7) / 1e7 + 0;
  const { lng, lat } = map.getCenter();
  const { top = 0, right = 0, bottom = 0, left = 0 } = map.getPadding();
  return {
    center: [round(lng), round(lat)],
    zoom: round(map.getZoom()),
    bearing: round(map.getBearing()),
    pitch: round(map.getPitch()),
    roll: round(map.getRoll()),
    padding: { top, right, bottom, left },
  };
}

function behaviourOf(map: MapLibre): Behaviour {
  const state = Object.entries(map.getGlobalState()).filter(([, value]) => value !== null);
  return {
    minZoom: map.getMinZoom(),
    maxZoom: map.getMaxZoom(),
    minPitch: map.getMinPitch(),
    maxPitch: map.getMaxPitch(),
    maxBounds: map.getMaxBounds()?.toArray() ?? null,
    worldCopies: map.getRenderWorldCopies(),
    disabled: HANDLERS.filter((name) => !map[name].isEnabled()),
    globalState: state.length > 0 ? JSON.parse(JSON.stringify(Object.fromEntries(state))) : {},
  };
}

function restoreBehaviour(map: MapLibre, wanted: Behaviour): void {
  const now = behaviourOf(map);
  if (equal(now, wanted)) return;
  // A minimum above the present maximum is refused, so each range is opened first.
  map.setMinZoom(null).setMaxZoom(wanted.maxZoom).setMinZoom(wanted.minZoom);
  map.setMinPitch(null).setMaxPitch(wanted.maxPitch).setMinPitch(wanted.minPitch);
  map.setMaxBounds(wanted.maxBounds).setRenderWorldCopies(wanted.worldCopies);
  for (const name of HANDLERS) map[name][wanted.disabled.includes(name) ? "disable" : "enable"]();
  for (const key of keysOf(now.globalState, wanted.globalState)) {
    map.setGlobalStateProperty(key, wanted.globalState[key] ?? null);
  }
}

export class Snapshots {
  private readonly images: Images;
  private last: MapSnapshot | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
  ) {
    this.images = new Images(map);
  }

  take(): MapSnapshot {
    const { map, document } = this;
    const style = document.outline();
    const data: MapSnapshot["data"] = {};
    for (const id of Object.keys(style.sources)) {
      const given = document.inline.of(id);
      if (given !== undefined) data[id] = given instanceof Inline ? given.freeze().asset : given;
    }
    const [camera, behaviour] = [cameraOf(map), behaviourOf(map)];
    const now: MapSnapshot = { format: 1, style, data, images: this.images.all, camera, behaviour };
    if (!this.last || !equal(this.last, now)) this.last = now;
    return this.last;
  }

  async restore(wanted: MapSnapshot, leaving?: MapSnapshot): Promise<void> {
    const { map, document } = this;
    map.stop();
    const present = this.take();
    if (present === wanted) return;
    const sources = { ...wanted.style.sources };
    for (const [id, kept] of Object.entries(wanted.data)) {
      const stored = () => (typeof kept === "string" ? kept : Inline.from(kept));
      const data = equal(kept, present.data[id]) ? document.inline.of(id) : await stored();
      sources[id] = { type: "geojson", ...sources[id], data };
    }
    await this.images.restore(wanted.images);
    document.open({ ...wanted.style, sources });
    restoreBehaviour(map, wanted.behaviour);
    // Undoing a change of colour should not take the person back to where they were looking then.
    if (!leaving || !equal(leaving.camera, wanted.camera)) map.jumpTo(wanted.camera);
  }
}
