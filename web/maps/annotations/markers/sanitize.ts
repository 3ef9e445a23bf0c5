/**
 * The HTML and CSS of markers and popups as they are saved: with nothing that runs, and nothing that
 * loads. It is cleaned again when it is shown, since any file can hold a style.
 */

import createPurifier from "dompurify";
import { once } from "es-toolkit";
import { createContext } from "../../images.ts";

const INLINE_PICTURE = /^data:image\//;
const LINK = /^(https?:\/\/|mailto:|tel:)/i;
const ADDRESSES = /^(src|href|xlink:href)$/;
const WORDS = /^(title|alt|aria-[a-z]+)$/;

/** An escape can spell any of these names. */
const mayLoad = (css: string): boolean =>
  /(url|src|image|image-set)\(|\\/i.test(
    css.replace(/url\(("data:image\/(?:[^"\\\n]|\\")*"|"#[\w-]+"|#[\w-]+)\)/g, ""),
  );

function cleanDeclarations(style: CSSStyleDeclaration): void {
  for (const name of [...style])
    if (mayLoad(style.getPropertyValue(name))) style.removeProperty(name);
  // The parts of a shorthand with a variable have no value of their own.
  if (mayLoad(style.cssText)) style.cssText = "";
}

function cleanAttributes(node: Element): void {
  if (node.hasAttribute("style")) {
    const { style } = node as HTMLElement;
    cleanDeclarations(style);
    node.setAttribute("style", style?.cssText ?? "");
  }
  for (const { name, value } of [...node.attributes]) {
    const isHarmless = !ADDRESSES.test(name)
      ? WORDS.test(name) || !mayLoad(value)
      : node.localName === "a"
        ? LINK.test(value)
        : INLINE_PICTURE.test(value) || (name !== "src" && value.startsWith("#"));
    if (!isHarmless) node.removeAttribute(name);
  }
  if (node.localName !== "a") return;
  node.setAttribute("target", "_blank");
  node.setAttribute("rel", "noreferrer");
}

const purifier = once(() => {
  const made = createPurifier(window);
  made.setConfig({
    USE_PROFILES: { html: true, svg: true, svgFilters: true },
    FORBID_TAGS: ["style", "form", "dialog", "template", "audio", "video", "source", "track"],
    FORBID_ATTR: ["srcset", "poster", "background", "action", "popover", "name"],
    // A reader cannot see them, and code often fills them with whole rows.
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  made.addHook("afterSanitizeAttributes", cleanAttributes);
  return made;
});

/** Markup that is not one element gets a <div> around it. */
export function elementOf(html: string): HTMLElement {
  const parts = purifier().sanitize(html) as unknown as DocumentFragment;
  const [first] = parts.children;
  if (first && parts.childNodes.length === 1) return first as HTMLElement;
  const wrapper = parts.ownerDocument.createElement("div");
  wrapper.append(parts);
  return wrapper;
}

/** Whether any of it will be missing once it is saved. */
export const needsMore = (html: string): boolean =>
  /<[^>]*\s(on\w+=|src="(?!data:))|url\((&quot;|')?(https?:)?\/\//.test(html);

/** A document without a window, in which a copy of an <img> loads nothing. */
const inert = once(() => document.implementation.createHTMLDocument());

/** As a data URL, since neither a canvas nor a blob's address outlasts the page. */
export function pixelsOf(source: HTMLCanvasElement | HTMLImageElement): string {
  const context =
    source instanceof HTMLImageElement
      ? createContext(source.naturalWidth, source.naturalHeight)
      : createContext(source.width, source.height);
  try {
    context.drawImage(source, 0, 0);
    return context.canvas.toDataURL();
  } catch {
    return "";
  }
}

export function copyOf(element: HTMLElement): HTMLElement {
  const holder = inert().createElement("div");
  holder.append(inert().importNode(element, true));
  const fleeting = 'canvas, img[src^="blob:"]';
  const sources = element.matches(fleeting) ? [element] : element.querySelectorAll(fleeting);
  for (const [at, node] of holder.querySelectorAll(fleeting).entries()) {
    const image = inert().createElement("img");
    for (const attribute of node.attributes) image.setAttributeNode(attribute.cloneNode() as Attr);
    image.src = pixelsOf(sources[at] as HTMLCanvasElement);
    node.replaceWith(image);
  }
  return holder.firstElementChild as HTMLElement;
}

function cleanRule(rule: CSSRule): boolean {
  const kinds = [CSSStyleRule, CSSMediaRule, CSSKeyframesRule, CSSKeyframeRule];
  if (!kinds.some((kind) => rule instanceof kind)) return false;
  const { style, cssRules = [] } = rule as Partial<CSSStyleRule>;
  if (style) cleanDeclarations(style);
  return [...cssRules].every(cleanRule);
}

/** The rules of a style sheet, each as text. */
export function rulesOf(css: string): string[] {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [...sheet.cssRules].filter(cleanRule).map(({ cssText }) => cssText);
}

/** Those that name a class or an id of `markup`, or MapLibre's, and the animations that they play. */
export function rulesFor(markup: string, rules: string[]): string[] {
  const named = [...markup.matchAll(/(?: class| id|"className")[=:]\\?"([^"\\]*)/g)];
  const names = new Set(named.flatMap(([, list = ""]) => list.split(/\s+/)));
  const isOurs = (name: string) => names.has(name) || /^maplibregl-(marker|popup)/.test(name);
  const used = rules.filter((rule) =>
    [...rule.matchAll(/[.#]([\w-]+)(?=[^{};]*\{)/g)].some(([, name = ""]) => isOurs(name)),
  );
  const text = markup + used.join();
  const isPlayed = (rule: string) => text.includes(/^@keyframes (\S+)/.exec(rule)?.[1] ?? "\0");
  return rules.filter((rule) => used.includes(rule) || isPlayed(rule));
}
