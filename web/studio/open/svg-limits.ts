/** Refuses an SVG that is short as text and would take minutes to draw. */

import { sum } from "es-toolkit";
import { loadPicture, t } from "tabwire/ui";

const MOST_MEGABYTES = 8;
const MOST_SHAPES = 50_000;
const XLINK = "http://www.w3.org/1999/xlink";

const idsIn = (text: string): string[] =>
  [...text.matchAll(/url\(\s*["']?#([^"')\s]+)/g)].map(([, id = ""]) => id);

const addressOf = (element: Element): string =>
  (element.getAttribute("href") ?? element.getAttributeNS(XLINK, "href") ?? "").trim();

/** The ids of the masks, patterns and markers that style sheets give to each element. */
function styledIds(svg: Document): Map<Element, string[]> {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([...svg.querySelectorAll("style")].map((one) => one.textContent).join("\n"));
  const styled = new Map<Element, string[]>();
  for (const rule of sheet.cssRules) {
    const ids = idsIn(rule.cssText);
    if (ids.length === 0 || !(rule instanceof CSSStyleRule)) continue;
    for (const element of svg.querySelectorAll(rule.selectorText))
      styled.set(element, [...(styled.get(element) ?? []), ...ids]);
  }
  return styled;
}

/** An element counts once for each time that it is used, as ten uses of ten uses draw it 100 times. */
function shapesIn(svg: Document): number {
  const styled = styledIds(svg);
  const counts = new Map<Element, number>();
  const count = (element: Element | null): number => {
    if (!element || counts.has(element)) return (element && counts.get(element)) ?? 0;
    // A browser draws nothing for a reference that leads back here.
    counts.set(element, 0);
    const ids = [
      ...(addressOf(element)
        .match(/^#(.+)/)
        ?.slice(1) ?? []),
      ...[...element.attributes].flatMap(({ value }) => idsIn(value)),
      ...(styled.get(element) ?? []),
    ];
    const parts = [...element.children, ...ids.map((id) => svg.getElementById(id))];
    counts.set(element, 1 + sum(parts.map(count)));
    return counts.get(element) ?? 0;
  };
  return count(svg.documentElement);
}

export async function checkSvg(file: Blob): Promise<void> {
  const tooLarge = new RangeError(
    t("An SVG may have {size} MB and draw {count} shapes. Simplify it, or save it as a PNG.", {
      size: MOST_MEGABYTES,
      count: MOST_SHAPES,
    }),
  );
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw tooLarge;
  const svg = new DOMParser().parseFromString(await file.text(), "image/svg+xml");
  if (shapesIn(svg) > MOST_SHAPES) throw tooLarge;
  for (const address of [...svg.querySelectorAll("image, feImage")].map(addressOf)) {
    if (!/^data:/i.test(address)) continue;
    const inner = await (await fetch(address)).blob();
    await (/svg/i.test(inner.type) ? checkSvg(inner) : loadPicture(inner));
  }
}
