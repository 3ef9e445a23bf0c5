import { html } from "lit";
import tableIcon from "lucide-static/icons/table-2.svg?raw";
import { t } from "../../chat/index.ts";
import type { Feature } from "../feature.ts";
import "./data-panel.ts";

export const data: Feature = {
  panels: [
    {
      id: "data",
      label: () => t("Data"),
      icon: tableIcon,
      view: (studio) => html`<data-panel .studio=${studio}></data-panel>`,
    },
  ],
};
