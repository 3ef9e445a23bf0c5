/** The tabs beside the map. */

import { html, type TemplateResult } from "lit";
import tableIcon from "lucide-static/icons/table-2.svg?raw";
import { t } from "../../chat/index.ts";
import "../data/data-panel.ts";
import type { Studio } from "../studio.ts";

export interface PanelTab {
  id: string;
  label(): string;
  icon: string;
  view(studio: Studio): TemplateResult;
}

export const PANELS: PanelTab[] = [
  {
    id: "data",
    label: () => t("Data"),
    icon: tableIcon,
    view: (studio) => html`<data-panel .studio=${studio}></data-panel>`,
  },
];
