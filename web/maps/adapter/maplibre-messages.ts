/** The one place that reads MapLibre's own messages, and makes facts of them. No I/O. */

import { equal } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { suggestion } from "../../library/runtime/nearest.ts";
import { fact } from "../codes.ts";
import { type Group, unknownProperty } from "./properties.ts";
import type { Layer, Style } from "./style.ts";

/** Something in a style that MapLibre refuses. */
export interface Fault extends Fact {
  /** The keys and indices that lead to it. */
  path: string[];
  /** The part that MapLibre cannot take: one of these three. */
  layer?: Layer;
  source?: string;
  root?: string;
  /** Set if the fault is only a key that MapLibre does not know, so that the part works without it. */
  foreign?: { key: string; group?: Group };
}

/** MapLibre reports this as an error but adds the layer. The inspection has the better hint. */
export const isAboutSourceLayer = ({ message }: Fact): boolean => /^Source layer "/.test(message);

export const isAboutWebGl = (error: unknown): boolean => /webgl/i.test(String(error));

/** The validator starts a message with the place of the value, as in `paint.line-width: `. */
const PLACED = /^([^\s:]+): (.*)/s;

const pathIn = (said: string): string[] =>
  PLACED.exec(said)?.[1]
    ?.split(/[.[\]]+/)
    .filter(Boolean) ?? [];

function valueRefusal(said: string): Fact {
  const [, place, reason = ""] = PLACED.exec(said) ?? [];
  if (!place) return { message: said };
  const about = { said, label: place.replace(/^(.*\.)?(paint|layout)\./, "") };
  const [, end, limit = ""] = /(max|min)imum value (\S+)/.exec(reason) ?? [];
  if (end) return fact(end === "max" ? "value-too-large" : "value-too-small", { ...about, limit });
  if (/number expected/.test(reason)) return fact("value-not-number", about);
  const [, count] = /array length (\d+) expected/.exec(reason) ?? [];
  return count
    ? fact("value-wrong-length", { ...about, count })
    : fact("value-refused", { ...about, reason });
}

/** Why a call was refused, with the real names where MapLibre speaks of an unknown one. */
export function refusalOf(said: string, { layers, sources }: Style, layer?: Layer): Fact {
  const [, group, property] = said.match(/(paint|layout)\.([\w-]+): unknown property/) ?? [];
  const unknown = layer && property && unknownProperty(layer, group as Group, property);
  if (unknown) return unknown;
  const [, missing, name = missing] =
    said.match(/non-existing layer "(.*?)"|layer '(.*?)' does not exist/) ?? [];
  const ids = layers.map(({ id }) => id);
  if (name !== undefined) return fact("no-layer", { said, name, hint: suggestion(name, ids) });
  const [, source] = said.match(/source "(.*?)" not found/) ?? [];
  if (source !== undefined)
    return fact("no-source", {
      said,
      name: source,
      hint: suggestion(source, Object.keys(sources)),
    });
  return /already exists/.test(said) ? fact("name-taken", { said }) : valueRefusal(said);
}

/** For what the validator said of a layer that it was given alone. */
export const aboutLayerAt = (index: number, said: string): string =>
  said.replace(/^layers\[0]/, `layers[${index}]`);

function layerFault(said: string, style: Style, layer: Layer): Fault {
  const rest = said.replace(/^layers\[\d+](\.|: )?/, "").replace(/, previously used.*/, "");
  const cause = refusalOf(rest, style, layer);
  const [, group, key] = rest.match(/^(paint|layout)\.(.+): unknown property "\2"$/) ?? [];
  return {
    ...(cause.code === "no-property" ? cause : fact("in-layer", { layer: layer.id, cause })),
    layer,
    path: ["layers", String(style.layers.indexOf(layer)), ...pathIn(rest)],
    ...(key && { foreign: { key, group: group as Group } }),
  };
}

/** `said` is the validator's, about any part of `style`. */
export function faultOf(said: string, style: Style): Fault {
  const layer = style.layers[Number(said.match(/^layers\[(\d+)]/)?.[1])];
  if (layer) return layerFault(said, style, layer);
  const fault = { ...valueRefusal(said), path: pathIn(said) };
  const source = Object.keys(style.sources).find((id) =>
    [".", ":"].some((after) => said.startsWith(`sources.${id}${after}`)),
  );
  if (source === undefined) return { ...fault, root: said.match(/^[\w-]+/)?.[0] };
  const [, key] = said.match(/: unknown property "(.+)"$/) ?? [];
  const isOwn = key && Object.hasOwn(style.sources[source] ?? {}, key);
  return { ...fault, source, ...(isOwn && { foreign: { key } }) };
}

/** `said` is the validator's, about one of the few keys of a style that it does not name. */
export function rootFault(said: string, root: string): Fault {
  const named = said.startsWith(`${root}:`) ? said : `${root}.${said}`;
  return { ...valueRefusal(named), root, path: pathIn(named) };
}

/**
 * The warnings of MapLibre's worker come from expressions that met real features. `found` are the
 * problems known already: a layer that has one needs no second.
 */
export function warningProblems(
  warnings: Iterable<string>,
  before: Style,
  after: Style,
  found: Fact[],
): Fact[] {
  const olds = new Map(before.layers.map((layer) => [layer.id, layer]));
  const unexplained = after.layers.filter(({ id }) => !found.some((it) => it.params?.layer === id));
  return [...warnings].flatMap((said) => {
    const [, named, painted = ""] = said.match(/^layers\[(.+?)]\.(?:paint\.([\w-]+))?/) ?? [];
    // A change to other paint has MapLibre warn again of what was wrong before.
    const causeIn = (it?: Layer) => (named ? { ...it, paint: it?.paint?.[painted] } : it);
    const ids = unexplained
      .filter((it) => it.id === (named ?? it.id) && !equal(causeIn(it), causeIn(olds.get(it.id))))
      .map(({ id }) => id)
      .slice(0, 3);
    if (ids.length === 0) return [];
    // What a warning quotes is a value from the data, which the model must not see unasked.
    const warning = said.replace(/(value|convert|found) (['"]).*\2/s, "$1 “…”");
    const suspects = ids.map((id) => `"${id}"`).join(" or ");
    const code = /found null/.test(warning) ? "values-missing" : "values-unusable";
    return fact(code, { layer: ids.join("” / “"), suspects, warning });
  });
}
