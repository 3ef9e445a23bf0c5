/** What an overlay is drawn from, and what its drawing gives back. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import type { Pair } from "../geojson.ts";
import type { Facts } from "../legend/column-facts.ts";
import type { Corner } from "./settings.ts";

/** Something that a hand can move, and which field of what says where it is. */
export interface Handle {
  /** The annotations that move together. None for the legend. */
  ids: string[];
  field: "place" | "at" | "from";
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface MarkerPictures {
  drawMarkers(context: CanvasRenderingContext2D): void;
  drawPopups(context: CanvasRenderingContext2D): void;
  /** All that the two draw as images. Each has a PNG's data URL. */
  images: HTMLImageElement[];
}

export interface Sheet {
  map: MapLibre;
  style: Style;
  facts: Facts;
  /** On a live map, the room that controls take in each corner. A picture has credits instead. */
  controls?: Record<Corner, number>;
  /** The size of those at the bottom right, which a frame has room for. */
  footer?: Pair;
  /** In a picture, the Markers and Popups. On a live map they are elements. */
  markers?: MarkerPictures;
}
