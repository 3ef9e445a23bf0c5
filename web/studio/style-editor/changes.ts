/** Hand edits as data, and as the code that makes them. No I/O. */

import type { Layer, Style } from "tabwire/maplibre";
import { KEY, settingsOf } from "tabwire/maps/style";
import { call, literal, restyling } from "../edit-code.ts";

/** One property's new value. `undefined` unsets it. */
export type Change = { name: string; value: unknown } & (
  | { part: "paint" | "layout"; layer: string }
  | { part: "light" | "sky"; layer?: undefined }
);

function lineOf({ part, layer, name, value }: Change): string {
  if (part === "paint") return call("map.setPaintProperty", layer, name, value);
  if (part === "layout") return call("map.setLayoutProperty", layer, name, value);
  const noun = part === "light" ? "Light" : "Sky";
  return `map.set${noun}({ ...map.get${noun}(), ${literal(name)}: ${literal(value)} });`;
}

export const changeCode = (changes: Change[]): string => changes.map(lineOf).join("\n");

export function presentValue(style: Style, { part, layer, name }: Change): unknown {
  const owner = layer === undefined ? style : style.layers.find(({ id }) => id === layer);
  return (owner?.[part] as Record<string, unknown> | undefined)?.[name];
}

/** The style as it will be after `changes`. */
export function withChanges(style: Style, changes: Change[]): Style {
  const changed = <Owner extends Layer | Style>(owner: Owner, id?: string): Owner => {
    const copy: Record<string, unknown> = { ...owner };
    for (const { layer, part, name, value } of changes)
      if (layer === id) copy[part] = { ...Object(copy[part]), [name]: value };
    return copy as Owner;
  };
  return { ...changed(style), layers: style.layers.map((layer) => changed(layer, layer.id)) };
}

export const withName = (style: Style, id: string, name: string): Style => ({
  ...style,
  layers: style.layers.map((layer) => (layer.id === id ? { ...layer, id: name } : layer)),
});

export const isHidden = (layer: Layer): boolean => layer.layout?.visibility === "none";

const finding = (id: string): string => `((layer) => layer.id === ${literal(id)})`;

/** Lines of code on `style` that take a layer's legend options and tooltip along to its new id. */
function renamingLines(style: Style, id: string, name: string): string[] {
  const settings = settingsOf(style);
  return (["legends", "tooltips"] as const).flatMap((part) => {
    if (name === id || !settings[part].some(({ layer }) => layer === id)) return [];
    const own = `find((one) => one.layer === ${literal(id)})`;
    return `style.metadata[${literal(KEY)}].${part}.${own}.layer = ${literal(name)};`;
  });
}

export const renameCode = (style: Style, id: string, name: string): string =>
  restyling(
    `style.layers.find${finding(id)}.id = ${literal(name)};`,
    ...renamingLines(style, id, name),
  );

export const replaceLayerCode = (style: Style, id: string, layer: Layer): string =>
  restyling(
    `style.layers[style.layers.findIndex${finding(id)}] = ${literal(layer)};`,
    ...renamingLines(style, id, layer.id),
  );

/** Sets a key at a layer's top level, such as its source. The rest of the layer is not spelt out. */
export function layerKeyCode(id: string, key: string, value: unknown): string {
  const place = `style.layers.find${finding(id)}[${literal(key)}]`;
  return restyling(value === undefined ? `delete ${place};` : `${place} = ${literal(value)};`);
}

/** With `keepData`, inline GeoJSON stays as it is without being spelt out. */
export function replaceSourceCode(id: string, source: unknown, keepData: boolean): string {
  const place = `style.sources[${literal(id)}]`;
  const value = keepData ? `{ ...${literal(source)}, data: ${place}.data }` : literal(source);
  return restyling(`${place} = ${value};`);
}

export const removeSourceCode = (id: string): string =>
  restyling(
    `style.layers = style.layers.filter((layer) => layer.source !== ${literal(id)});`,
    `delete style.sources[${literal(id)}];`,
  );

export function duplicateCode(id: string, copy: string, under: string | undefined): string {
  const layer = `{ ...map.getStyle().layers.find${finding(id)}, id: ${literal(copy)} }`;
  return `map.addLayer(${layer}${under === undefined ? "" : `, ${literal(under)}`});`;
}

const moveLine = (id: string, under: string | undefined): string =>
  under === undefined ? call("map.moveLayer", id) : call("map.moveLayer", id, under);

/** Puts the layers `moved` just under the one now at `index` of `order`, or on top. */
export function moveCode(order: string[], moved: string[], index: number): string {
  const under = order.slice(index).find((id) => !moved.includes(id));
  return order.flatMap((id) => (moved.includes(id) ? moveLine(id, under) : [])).join("\n");
}

/** Moves each layer past its own next neighbour. It is empty if they are at that end already. */
export function nudgeCode(order: string[], moved: string[], direction: 1 | -1): string {
  const now = [...order];
  const lines = (direction > 0 ? order.toReversed() : order).flatMap((id) => {
    const index = now.indexOf(id);
    const neighbour = now[index + direction];
    if (!moved.includes(id) || neighbour === undefined || moved.includes(neighbour)) return [];
    [now[index], now[index + direction]] = [neighbour, id];
    return moveLine(id, now[index + direction + 1]);
  });
  return lines.join("\n");
}
