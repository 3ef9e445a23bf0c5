import { html, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

/**
 * `svg` is the text of an icon file that ships with the build, never anything from outside.
 * @example html`<p>${icon(warningSvg)} Not saved</p>`;
 */
export function icon(svg: string): TemplateResult {
  return html`<span class="icon" aria-hidden="true">${unsafeHTML(svg)}</span>`;
}

/**
 * A button that shows only its icon. `label` is its tooltip, and its name for screen readers.
 * @example iconButton(undoSvg, t("Undo"), () => session.undo(), !session.canUndo);
 */
export function iconButton(
  svg: string,
  label: string,
  act: (event: Event) => unknown,
  disabled = false,
): TemplateResult {
  return html`<button type="button" class="quiet square" title=${label} aria-label=${label}
    ?disabled=${disabled} @click=${act}>${icon(svg)}</button>`;
}
