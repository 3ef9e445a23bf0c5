/** Editing by hand, and opening styles and tiles. */

import { nothing } from "lit";
import compareIcon from "lucide-static/icons/columns-2.svg?raw";
import historyIcon from "lucide-static/icons/history.svg?raw";
import layersIcon from "lucide-static/icons/layers.svg?raw";
import mapIcon from "lucide-static/icons/map.svg?raw";
import paletteIcon from "lucide-static/icons/palette.svg?raw";
import { iconButton, t } from "tabwire/ui";
import { openStyleFile } from "../open/styles.ts";
import { compare } from "../panels/history/compare.ts";
import { watchHistory } from "../panels/history/notices.ts";
import type { Feature } from "../studio.ts";
import { lazyPanel } from "../widgets/lazy-panel.ts";
import { editorOf } from "./editor.ts";
import { inspector } from "./inspector.ts";
import words from "./zh.json";
import "./editor.css";
import "./fields/fields.css";

/** The panels need the style specification, so they load when the first of them is opened. */
const loadPanels = () => import("../panels/layers/index.ts");

export const editor: Feature = {
  words,
  panels: [
    lazyPanel("layers", () => t("Layers"), layersIcon, "layers-panel", loadPanels),
    lazyPanel("colours", () => t("Colours"), paletteIcon, "palette-panel", loadPanels),
    lazyPanel("style", () => t("Style"), mapIcon, "style-panel", loadPanels),
    lazyPanel("history", () => t("History"), historyIcon, "history-panel", loadPanels),
  ],
  start(studio) {
    editorOf(studio);
    watchHistory(studio);
  },
  open: openStyleFile,
  overMap: (studio) => inspector(editorOf(studio)),
  turnButtons(studio, turnId) {
    const steps = studio.session.history.steps.filter(({ turn }) => turn === turnId);
    const [first, last] = [steps[0], steps.at(-1)];
    if (!first || !last) return nothing;
    return iconButton(compareIcon, t("Compare before and after"), () =>
      compare(studio, first.before, last.after),
    );
  },
};
