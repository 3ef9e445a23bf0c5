import { html } from "lit";
import { t } from "../../chat/index.ts";
import { openFiles } from "../opening.ts";
import type { Studio } from "../studio.ts";
import { showDialog } from "../ui/dialog.ts";

export function askForPastedTable(studio: Studio): void {
  const dialog = showDialog(t("Paste a table"), (close) => {
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      const text = new FormData(event.target as HTMLFormElement).get("text") ?? "";
      close();
      void openFiles(studio, [new File([text], "pasted")]);
    };
    return html`<form class="stack pasting" @submit=${submit}>
      <label class="stack">${t("Cells from a spreadsheet, or CSV or GeoJSON as text")}
        <textarea name="text" rows="10" wrap="off" spellcheck="false" required></textarea>
      </label>
      <div class="actions"><button class="primary">${t("Add the table")}</button></div>
    </form>`;
  });
  dialog.querySelector("textarea")?.focus();
}
