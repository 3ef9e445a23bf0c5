/** The card over the map that shows the layers and features under a click. */

import { html, nothing } from "lit";
import editIcon from "lucide-static/icons/sliders-horizontal.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { iconButton, t } from "tabwire/ui";
import type { Hit } from "../stage/selection.ts";
import type { Editor } from "./editor.ts";

export function inspector(editor: Editor): unknown {
  if (editor.hits.length === 0) return nothing;
  const hits = editor.hits.filter(({ layer }) =>
    editor.style.layers.some(({ id }) => id === layer),
  );
  if (hits.length === 0) return nothing;
  const selected = editor.selected.map(({ id }) => id);
  const properties = hits.find(({ layer }) => selected.includes(layer))?.properties ?? [];
  const chip = ({
    layer,
    geometry,
  }: Hit) => html`<button title=${geometry} aria-pressed=${selected.includes(layer)}
    @click=${() => editor.select([layer])}><span class="clipped">${layer}</span></button>`;
  return html`<section class="floating stack inspector" aria-label=${t("Under the pointer")}
    @keydown=${({ key }: KeyboardEvent) => key === "Escape" && editor.clear()}>
    <div class="row">
      <h3 class="gap">${t("Under the pointer")}</h3>
      ${iconButton(editIcon, t("Edit this layer"), () => editor.studio.show("layers"))}
      ${iconButton(crossIcon, t("Clear the selection"), () => editor.clear())}
    </div>
    <div class="actions chips">
      ${hits.map(chip)}
    </div>
    ${properties.length > 0 ? html`<dl tabindex="0">${properties.map(([name, text]) => html`<dt>${name}</dt><dd>${text}</dd>`)}</dl>` : nothing}
  </section>`;
}
