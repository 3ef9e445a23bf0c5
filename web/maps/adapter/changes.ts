/** Words the difference between two snapshots of a map. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { groupBy, mapValues, maxBy, omit } from "es-toolkit";
import { equal, isRecord, keysOf } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { differences, endsOf, fromTo } from "../../library/runtime/undo/differences.ts";
import { type codes, fact } from "../codes.ts";
import { STATE_KEY, stateChanges } from "./saved-state.ts";
import type { Camera, MapSnapshot } from "./snapshot.ts";
import type { Layer } from "./style.ts";

/** The same thing said of more layers than this is said once. */
const MOST_APART = 3;
const NAMING = /^(get|has|!has|var|let|feature-state|global-state)$/;

/** The fewest layers whose moving explains the new order. */
export function movedIds(before: Layer[], after: Layer[]): string[] {
  const places = new Map(before.map(({ id }, index) => [id, index]));
  const ids = after.map(({ id }) => id).filter((id) => places.has(id));
  const order = ids.map((id) => places.get(id) ?? 0);
  if (order.every((place, i) => place >= (order[i - 1] ?? 0))) return [];
  const runs: number[][] = [];
  const longest = (some: number[][]): number[] => maxBy(some, ({ length }) => length) ?? [];
  for (const place of order) {
    runs.push([...longest(runs.filter((run) => (run.at(-1) ?? 0) < place)), place]);
  }
  const stayed = new Set(longest(runs));
  return ids.filter((id) => !stayed.has(places.get(id) ?? 0));
}

/**
 * Hides text that code may have taken from a table, such as the labels of a `match`: cells reach
 * the model only when code returns them. What the code itself spells out is no secret.
 */
function masked(value: unknown, code: string): unknown {
  if (typeof value === "string") return Color.parse(value) || code.includes(value) ? value : "…";
  if (isRecord(value)) return mapValues(value, (item) => masked(item, code));
  if (!Array.isArray(value)) return value;
  const [operator] = value;
  if (NAMING.test(operator)) return value;
  const isList = (index: number): boolean =>
    operator === "literal" ||
    (operator === "match" && index > 1 && index % 2 === 0 && index < value.length - 1);
  const list = (items: unknown): unknown =>
    Array.isArray(items) ? items.map((item) => masked(item, code)) : masked(items, code);
  return value.map((item, i) =>
    i === 0 && typeof item === "string" ? item : isList(i) ? list(item) : masked(item, code),
  );
}

function maskedDifferences(path: string, before: unknown, after: unknown, code: string): Fact[] {
  const lines = differences(path, masked(before, code), masked(after, code));
  return lines.length > 0 || equal(before, after) ? lines : [{ message: `${path} changed` }];
}

type LayerCode = Extract<keyof typeof codes, `layers-${string}`>;
type LayerChange = { kind: LayerCode; what: string; verb?: string; to?: string };

function kindOf(property: string, value: unknown): LayerCode {
  if (property === "visibility") return value === "none" ? "layers-hidden" : "layers-shown";
  if (/^(filter|minzoom|maxzoom)$/.test(property)) return "layers-filtered";
  if (property.endsWith("-color")) return "layers-recoloured";
  if (/-(radius|width|size|height)$/.test(property)) return "layers-resized";
  return property.startsWith("text-") ? "layers-relabelled" : "layers-restyled";
}

function propertyChanges(before: Layer, after: Layer, code: string): LayerChange[] {
  const flat = ({ paint, layout, metadata, ...others }: Layer) =>
    ({ ...others, ...layout, ...paint }) as Record<string, unknown>;
  const [a, b] = [flat(before), flat(after)];
  const lines = keysOf(a, b).flatMap((name) => {
    if (equal(a[name], b[name])) return [];
    const show = (value: unknown): unknown =>
      typeof value === "string" && name !== "text-field" ? value : masked(value, code);
    const { from, to } = endsOf(show(a[name]), show(b[name]));
    return { kind: kindOf(name, b[name]), what: `${name}: ${from} → ${to}`, to };
  });
  const others = maskedDifferences("metadata", before.metadata ?? {}, after.metadata ?? {}, code);
  return [
    ...lines,
    ...others.map(({ message }) => ({ kind: "layers-restyled" as const, what: message })),
  ];
}

