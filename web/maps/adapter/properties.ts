/** Which properties a layer takes, and where. No I/O. */

import { latest } from "@maplibre/maplibre-gl-style-spec";
import type { StylePropertySpecification } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import { nearest, suggestion } from "../../library/runtime/nearest.ts";
import { fact } from "../codes.ts";
import type { Layer } from "./style.ts";

export type Group = "paint" | "layout";

export function propertiesOf(
  type: string,
  group: Group,
): Record<string, StylePropertySpecification> {
  return (latest as unknown as Record<string, never>)[`${group}_${type}`] ?? {};
}

/** Why a layer cannot take this property, if it cannot. */
export function unknownProperty(
  layer: Pick<Layer, "id" | "type">,
  group: Group,
  name: string,
): Fact | undefined {
  const known = Object.keys(propertiesOf(layer.type, group));
  if (known.length === 0 || known.includes(name.replace(/-transition$/, ""))) return undefined;
  if (name === "[object Object]")
    return {
      message: `Set one ${group} property at a time, as in (layerId, "${known.find((key) => key.endsWith("-color")) ?? known[0]}", value).`,
    };
  const about = { type: layer.type, layer: layer.id, group, name };
  const other = group === "paint" ? "layout" : "paint";
  if (name in propertiesOf(layer.type, other))
    return fact("no-property", { ...about, hint: fact("other-group", { group: other }) });
  const ending = name.replace(/^[a-z]+-/, "-");
  const twin = known.find((candidate) => candidate === layer.type + ending);
  return fact("no-property", { ...about, hint: suggestion(twin ?? name, known) });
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
