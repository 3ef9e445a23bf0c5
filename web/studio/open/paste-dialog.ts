import { html } from "lit";
import { t } from "tabwire/ui";
import type { Studio } from "../studio.ts";
import { askInDialog } from "../widgets/dialog.ts";
import { openFiles } from "./files.ts";

export function askForPastedTable(studio: Studio): void {
  const fields = html`
    <label class="stack pasting">${t("Cells from a spreadsheet, or CSV or GeoJSON as text")}
      <textarea name="text" rows="10" wrap="off" spellcheck="false" required autofocus></textarea>
    </label>
    <div class="actions"><button class="primary">${t("Add the table")}</button></div>`;
  askInDialog(t("Paste a table"), fields, (form) =>
    openFiles(studio, [new File([form.get("text") ?? ""], "pasted")]),
  );
}
