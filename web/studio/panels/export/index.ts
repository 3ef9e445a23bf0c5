/** Taking a map out of the studio: as a picture, a drawing, a web page, a style or tables. */

import { html } from "lit";
import exportIcon from "lucide-static/icons/download.svg?raw";
import { icon, t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";

export const exporting: Feature = {
  barEnd(studio) {
    const show = async () => (await import("./export-dialog.ts")).showExport(studio);
    return html`<button class="primary" aria-label=${t("Export")} @click=${() => studio.attempt(show)}>
      ${icon(exportIcon)}<span class="roomy">${t("Export")}</span>
    </button>`;
  },
};
