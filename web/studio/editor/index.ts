/** Editing by hand, and opening styles and tiles. */

import { html, nothing } from "lit";
import compareIcon from "lucide-static/icons/columns-2.svg?raw";
import historyIcon from "lucide-static/icons/history.svg?raw";
import layersIcon from "lucide-static/icons/layers.svg?raw";
import mapIcon from "lucide-static/icons/map.svg?raw";
import paletteIcon from "lucide-static/icons/palette.svg?raw";
import { iconButton, t } from "../../chat/index.ts";
import type { Feature } from "../feature.ts";
import { lazily } from "../ui/lazily.ts";
import { compare } from "./compare.ts";
import { editorOf } from "./editor.ts";
import { inspector } from "./inspector.ts";
import { openStyleFile } from "./opening.ts";
import words from "./zh.json";
import "./editor.css";
import "./fields/fields.css";

/** The panels need the style specification, so they load when the first of them is opened. */
const loadPanels = () => import("./panels/index.ts");

export const editor: Feature = {
  words,
  panels: [
    {
      id: "layers",
      label: () => t("Layers"),
      icon: layersIcon,
      view: lazily(loadPanels, (studio) => html`<layers-panel .studio=${studio}></layers-panel>`),
    },
    {
      id: "colours",
      label: () => t("Colours"),
      icon: paletteIcon,
      view: lazily(loadPanels, (studio) => html`<palette-panel .studio=${studio}></palette-panel>`),
    },
    {
      id: "style",
      label: () => t("Style"),
      icon: mapIcon,
      view: lazily(loadPanels, (studio) => html`<style-panel .studio=${studio}></style-panel>`),
    },
    {
      id: "history",
      label: () => t("History"),
      icon: historyIcon,
      view: lazily(loadPanels, (studio) => html`<history-panel .studio=${studio}></history-panel>`),
    },
  ],
  start: (studio) => void editorOf(studio),
  open: openStyleFile,
  overMap: (studio) => inspector(editorOf(studio)),
  turnButtons(studio, turnId) {
    const steps = studio.session.workbench.history.steps.filter(({ turn }) => turn === turnId);
    const [first, last] = [steps[0], steps.at(-1)];
    if (!first || !last) return nothing;
    return iconButton(compareIcon, t("Compare before and after"), () =>
      compare(studio, first.before, last.after),
    );
  },
};
