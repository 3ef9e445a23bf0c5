/** What is wrong with a style or a property, in words that say how to mend it. No I/O. */

import {
  latest,
  type StyleSpecification,
  validateStyleMin,
} from "@maplibre/maplibre-gl-style-spec";
import { omit } from "es-toolkit";
import { messageOf } from "../../library/runtime/errors.ts";
import { nearest, suggest } from "../../library/runtime/nearest.ts";
import type { Layer, Source, Style } from "./style.ts";

export type Group = "paint" | "layout";

export interface Fault {
  message: string;
  /** The part that MapLibre cannot take: one of these three. */
  layer?: Layer;
  source?: string;
  root?: string;
  /** Set if the fault is only a key that MapLibre does not know, so that the part works without it. */
  foreign?: { key: string; group?: Group };
}

export interface PropertySpec {
  type: string;
  default?: unknown;
  values?: Record<string, unknown>;
}

export function propertiesOf(type: string, group: Group): Record<string, PropertySpec> {
  return (latest as unknown as Record<string, never>)[`${group}_${type}`] ?? {};
}

/** Why a layer cannot take this property, if it cannot. */
export function unknownProperty(
  layer: Pick<Layer, "id" | "type">,
  group: Group,
  name: string,
): string | undefined {
  const known = Object.keys(propertiesOf(layer.type, group));
  if (known.length === 0 || known.includes(name.replace(/-transition$/, ""))) return undefined;
  if (name === "[object Object]")
    return `Set one ${group} property at a time, as in (layerId, "${known.find((key) => key.endsWith("-color")) ?? known[0]}", value).`;
  const start = `The ${layer.type} layer "${layer.id}" has no ${group} property "${name}".`;
  const other = group === "paint" ? "layout" : "paint";
  if (name in propertiesOf(layer.type, other)) return `${start} It is a ${other} property.`;
  const ending = name.replace(/^[a-z]+-/, "-");
  const twin = known.find((candidate) => candidate === layer.type + ending);
  return `${start} ${suggest(twin ?? name, known)}`;
}

/** Keys that pass MapLibre's validation at a layer's top level, and do nothing there. */
export function misplacedKeys(layer: Layer): string[] {
  return Object.keys(layer).flatMap((key) => {
    const group = (["paint", "layout"] as const).find((g) => key in propertiesOf(layer.type, g));
    if (group)
      return [`"${key}" belongs in the "${group}" of layer "${layer.id}", not at its top level.`];
    const meant =
      /^(sourceLayer|source_layer|minZoom|maxZoom)$/.test(key) &&
      nearest(key, Object.keys(latest.layer));
    return meant ? [`In layer "${layer.id}", write "${meant}" for "${key}".`] : [];
  });
}

/** Adds the real names to those of MapLibre's messages that speak of an unknown one. */
export function withHint(message: string, { layers, sources }: Style, layer?: Layer): string {
  const [, group, name] = message.match(/(paint|layout)\.([\w-]+): unknown property/) ?? [];
  const hint = layer && name && unknownProperty(layer, group as Group, name);
  if (hint) return hint;
  const [, missing, quoted] =
    message.match(/non-existing layer "(.*?)"|layer '(.*?)' does not exist/) ?? [];
  const id = missing ?? quoted;
  if (id !== undefined)
    return `${message} ${suggest(
      id,
      layers.map((known) => known.id),
    )}`;
  const [, source] = message.match(/source "(.*?)" not found/) ?? [];
  if (source !== undefined) return `${message}. ${suggest(source, Object.keys(sources))}`;
  if (/already exists/.test(message)) return `${message} Change it, or remove it first.`;
  return message;
}

function validated(style: Style): string[] {
  const errors = validateStyleMin(style as unknown as StyleSpecification);
  return errors.filter(({ severity }) => severity !== "warning").map(({ message }) => message);
}

/** MapLibre only warns, and draws Mercator. A name with a colon may be one that the app added. */
export function unknownProjection(projection: unknown): string | undefined {
  const type =
    typeof projection === "string"
      ? projection
      : (Object(projection).type ?? Object(projection).name);
  if (typeof type !== "string" || /^(mercator|globe|vertical-perspective|identity)$|:/.test(type))
    return undefined;
  return (
    `MapLibre has no projection ${JSON.stringify(type)}, only "mercator" and "globe". Where there is a geo object, ` +
    'use await geo.project(name), with "equal-earth", "albers-usa", "auto" or an EPSG code.'
  );
}

export function faultsOf({ light, sky, terrain, projection, ...rest }: Style): Fault[] {
  // The validator's messages do not say which of these they are about, so each is tried alone.
  const unnamed = Object.entries({ light, sky, terrain, projection }).flatMap(([root, value]) =>
    value === undefined
      ? []
      : namedFaults({ version: 8, sources: {}, layers: [], [root]: value }).map(({ message }) => ({
          root,
          message: message.startsWith(`${root}:`) ? message : `${root}.${message}`,
        })),
  );
  const unknown = unknownProjection(projection);
  return [
    ...namedFaults(rest),
    ...unnamed,
    ...(unknown ? [{ root: "projection", message: unknown }] : []),
  ];
}

/** `style` without the keys that MapLibre does not know, such as Mapbox's. `faults` are its own. */
export function withoutForeignKeys(style: Style, faults = faultsOf(style)): Style {
  const [layers, sources] = [[...style.layers], { ...style.sources }];
  for (const { layer, source = "", foreign } of faults) {
    if (!foreign) continue;
    const { key, group } = foreign;
    const index = layer ? style.layers.indexOf(layer) : -1;
    const [owner, settings] = [layers[index], sources[source]];
    if (owner && group) layers[index] = { ...owner, [group]: omit(owner[group] ?? {}, [key]) };
    else if (settings) sources[source] = omit(settings, [key]) as Source;
  }
  return { ...style, layers, sources };
}

function namedFaults(style: Style): Fault[] {
  let messages: string[];
  try {
    messages = validated(style);
  } catch {
    // Some malformed values make the validator throw. Trying layer by layer finds which.
    messages = style.layers.flatMap((layer, index) => {
      try {
        return validated({ ...style, layers: [layer] }).map((m) =>
          m.replace(/^layers\[0]/, `layers[${index}]`),
        );
      } catch (error) {
        return [`layers[${index}]: ${messageOf(error)}`];
      }
    });
  }
  return [...new Set(messages)].map((message): Fault => {
    const [place = "", index] = message.match(/^layers\[(\d+)]\.?/) ?? [];
    const layer = index === undefined ? undefined : style.layers[Number(index)];
    if (layer) {
      const rest = message
        .slice(place.length)
        .replace(/^: /, "")
        .replace(/, previously used.*/, "");
      const fault = { layer, message: withHint(`Layer "${layer.id}": ${rest}`, style, layer) };
      const [, group, key] = rest.match(/^(paint|layout)\.(.+): unknown property "\2"$/) ?? [];
      return key ? { ...fault, foreign: { key, group: group as Group } } : fault;
    }
    const source = Object.keys(style.sources).find((id) =>
      [".", ":"].some((after) => message.startsWith(`sources.${id}${after}`)),
    );
    if (source !== undefined) {
      const [, key] = message.match(/: unknown property "(.+)"$/) ?? [];
      const isOwn = key && Object.hasOwn(style.sources[source] ?? {}, key);
      return isOwn ? { source, message, foreign: { key } } : { source, message };
    }
    return { root: message.match(/^[\w-]+/)?.[0], message };
  });
}
