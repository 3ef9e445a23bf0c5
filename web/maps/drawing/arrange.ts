/** Writes a drawing's layers, sources, legend, tooltips and slider into a style. No I/O. */

import { omit, pickBy, sortBy } from "es-toolkit";
import { equal, type Fields } from "../../library/runtime/compare.ts";
import { freeName } from "../../library/runtime/free-name.ts";
import { isDataLayer, type Layer, type Style } from "../adapter/style.ts";
import { settingsOf, type Timeline, writeSettings } from "../overlay/settings.ts";
import { isSheet } from "../projections/stored.ts";
import { datasetIdOf, sourceFor } from "../tiles/url.ts";
import { timedFilter } from "../timeline/time.ts";
import { editedValues, within } from "./edits.ts";
import {
  FORMAT,
  isNoData,
  isTimed,
  layerOf,
  type Part,
  type Specification,
  specificationsIn,
  TAG,
  tagOf,
  writeSpecifications,
} from "./stored.ts";

/**
 * Fills go under lakes, borders and labels; marks under labels alone; a drawing's labels on top.
 * Fills with borders of their own cover the built-in ones of states, which are coarser.
 */
function placeFor(part: Part["part"], style: Style, id: string, isBordered: boolean): number {
  const isAbove = (layer: Layer): boolean => {
    const name = `${layer.id} ${layer["source-layer"]}`;
    if (part === "label" || part === "names" || part === "captions") return false;
    if (layer.type === "symbol" && layer.layout?.["text-field"]) return true;
    if (part === "line" || part === "circle" || part === "icon") return false;
    if (isBordered && /^(lakes lakes|state-borders state_borders)$/.test(name)) return false;
    return (
      (isNoData(part) || part === "base"
        ? isDataLayer(layer, style)
        : /^(line|circle|icon)$/.test(`${tagOf(layer).part}`)) ||
      name === "lakes lakes" ||
      (layer.type === "line" && /border|boundar|admin/i.test(name))
    );
  };
  // On a sheet, all lies above that.
  const floor = style.layers.findLastIndex((layer) => tagOf(layer).id === id && isSheet(layer));
  const at =
    part === "sheet" ? -1 : style.layers.findIndex((layer, at) => at > floor && isAbove(layer));
  return at < 0 ? style.layers.length : at;
}

/** `items`, with `own` in the place of those for the layers `olds`. */
function replacing<Item extends { layer: string }>(items: Item[], olds: string[], own: Item[]) {
  const kept = items.flatMap(
    (item) => own.find((it) => it.layer === item.layer) ?? (olds.includes(item.layer) ? [] : item),
  );
  return [...new Set([...kept, ...own])];
}

function timelineOf(values: Fields, source: string): Timeline | undefined {
  const time = within(values, "time.");
  const timeline = { source, ...(time.days || time.years ? omit(time, ["periods"]) : time) };
  return time.column ? (timeline as Timeline) : undefined;
}

