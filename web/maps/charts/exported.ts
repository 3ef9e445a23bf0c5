/** A chart in an export. It holds its picture, and none of the rows behind it. */

import purify from "dompurify";
import type { Spec } from "./spec.ts";

const KEY = "tabwire:picture";

/** Vega labels each mark with its row's values, and keeps the texts that it has made invisible. */
export const bareSvg = (svg: string): string =>
  svg
    .replace(/<text [^>]*? (fill-)?opacity="0"[^>]*>.*?<\/text>/gs, "")
    .replace(/<[^>]*>/g, (tag) => tag.replace(/ (aria-[a-z]+|role|class)="[^"]*"/g, ""));

/** Styles store this, so a change to its shape needs a new `format` and a migration. */
export const pictureSpec = ({ title, description }: Spec, svg?: string): Spec => ({
  ...{ title, description },
  ...(svg && { usermeta: { [KEY]: { format: 1, svg: bareSvg(svg) } } }),
});

/** Any file can hold one, and a vector export puts it in the page, so only shapes and text pass. */
export function pictureIn({ usermeta }: Spec): string | undefined {
  const { format, svg } = Object(Object(usermeta)[KEY]);
  if (format !== 1 || typeof svg !== "string") return undefined;
  const tags = "svg g path line rect text tspan defs clipPath linearGradient radialGradient stop";
  const clean = purify.sanitize(svg, {
    ALLOWED_TAGS: tags.split(" "),
    FORBID_ATTR: ["style"],
    RETURN_DOM_FRAGMENT: true,
  });
  return new XMLSerializer().serializeToString(clean as DocumentFragment);
}
