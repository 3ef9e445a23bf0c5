/** The dialog that adds a source. */

import { html } from "lit";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import type { Editor } from "../../style-editor/editor.ts";
import { askInDialog } from "../../widgets/dialog.ts";
import { fieldBeside, inputOf } from "../../widgets/fields.ts";

function sourceAt(type: string, given: string): object {
  if (type === "geojson") return { type, data: given };
  if (given.includes("{z}"))
    return { type, tiles: [given], ...(type === "raster" && { tileSize: 256 }) };
  return { type, url: /^https?:.*\.pmtiles($|\?)/i.test(given) ? `pmtiles://${given}` : given };
}

export function addSource(editor: Editor): void {
  const types = ["vector", "raster", "raster-dem", "geojson"];
  const checkName = (event: Event): void => {
    const name = inputOf(event).value.trim();
    const refusal = t("There is already a source named {name}. Choose another name.", { name });
    inputOf(event).setCustomValidity(Object.hasOwn(editor.style.sources, name) ? refusal : "");
  };
  const fields = html`
    ${fieldBeside(t("Name"), html`<input name="name" required @input=${checkName} />`)}
    ${fieldBeside(t("Type"), html`<select name="type" aria-label=${t("Type")}>${types.map((type) => html`<option>${type}</option>`)}</select>`)}
    ${fieldBeside(t("Address"), html`<input name="address" required spellcheck="false" />`)}
    <p class="hint">${t("The address of TileJSON, a .pmtiles file, GeoJSON, or a pattern for tiles.")}</p>
    <button class="primary">${t("Add")}</button>`;
  askInDialog(t("Add a source"), fields, (form) => {
    const read = (key: string): string => String(form.get(key)).trim();
    const code = call("map.addSource", read("name"), sourceAt(read("type"), read("address")));
    return editor.run(t("Add {name}", { name: read("name") }), () => code);
  });
}
