/** Takes out of an export the words of a marker or popup that CSS hides from its reader. */

import type { Annotation } from "../../overlay/settings.ts";
import { elementOf } from "./sanitize.ts";

/** States that the reader can bring about. */
const STATES = /:(hover|focus-within|focus-visible|focus|active|checked)\b/g;
/** The words in these are shown by means other than CSS. */
const WORDED = ":not(svg *, details *, select *)";

/** Each piece of markup is laid out in `host` for a moment, as MapLibre would wrap it. */
export function withoutUnseenWords(
  annotations: Annotation[],
  css: string[],
  host: HTMLElement,
): Annotation[] {
  const holder = document.createElement("div");
  const lay = (html: string, outer: string, inner: string): HTMLElement => {
    const [wrapper, element] = [document.createElement("div"), elementOf(html)];
    wrapper.className = outer;
    element.classList.add(inner);
    holder.appendChild(wrapper).append(element);
    return element;
  };
  const laid = annotations.map(({ html, popup }) => [
    html && lay(html, "", "maplibregl-marker"),
    popup?.html &&
      lay(popup.html, `maplibregl-popup ${popup.className ?? ""}`, "maplibregl-popup-content"),
  ]);
  const isHidden = (part: Element) =>
    !part.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(part).display !== "contents";
  host.append(holder);
  const hidden = [...holder.querySelectorAll(WORDED)].filter(isHidden);
  // Words that a hover or another size of window would bring out can be seen.
  const [sheets, eager] = [[...document.adoptedStyleSheets], new CSSStyleSheet()];
  const inAnyState = css.join("\n").replace(STATES, ":nth-child(n)");
  eager.replaceSync(inAnyState.replace(/@media[^{]*/g, "@media all"));
  document.adoptedStyleSheets = [...sheets, eager];
  const unseen = hidden.filter(isHidden);
  document.adoptedStyleSheets = sheets;
  holder.remove();

  for (const node of unseen.flatMap(({ childNodes }) => [...childNodes]))
    if (node instanceof Text) node.remove();
  const markupOf = (element: HTMLElement | "" | undefined): string | undefined => {
    if (!element || !unseen.some((part) => element.contains(part))) return undefined;
    element.classList.remove("maplibregl-marker", "maplibregl-popup-content");
    return element.outerHTML;
  };
  return annotations.map((annotation, at) => {
    const [html, words] = (laid[at] ?? []).map(markupOf);
    return {
      ...annotation,
      ...(html && { html }),
      ...(words && { popup: { ...annotation.popup, html: words } }),
    };
  });
}
