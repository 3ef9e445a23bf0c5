/** Defines the editor's panels. */

import "./history-panel.ts";
import "./layers-panel.ts";
import "./palette-panel.ts";
import "./style-panel.ts";
