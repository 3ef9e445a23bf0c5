import { html } from "lit";
import tableIcon from "lucide-static/icons/table-2.svg?raw";
import { t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import "./data-panel.ts";
import { noteThinning } from "./thinning-note.ts";
import words from "./zh.json";

export const data: Feature = {
  words,
  start: noteThinning,
  panels: [
    {
      id: "data",
      label: () => t("Data"),
      icon: tableIcon,
      view: (studio) => html`<data-panel .studio=${studio}></data-panel>`,
    },
  ],
};
