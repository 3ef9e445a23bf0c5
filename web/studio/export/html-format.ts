/** What an exported HTML file holds: a zip of these, of the built files, and of the stage's files. */

import type { MapSnapshot, Style } from "tabwire/maplibre";
import type { ColumnFacts } from "../finish/facts.ts";
import type { Pair } from "../finish/settings.ts";

export interface ExportedFile {
  path: string;
  blob: Blob;
}

type Image = Omit<MapSnapshot["images"][string], "pixels">;

/** `map.json` in the zip. Its `tabwire://` addresses are paths in the zip. */
export interface ExportedMap extends Pick<MapSnapshot, "camera" | "behaviour"> {
  format: 1;
  style: Style;
  /** The size of the studio's map, whose view the page fits into its own. */
  size: Pair;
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
