/** Defines the editor's panels. */

import "../history/history-panel.ts";
import "./layers-panel.ts";
import "../colors/palette-panel.ts";
import "../style/style-panel.ts";
