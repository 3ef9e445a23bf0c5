/** How a part of the studio takes its place in the shell. */

import type { TemplateResult } from "lit";
import type { Studio } from "./studio.ts";

export interface PanelTab {
  id: string;
  label(): string;
  icon: string;
  view(studio: Studio): TemplateResult;
}

export interface Feature {
  /** Chinese for the feature's own texts. */
  words?: Record<string, string>;
  /** Tabs beside the map. */
  panels?: PanelTab[];
  /** Called at once, unless headless, to bring back stored work while the stage still loads. */
  restore?(studio: Studio): Promise<void>;
  /** Called once there is a map, unless headless. The studio is ready when all of these have resolved. */
  start?(studio: Studio): void | Promise<void>;
  /** Opens a file if it is of the feature's kind, and gives notes on it. Otherwise `undefined`. */
  open?(studio: Studio, file: File): Promise<string[] | undefined>;
  /** What goes in the top bar: beside the name, and at its end. */
  barStart?(studio: Studio): unknown;
  barEnd?(studio: Studio): unknown;
  /** What lies over the map. */
  overMap?(studio: Studio): unknown;
  /** What goes under the greeting of an empty conversation, and in the chat's title. */
  greeting?(studio: Studio): unknown;
  chatTitle?(studio: Studio): unknown;
  /** Buttons under a turn that changed the map. */
  turnButtons?(studio: Studio, turnId: string): unknown;
}
