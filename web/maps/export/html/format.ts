/** What an exported HTML file holds: a zip of these, of the built files, and of the map's own. */

import type { Feature, FeatureCollection, Geometry, Position } from "geojson";
import type { Cell } from "../../../tables/columns/column.ts";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import type { Style } from "../../adapter/style.ts";
import type { Pair } from "../../geojson.ts";
import type { ColumnFacts } from "../../legend/column-facts.ts";
import type { Focus } from "../../theme/focus.ts";

export interface ExportedFile {
  path: string;
  blob: Blob;
  /** A large table is compressed while it is written, and so never takes its full size in memory. */
  isGzipped?: boolean;
}

/** A dataset in a page, in a quarter of the bytes of GeoJSON. A point is given by its position. */
export interface PageRows {
  columns: string[];
  rows: [id: number, place: Position | Geometry, ...cells: Cell[]][];
}

export function geoJsonOf({ columns, rows }: PageRows): FeatureCollection {
  const features = rows.map(([id, place, ...cells]): Feature => {
    const present = columns
      .map((name, at) => [name, cells[at]])
      .filter(([, cell]) => cell !== null);
    const geometry: Geometry = Array.isArray(place) ? { type: "Point", coordinates: place } : place;
    return { type: "Feature", id, geometry, properties: Object.fromEntries(present) };
  });
  return { type: "FeatureCollection", features };
}

type Image = Omit<MapSnapshot["images"][string], "pixels">;

/** `map.json` in the zip. Its `tabwire://` addresses are paths in the zip. */
export interface ExportedMap extends Pick<MapSnapshot, "camera" | "behaviour"> {
  format: 1;
  style: Style;
  /** The size of the map that was exported, whose view the page fits into its own. */
  size: Pair;
  /** What a map with a frame fits into that, in place of the view. */
  focus?: Focus;
  facts: [source: string, column: string, facts: ColumnFacts][];
  /** The SVG of each chart, by its id. */
  charts: [id: string, svg: string][];
  /** The PNG of each inset as a data URL, by its id. */
  insets: [id: string, address: string][];
  images: (Image & { id: string; path: string })[];
}

export const PAYLOAD_ID = "contents";
export const WORKER = "maplibre-worker.cjs";
export const ARCHIVES = "archives/";
/** The ending of a file of gzipped `PageRows`. */
export const ROWS = ".rows.gz";
