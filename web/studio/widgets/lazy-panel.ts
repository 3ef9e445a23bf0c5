import { once } from "es-toolkit";
import { html, unsafeStatic } from "lit/static-html.js";
import type { PanelTab, Studio } from "../studio.ts";

/** A tab that shows the `Panel` called `element`, which `load` defines when it is first opened. */
export function lazyPanel(
  id: string,
  label: () => string,
  icon: string,
  element: string,
  load: () => Promise<unknown>,
): PanelTab {
  const tag = unsafeStatic(element);
  const startLoading = once((studio: Studio) => studio.attempt(load).then(() => studio.changed()));
  const view: PanelTab["view"] = (studio) => {
    if (customElements.get(element)) return html`<${tag} .studio=${studio}></${tag}>`;
    void startLoading(studio);
    return html`<div><span class="spinner"></span></div>`;
  };
  return { id, label, icon, view };
}
