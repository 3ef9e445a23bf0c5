/** The addresses in a style. No I/O. */

import { mapValues } from "es-toolkit";
import { isRecord } from "../../library/runtime/compare.ts";
import type { Source, Style } from "../adapter/style.ts";

function absolute(address: string, base: string): string {
  const [, scheme = "", rest = ""] = /^(pmtiles:\/\/)?(.*)$/s.exec(address) ?? [];
  if (rest === "" || URL.canParse(rest) || !URL.canParse(rest, base)) return address;
  // A URL escapes the braces of `{z}` and `{fontstack}`, which MapLibre must still find.
  return scheme + new URL(rest, base).href.replace(/%7B([\w-]+)%7D/g, "{$1}");
}

/** Of an address, a list of them, or objects that have one as their `url`. */
function resolved(value: unknown, base: string): unknown {
  if (typeof value === "string") return absolute(value, base);
  if (Array.isArray(value)) return value.map((item) => resolved(item, base));
  return isRecord(value) ? resolvedAt(value, ["url"], base) : value;
}

function resolvedAt<T extends Record<string, unknown>>(owner: T, keys: string[], base: string): T {
  const changes = keys
    .filter((key) => key in owner)
    .map((key) => [key, resolved(owner[key], base)]);
  return { ...owner, ...Object.fromEntries(changes) };
}

/** MapLibre would look for them beside the page. `base` is the style's own address. */
export function withAbsoluteAddresses(given: Style, base: string): Style {
  const style = resolvedAt(given, ["sprite", "glyphs"], base);
  const keysOf = ({ data }: Source) => [
    "url",
    "urls",
    "tiles",
    ...(isRecord(data) ? [] : ["data"]),
  ];
  const sources = mapValues(style.sources, (source) => resolvedAt(source, keysOf(source), base));
  const fonts = style["font-faces"];
  if (isRecord(fonts)) style["font-faces"] = resolvedAt(fonts, Object.keys(fonts), base);
  return { ...style, sources };
}
