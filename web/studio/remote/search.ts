import { html } from "lit";
import { errorOf } from "tabwire/facts";
import { t } from "tabwire/ui";
import { literal } from "../edit-code.ts";
import type { Studio } from "../studio.ts";
import { askInDialog } from "../widgets/dialog.ts";
import { field } from "../widgets/fields.ts";

async function goTo(studio: Studio, text: string): Promise<void> {
  const code = `const { name, bounds } = await geo.search(${literal(text)});
map.fitBounds(bounds, { padding: 40, maxZoom: 17, animate: false });
return name;`;
  const report = await studio.session.run(code, t("Go to {name}", { name: text }));
  const error = errorOf(report);
  studio.tell(
    error ?? t("Found: {name}", { name: String(report.value) }),
    error ? "error" : "info",
  );
}

export function askForPlace(studio: Studio): void {
  const fields = html`
    ${field(t("Place or address"), html`<input name="text" required autofocus autocomplete="off" pattern=".*\\S.*" />`)}
    <p class="hint">${t("Countries, regions and towns are found here. For anything else, you are asked before it goes to a geocoder.")}</p>
    <div class="actions"><button class="primary">${t("Find it")}</button></div>`;
  askInDialog(t("Find a place"), fields, (form) => goTo(studio, String(form.get("text")).trim()));
}
