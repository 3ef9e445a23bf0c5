import { html, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

/** `svg` is the text of an icon file that ships with the build, never anything from outside. */
export function icon(svg: string): TemplateResult {
  return html`<span class="icon" aria-hidden="true">${unsafeHTML(svg)}</span>`;
}

export function iconButton(
  svg: string,
  label: string,
  act: (event: Event) => unknown,
  disabled = false,
): TemplateResult {
  return html`<button type="button" class="quiet square" title=${label} aria-label=${label}
    ?disabled=${disabled} @click=${act}>${icon(svg)}</button>`;
}
