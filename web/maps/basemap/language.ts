/** Has a basemap's labels read their names in one language. No I/O. */

import { uniq } from "es-toolkit";
import { isDataLayer, type Layer, type Style } from "../adapter/style.ts";
import { isResult } from "../colors/results.ts";
import { isNode, looksOf, nodesIn } from "../style/expressions.ts";
import { isBuiltIn } from "./built-in.ts";

const NAME = /^(pgf:)?name\d?([:_].+)?$/;
/** These only choose among a place's names. */
const CHOOSING = /^(script\d?|iso3)$/;
const WRAPPING = /^(concat|format|upcase|downcase|to-string|string)$/;

/** Undefined for "local". Throws at what is no language. */
export function localeFrom(code: unknown): Intl.Locale | undefined {
  if (code === "local") return undefined;
  const tag = String(code).replace("_", "-");
  const isTag = /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?$/i.test(tag);
  if (isTag && new Intl.Locale(tag).maximize().script) return new Intl.Locale(tag);
  throw new TypeError(
    `${JSON.stringify(code)} is no language code. Give one such as "de", "ja" or "zh-Hant", or "local" for each place's own name.`,
  );
}

/** As the schemas spell them: `name:de` or `name_de`, and `name:zh-Hans` or `name:zh`. */
export function nameFields(locale: Intl.Locale | undefined): string[] {
  if (!locale) return [];
  const { language, script } = locale.maximize();
  const scripted = language === "zh" || locale.script ? [`name:${language}-${script}`] : [];
  return [...scripted, `name:${language}`, `name_${language}`];
}

const fieldsIn = (part: unknown): string[] =>
  nodesIn(part).flatMap(([operator, field]) => (operator === "get" ? String(field) : []));

const readsName = (part: unknown): boolean => fieldsIn(part).some((field) => NAME.test(field));

/** `part`, with `name` for each piece that only picks or joins names. A height or a number stays. */
function withName(part: unknown, name: unknown): unknown {
  if (!isNode(part) || !readsName(part)) return part;
  const [[operator], fields] = [part, fieldsIn(part)];
  const isWrapper = WRAPPING.test(String(operator));
  const isOnlyNames = fields.every((field) => NAME.test(field) || CHOOSING.test(field));
  const isStyling = /^(step|upcase|downcase)$/.test(String(operator));
  if (isOnlyNames && !isStyling && !(operator === "format" && part.length < 4)) return name;
  const first = part.findIndex(readsName);
  return part.map((inner, at) => {
    // A second name beside the first was the same one in another script.
    if (isWrapper) return withName(inner, at === first ? name : "");
    return at > 0 && isResult(operator, at, part.length) ? withName(inner, name) : inner;
  });
}

/** Some tiles hold an empty text for a name that they lack, which `coalesce` would take. */
const firstOf = (fields: string[]): unknown =>
  fields.length === 0
    ? ["get", "name"]
    : [
        "case",
        ...fields.flatMap((field) => [
          ["to-boolean", ["get", field]],
          ["get", field],
        ]),
        ["get", "name"],
      ];

/** The browser knows them in every language, so the tiles need hold none. `codes` go from alpha-3 to alpha-2. */
function countryNames(locales: Intl.Locale[], codes: Record<string, string>): unknown {
  const [locale] = Intl.DisplayNames.supportedLocalesOf(locales);
  if (!locale || /^en\b/.test(locale)) return ["get", "name"];
  const [long, short] = (["long", "short"] as const).map(
    (style) => new Intl.DisplayNames(locale, { type: "region", style, fallback: "none" }),
  );
  const pairs = Object.entries(codes).flatMap(([iso3, iso2]) => {
    // The long names of these are whole official titles.
    const name = (/^(HK|MO|PS)$/.test(iso2) ? short : long)?.of(iso2);
    return name ? [iso3, name] : [];
  });
  return ["match", ["get", "iso3"], ...pairs, ["get", "name"]];
}

export const isNamed = (layer: Layer, style: Style): boolean =>
  !isDataLayer(layer, style) && readsName(looksOf(layer, "layout")["text-field"]);

/** `locales` are in the order of preference. The last resort is a place's own name. */
export function inLanguage(style: Style, locales: Intl.Locale[], codes: Record<string, string>) {
  const isLatin = locales.some((locale) => locale.maximize().script === "Latn");
  const name = firstOf(uniq([...locales.flatMap(nameFields), ...(isLatin ? ["name:latin"] : [])]));
  const layers = style.layers.map((layer) => {
    if (!isNamed(layer, style)) return layer;
    const isCountry =
      isBuiltIn(style.sources[layer.source ?? ""]) && /^countr/.test(layer["source-layer"] ?? "");
    const own = isCountry ? countryNames(locales, codes) : name;
    const field = withName(looksOf(layer, "layout")["text-field"], own);
    return { ...layer, layout: { ...layer.layout, "text-field": field } };
  });
  return { ...style, layers };
}
