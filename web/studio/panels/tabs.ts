/** The tabs beside the map, in their order. */

import { html, unsafeStatic } from "lit/static-html.js";
import historyIcon from "lucide-static/icons/history.svg?raw";
import galleryIcon from "lucide-static/icons/images.svg?raw";
import layersIcon from "lucide-static/icons/layers.svg?raw";
import mapIcon from "lucide-static/icons/map.svg?raw";
import paletteIcon from "lucide-static/icons/palette.svg?raw";
import codeIcon from "lucide-static/icons/square-terminal.svg?raw";
import tableIcon from "lucide-static/icons/table-2.svg?raw";
import typeIcon from "lucide-static/icons/type.svg?raw";
import { t } from "tabwire/ui";
import type { Studio } from "../studio.ts";
import "./data/data-panel.ts";

/** The module that defines each panel's element. It loads when its tab is first opened. */
const MODULES: Record<string, () => Promise<unknown>> = {
  "layers-panel": () => import("./layers/layers-panel.ts"),
  "palette-panel": () => import("./colors/palette-panel.ts"),
  "style-panel": () => import("./style/style-panel.ts"),
  "history-panel": () => import("./history/history-panel.ts"),
  "finish-panel": () => import("./map-elements/map-elements-panel.ts"),
  "recipes-panel": () => import("./recipes/recipes-panel.ts"),
  "console-panel": () => import("./console/console-panel.ts"),
};

export const tabs = () => [
  { id: "data", label: t("Data"), icon: tableIcon, element: "data-panel" },
  { id: "layers", label: t("Layers"), icon: layersIcon, element: "layers-panel" },
  { id: "colours", label: t("Colours"), icon: paletteIcon, element: "palette-panel" },
  { id: "style", label: t("Style"), icon: mapIcon, element: "style-panel" },
  { id: "history", label: t("History"), icon: historyIcon, element: "history-panel" },
  { id: "finish", label: t("Finish"), icon: typeIcon, element: "finish-panel" },
  { id: "recipes", label: t("Recipes"), icon: galleryIcon, element: "recipes-panel" },
  { id: "code", label: t("Code"), icon: codeIcon, element: "console-panel" },
];

const requested = new Set<string>();

export function panelView(studio: Studio, element: string): unknown {
  const tag = unsafeStatic(element);
  if (customElements.get(element)) return html`<${tag} .studio=${studio}></${tag}>`;
  if (!requested.has(element))
    studio.attempt(() => MODULES[element]?.()).then(() => studio.changed());
  requested.add(element);
  return html`<div><span class="spinner"></span></div>`;
}