/** Makes `style` show just what the specification gives. Without one, it takes the drawing out. */
export function arrange(style: Style, id: string, specification?: Specification): void {
  const { computed, edits = {} } = specification ?? {};
  const parts = (computed?.parts ?? [])
    .map((part) => ({ ...part, values: editedValues(part, edits) }))
    .filter(({ values }) => !values.removed);
  const [before, settings] = [{ ...style }, settingsOf(style)];
  const olds = style.layers.filter((layer) => tagOf(layer).id === id);
  const others = style.layers.filter((layer) => !olds.includes(layer));
  const isUnread = (source: unknown) => !style.layers.some((layer) => layer.source === source);
  style.layers = others;
  // Undo can leave one of its sources without a layer.
  const stray = [
    id,
    ...["centers", "absent", "gaps", "borders", "base", "names", "captions"].map(
      (suffix) => `${id}-${suffix}`,
    ),
  ].filter((name) => datasetIdOf(style.sources[name])?.includes("~"));
  const sources = [...olds.map(({ source = "" }) => source), ...stray];
  style.sources = omit(style.sources, sources.filter(isUnread));

  const isBordered = parts.some(({ part }) => part === "borders");
  const sourceIds = new Map<string, string>();
  let timeline: Timeline | undefined;
  // Going onto a sheet or off it, no layer keeps its place in the order.
  const isMoved = olds.some(isSheet) !== parts.some(({ part }) => part === "sheet");
  const sheetFirst = sortBy(parts, [({ part }) => Number(part !== "sheet")]);
  const layerFor = ({ part, dataset, values, attribution }: Part): Layer => {
    const old = layerOf(before, id, part, values.id);
    const draws = (name = "") =>
      datasetIdOf(style.sources[name] ?? before.sources[name]) === dataset;
    const wanted = sourceIds.size === 0 ? id : `${id}-${isTimed(part) ? "centers" : part}`;
    const source =
      sourceIds.get(dataset) ??
      (draws(old?.source) ? old?.source : undefined) ??
      freeName(wanted, (name) => name in style.sources && !draws(name));
    sourceIds.set(dataset, source);
    style.sources[source] ??= (draws(source) && before.sources[source]) || {
      ...sourceFor(dataset),
      ...(attribution && { attribution }),
    };
    timeline ??= timelineOf(values, source);
    const filter = timedFilter(values.filter, isTimed(part) ? timeline?.column : undefined);
    const layer = {
      ...pickBy(values, (_, key) => !/\.|^(tooltip|filter)$/.test(String(key))),
      type: String(values.type),
      id: freeName(String(values.id), (name) => style.layers.some((it) => it.id === name)),
      ...(part !== "sheet" && { source, "source-layer": "data" }),
      ...(filter !== undefined && { filter }),
      ...pickBy(
        { paint: within(values, "paint."), layout: within(values, "layout.") },
        (group) => !equal(group, {}),
      ),
      metadata: { ...within(values, "metadata."), [TAG]: { format: FORMAT, id, part } },
    } as Layer;
    const above = isMoved ? undefined : old && before.layers.slice(before.layers.indexOf(old) + 1);
    const next = above?.map((it) => style.layers.findIndex(({ id }) => id === it.id));
    const at = next
      ? (next.find((index) => index >= 0) ?? Infinity)
      : placeFor(part, style, id, isBordered && !isNoData(part));
    style.layers = style.layers.toSpliced(at, 0, layer);
    return layer;
  };
  const made = new Map(sheetFirst.map((part) => [part, layerFor(part)]));
  const layers = parts.flatMap((part) => made.get(part) ?? []);

  const oldIds = olds.map((layer) => layer.id);
  const noData = layers.find((layer) => isNoData(tagOf(layer).part))?.id;
  const each = parts.map(({ part, values }, at) => ({ part, values, layer: layers[at]?.id ?? "" }));
  const legends = each.flatMap(({ part, values, layer }) => {
    const options = { ...within(values, "legend."), ...(part === "fill" && noData && { noData }) };
    return equal(options, {}) ? [] : { ...options, layer };
  });
  const tooltips = each.flatMap(({ values, values: { tooltip: columns }, layer }) =>
    Array.isArray(columns) && columns[0] ? { layer, columns, ...within(values, "tooltip.") } : [],
  );
  const wasTimed = olds.some(({ source }) => source === settings.timeline?.source);
  const ids = [...oldIds, ...layers.map((layer) => layer.id)];
  const next = {
    ...settings,
    legends: replacing(settings.legends, ids, legends),
    tooltips: replacing(settings.tooltips, ids, tooltips),
    timeline: timeline ?? (wasTimed ? undefined : settings.timeline),
  };
  if (!equal(next, settings)) writeSettings(style, next);
  const all = specificationsIn(style);
  writeSpecifications(style, specification ? { ...all, [id]: specification } : omit(all, [id]));
}