function layerChanges(before: Layer[], after: Layer[], code: string): Fact[] {
  const found: (LayerChange & { id: string; detail?: string })[] = [];
  const say = (verb: "added" | "moved" | "removed", id: string, detail = "") =>
    found.push({ kind: `layers-${verb}`, what: verb, verb, id, detail });
  const olds = new Map(before.map((layer) => [layer.id, layer]));
  const news = new Set(after.map(({ id }) => id));
  const moved = new Set(movedIds(before, after));
  for (const [index, layer] of after.entries()) {
    const [below, above] = [after[index - 1], after[index + 1]];
    const place = !above
      ? "on top"
      : below
        ? `above "${below.id}", under "${above.id}"`
        : "at the bottom";
    const old = olds.get(layer.id);
    if (!old) say("added", layer.id, ` (${layer.type}, ${place})`);
    if (moved.has(layer.id)) say("moved", layer.id, ` (now ${place})`);
    if (old && !equal(old, layer))
      for (const change of propertyChanges(old, layer, code))
        found.push({ ...change, id: layer.id });
  }
  for (const { id } of before) if (!news.has(id)) say("removed", id);

  return Object.values(groupBy(found, ({ what }) => what)).flatMap((alike) => {
    const isApart = alike.length <= MOST_APART;
    return alike
      .slice(0, isApart ? undefined : 1)
      .map(({ kind, id, what, detail = "", ...marks }) =>
        isApart
          ? fact(kind, { ...marks, layers: [id], count: 1, what: what + detail })
          : fact(kind, {
              ...marks,
              layers: alike.slice(0, 5).map(({ id }) => id),
              count: alike.length,
              what,
            }),
      );
  });
}

function keyedChanges(
  noun: "source" | "image",
  before: Record<string, unknown>,
  after: Record<string, unknown>,
): Fact[] {
  return keysOf(before, after).flatMap((id) => {
    if (equal(before[id], after[id])) return [];
    const verb = id in before ? (id in after ? "changed" : "removed") : "added";
    return fact(`${noun}-changed`, { id, verb });
  });
}

function cameraChanges(before: Camera, after: Camera): Fact[] {
  const short = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value, (_, n) => (typeof n === "number" ? Number(n.toFixed(3)) : n)));
  const parts = (Object.keys(after) as (keyof Camera)[])
    .filter((key) => !equal(before[key], after[key]))
    .map((key) => `${key} ${fromTo(short(before[key]), short(after[key]))}`);
  return parts.length > 0 ? [fact("camera-moved", { parts })] : [];
}

function settingChange(change: Fact): Fact {
  const path = String(change.params?.path);
  if (path === "style.name") return fact("basemap-changed", { change });
  if (path.startsWith("style.projection")) return fact("projection-changed", { change });
  const isTime = /^map\.globalState\.tabwire:(since|until)/.test(path);
  return fact(isTime ? "slider-changed" : "setting-changed", { change });
}

/** `code` is the run's code. */
export function changesOf(before: MapSnapshot, after: MapSnapshot, code: string): Fact[] {
  const sourcesOf = ({ style, data }: MapSnapshot) =>
    mapValues(style.sources, (source, id) => [source, data[id]]);
  const rootOf = ({ style: { layers, sources, metadata, ...root } }: MapSnapshot) => root;
  // A drawing's specification would say each change of its layers again.
  const metadataOf = ({ style }: MapSnapshot) =>
    omit(style.metadata ?? {}, [STATE_KEY, "tabwire:drawings"]);
  return [
    ...cameraChanges(before.camera, after.camera),
    ...keyedChanges("source", sourcesOf(before), sourcesOf(after)),
    ...layerChanges(before.style.layers, after.style.layers, code),
    ...keyedChanges("image", before.images, after.images),
    ...differences("style", rootOf(before), rootOf(after)).map(settingChange),
    ...maskedDifferences("style.metadata", metadataOf(before), metadataOf(after), code).map(
      (change) => fact("metadata-changed", { change }),
    ),
    ...stateChanges(before.style, after.style),
    ...differences("map", before.behaviour, after.behaviour).map(settingChange),
  ];
}
