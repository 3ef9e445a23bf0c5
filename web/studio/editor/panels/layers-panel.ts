/** The list of layers, above the form for those selected. */

import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { t } from "tabwire/ui";
import { Panel } from "../../ui/panel.ts";
import { editorOf } from "../editor.ts";
import "./layer-list.ts";
import "./layer-properties.ts";
import { troubleList } from "./troubles.ts";

@customElement("layers-panel")
export class LayersPanel extends Panel {
  protected override render(): TemplateResult {
    const { studio } = this;
    const editor = editorOf(studio);
    const ids = editor.selected.map(({ id }) => id).sort();
    return html`${troubleList(editor)}
      <layer-list .studio=${studio}></layer-list>
      ${
        ids.length > 0
          ? keyed(ids.join("\n"), html`<layer-properties .studio=${studio}></layer-properties>`)
          : html`<p class="hint">${t("Select a layer, or click the map. The model knows what you have selected.")}</p>`
      }`;
  }
}
