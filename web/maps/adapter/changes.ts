/** Words the difference between two snapshots of a map. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { mapValues, maxBy, omit } from "es-toolkit";
import { equal, isRecord, keysOf } from "../../library/runtime/compare.ts";
import { differences, fromTo } from "../../library/runtime/differences.ts";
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

function maskedDifferences(path: string, before: unknown, after: unknown, code: string): string[] {
  const lines = differences(path, masked(before, code), masked(after, code));
  return lines.length > 0 || equal(before, after) ? lines : [`${path} changed`];
}

function propertyChanges(before: Layer, after: Layer, code: string): string[] {
  const flat = ({ paint, layout, metadata, ...others }: Layer) =>
    ({ ...others, ...layout, ...paint }) as Record<string, unknown>;
  const [a, b] = [flat(before), flat(after)];
  const lines = keysOf(a, b).flatMap((name) => {
    if (equal(a[name], b[name])) return [];
    const show = (value: unknown): unknown =>
      typeof value === "string" && name !== "text-field" ? value : masked(value, code);
    return `${name}: ${fromTo(show(a[name]), show(b[name]))}`;
  });
  // A drawing's record of its layer would say each change of paint again, stop by stop.
  const [old, now] = [before, after].map(({ metadata = {} }) =>
    lines.length > 0 ? omit(Object(metadata), ["tabwire:draw"]) : metadata,
  );
  return [...lines, ...maskedDifferences("metadata", old, now, code)];
}

function layerChanges(before: Layer[], after: Layer[], code: string): string[] {
  const said = new Map<string, { id: string; detail: string }[]>();
  const say = (what: string, id: string, detail = ""): void => {
    said.set(what, [...(said.get(what) ?? []), { id, detail }]);
  };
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
      for (const line of propertyChanges(old, layer, code)) say(line, layer.id);
  }
  for (const { id } of before) if (!news.has(id)) say("removed", id);

  return [...said].flatMap(([what, layers]) => {
    if (layers.length <= MOST_APART)
      return layers.map(({ id, detail }) => `layer "${id}" ${what}${detail}`);
    const names = layers.slice(0, 5).map(({ id }) => `"${id}"`);
    return `${layers.length} layers (${names.join(", ")}${layers.length > 5 ? ", …" : ""}) ${what}`;
  });
}

function keyedChanges(
  noun: string,
  before: Record<string, unknown>,
  after: Record<string, unknown>,
): string[] {
  return keysOf(before, after).flatMap((id) => {
    if (equal(before[id], after[id])) return [];
    return `${noun} "${id}" ${id in before ? (id in after ? "changed" : "removed") : "added"}`;
  });
}

function cameraChanges(before: Camera, after: Camera): string[] {
  const short = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value, (_, n) => (typeof n === "number" ? Number(n.toFixed(3)) : n)));
  const parts = (Object.keys(after) as (keyof Camera)[])
    .filter((key) => !equal(before[key], after[key]))
    .map((key) => `${key} ${fromTo(short(before[key]), short(after[key]))}`);
  return parts.length > 0 ? [`camera: ${parts.join(", ")}`] : [];
}

/** `code` is the run's code. */
export function changesOf(before: MapSnapshot, after: MapSnapshot, code: string): string[] {
  const sourcesOf = ({ style, data }: MapSnapshot) =>
    mapValues(style.sources, (source, id) => [source, data[id]]);
  const rootOf = ({ style: { layers, sources, metadata, ...root } }: MapSnapshot) => root;
  const metadataOf = ({ style }: MapSnapshot) => omit(style.metadata ?? {}, [STATE_KEY]);
  return [
    ...cameraChanges(before.camera, after.camera),
    ...keyedChanges("source", sourcesOf(before), sourcesOf(after)),
    ...layerChanges(before.style.layers, after.style.layers, code),
    ...keyedChanges("image", before.images, after.images),
    ...differences("style", rootOf(before), rootOf(after)),
    ...maskedDifferences("style.metadata", metadataOf(before), metadataOf(after), code),
    ...stateChanges(before.style, after.style),
    ...differences("map", before.behaviour, after.behaviour),
  ];
}
