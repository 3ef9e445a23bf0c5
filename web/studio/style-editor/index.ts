/** Selecting layers on the map, and opening styles and tiles. */

import { openStyleFile } from "../open/styles.ts";
import type { Feature } from "../studio.ts";
import { editorOf } from "./editor.ts";
import { inspector } from "./inspector.ts";

export const styleEditor: Feature = {
  start: (studio) => void editorOf(studio),
  open: openStyleFile,
  overMap: (studio) => inspector(editorOf(studio)),
};
