/** The calls that edit a whole basemap, on a live map. They load when first used. */

import { checkOptions, flag, text } from "../../library/runtime/options.ts";
import type { AdaptedMap } from "../adapter/index.ts";
import { fact } from "../codes.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { loadAsset } from "../tiles/protocol.ts";
import { isBuiltIn } from "./built-in.ts";
import { inLanguage, isNamed, localeFrom, nameFields } from "./language.ts";
import { recolored, roleColors } from "./recolor.ts";
import { RECOLOR_RULES } from "./recolor-options.ts";
import { rolesOf } from "./roles.ts";

export function roles({ object: map }: AdaptedMap, options: unknown = {}) {
  return rolesOf(styleOf(map), checkOptions("basemap.roles", { parts: flag }, options).parts);
}

/** Gives the colour that each role has now. */
export function recolor(adapted: AdaptedMap, options: unknown = {}) {
  const asked = checkOptions("basemap.recolor", RECOLOR_RULES, options);
  const { style, absent } = recolored(styleOf(adapted.object), asked);
  setStyle(adapted.object, style);
  if (absent.length > 0) adapted.currentRun()?.problem(fact("roles-absent", { roles: absent }));
  return roleColors(style);
}

/** Gives the ids of the layers that it has set. */
export async function language(adapted: AdaptedMap, code: unknown, options: unknown = {}) {
  const map = adapted.object;
  const { fallback = "local" } = checkOptions("basemap.language", { fallback: text }, options);
  const locale = localeFrom(code);
  const locales = locale ? [locale, localeFrom(fallback) ?? []].flat() : [];
  const run = adapted.currentRun();
  const codes = await new Response(await loadAsset("basemap/country-codes.json")).json();
  if (run !== adapted.currentRun()) return [];
  const style = styleOf(map);
  const named = style.layers.filter((layer) => isNamed(layer, style));
  const fields = nameFields(locale);

  const parts = new Map(named.map((it) => [`${it.source} ${it["source-layer"]}`, it]));
  const loaded = [...parts.values()].flatMap(({ source = "", "source-layer": sourceLayer }) =>
    map.getSource(source) ? map.querySourceFeatures(source, { sourceLayer }) : [],
  );
  const isKnown = named.some(({ source = "" }) => isBuiltIn(style.sources[source]))
    ? Intl.DisplayNames.supportedLocalesOf(locales.slice(0, 1)).length > 0
    : loaded.length === 0 || loaded.some((it) => fields.some((field) => it.properties[field]));
  setStyle(map, inLanguage(style, locales, codes));
  if (named.length === 0) run?.problem(fact("roles-absent", { roles: ["labels"] }));
  else if (locale && !isKnown) run?.problem(fact("language-absent", { code: String(locale) }));
  return named.map(({ id }) => id);
}
