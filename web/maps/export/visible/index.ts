/**
 * Decides what the reader of a map can get to see. Every export holds that and no more, and the
 * live legend and slider go by it too, so that an export looks like the map. No I/O.
 */

import { mapValues, memoize, omit, once, pick, pickBy, range } from "es-toolkit";
import { isEmpty } from "es-toolkit/compat";
import { equal } from "../../../library/runtime/compare.ts";
import { faultsOf } from "../../adapter/faults.ts";
import { STATE_KEY, savedStateOf, writeSavedState } from "../../adapter/saved-state.ts";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import { type Layer, type Style, setMetadata } from "../../adapter/style.ts";
import { isBuiltIn } from "../../basemap/built-in.ts";
import { TAG as DRAWING, KEY as DRAWINGS } from "../../drawing/stored.ts";
import type { Facts } from "../../legend/column-facts.ts";
import { legendsOf } from "../../legend/derive.ts";
import { settingsOf, type Timeline, writeSettings } from "../../overlay/settings.ts";
import {
  compiled,
  isNode,
  LAST_ZOOM,
  type State,
  stateIn,
  stateRead,
} from "../../style/expressions.ts";
import { timeSpanOf } from "../../timeline/time.ts";
import { imagesShown } from "./images.ts";
import type { Reader } from "./shown-rows.ts";
import { stateIdOf, type Table } from "./table.ts";
import { VisibleSource, withoutHiddenLooks } from "./visible-source.ts";

export interface WholeMap {
  style: Style;
  behaviour: Pick<MapSnapshot["behaviour"], "minZoom" | "maxZoom" | "globalState">;
  /** Undefined for a source whose rows are elsewhere, such as on a server. */
  tableOf(source: string): Table | undefined;
  /** Of whole columns. */
  facts: Facts;
}

/**
 * A page has the slider, and the map's limits of zoom. A style has neither. `opened` are the layers
 * on inline data as they came in a file of the person's, which they get back.
 */
export type Medium = { kind: "page" } | { kind: "style"; opened: Layer[] };

function isOn({ layout }: Layer, state: State): boolean {
  const { visibility } = layout ?? {};
  return (isNode(visibility) ? compiled(visibility, state)?.(0) : visibility) !== "none";
}

/** The layers that MapLibre draws of a source that holds its own rows. */
function drawnFrom({ style, behaviour }: WholeMap, id: string): Layer[] {
  const isTiled = style.sources[id]?.type === "vector";
  const layers = style.layers.filter(
    (layer) =>
      layer.source === id &&
      isOn(layer, behaviour.globalState) &&
      (!isTiled || layer["source-layer"] === "data"),
  );
  const source = isTiled ? { type: "vector", url: "" } : { type: "geojson", data: "" };
  const sources = {
    [id]: { ...source, ...pick(style.sources[id] ?? source, ["lineMetrics" as "type"]) },
  };
  const faults = faultsOf({ ...style, sources, layers }).filter(({ foreign }) => !foreign);
  return layers.filter((layer) => !faults.some((fault) => fault.layer === layer));
}

const sliderOf = (style: Style, facts: Facts, { kind }: Medium) =>
  kind === "page" && timeSpanOf(style, facts) ? settingsOf(style).timeline : undefined;

function sourcesOf(map: WholeMap, medium: Medium): (id: string) => VisibleSource | undefined {
  const { style, behaviour, facts } = map;
  const { tooltips } = settingsOf(style);
  const isPage = medium.kind === "page";
  const reader: Reader = {
    ...{ state: behaviour.globalState, tooltips, slider: sliderOf(style, facts, medium) },
    ...(isPage ? pick(behaviour, ["minZoom", "maxZoom"]) : { minZoom: 0, maxZoom: LAST_ZOOM }),
  };
  return memoize((id: string) => {
    const [table, source] = [map.tableOf(id), style.sources[id]];
    if (!table || !source) return undefined;
    const untouched = style.layers.filter((layer) => {
      const original = originalOf(layer, medium);
      return layer.source === id && original && equal(original.filter, layer.filter);
    });
    const [saved] = Object.values(savedStateOf(style)[id] ?? {});
    const stateAt = saved && ((row: number) => saved[stateIdOf(table, source, row)]);
    const layers = drawnFrom(map, id);
    return new VisibleSource(
      stateAt ? { ...table, stateAt } : table,
      source,
      layers,
      reader,
      untouched,
    );
  });
}

const originalOf = ({ id, source }: Layer, medium: Medium): Layer | undefined =>
  medium.kind === "page"
    ? undefined
    : medium.opened.findLast((layer) => layer.id === id && layer.source === source);

function factsOf({ facts }: WholeMap, sourceOf: ReturnType<typeof sourcesOf>): Facts {
  const of = memoize((source: string) =>
    memoize((column: string) => {
      const whole = facts(source, column);
      return whole && sourceOf(source)?.factsOf(column, whole);
    }),
  );
  return (source, column) => of(source)(column);
}

/** For legends and the slider, on the screen and in pictures. Rows are read only where one asks. */
export function visibleOverlay(map: WholeMap): { style: Style; facts: Facts } {
  const [{ style }, sourceOf] = [map, sourcesOf(map, { kind: "page" })];
  const layers = style.layers.map((layer) => {
    const hides = (input: unknown, value: unknown): boolean =>
      isNode(input) && (sourceOf(layer.source ?? "")?.hides(input, value) ?? false);
    const { paint } = withoutHiddenLooks({ ...layer, layout: {} }, hides);
    return equal(paint, layer.paint) ? layer : { ...layer, paint };
  });
  return { style: { ...style, layers }, facts: factsOf(map, sourceOf) };
}

function pruneSettings(
  style: Style,
  sources: Map<string, VisibleSource>,
  facts: Facts,
  timeline?: Timeline,
) {
  const settings = settingsOf(style);
  const layerOf = (id: string) => style.layers.find((layer) => layer.id === id);
  const worded = once(() =>
    JSON.stringify(range(LAST_ZOOM).map((zoom) => legendsOf(style, zoom, facts))),
  );
  const kept = {
    ...settings,
    tooltips: settings.tooltips.filter(({ layer }) => layerOf(layer)),
    legends: settings.legends.flatMap((options) => {
      const [layer, { labels }] = [layerOf(options.layer), options];
      const withheld = sources.get(layer?.source ?? "")?.withheld;
      if (!layer || !labels || !withheld) return layer ? options : [];
      const shown = pickBy(labels, (label) => worded().includes(JSON.stringify(label)));
      return { ...options, labels: omit(shown as typeof labels, [...withheld]) };
    }),
    timeline,
  };
  if (!equal(kept, settings)) writeSettings(style, kept);
}

/** Of a source on a server, the state of any feature may show. */
function pruneFeatureState(style: Style, sources: Map<string, VisibleSource>): void {
  const kept = mapValues(savedStateOf(style), (layers, id) => {
    const looks = style.layers.flatMap(({ source, paint }) => (source === id ? [paint] : []));
    return mapValues(
      layers,
      (features) =>
        sources.get(id)?.featureState() ?? mapValues(features, (one) => stateRead(looks, one)),
    );
  });
  if (STATE_KEY in (style.metadata ?? {})) writeSavedState(style, kept);
}

function withoutNotes({ metadata, ...layer }: Layer, { kind }: Medium): Layer {
  const kept =
    kind === "page" ? pick(metadata ?? {}, ["maputnik:role"]) : omit(metadata ?? {}, [DRAWING]);
  const isSame = kind === "style" && metadata !== undefined && !(DRAWING in Object(metadata));
  return isSame ? { ...layer, metadata } : isEmpty(kept) ? layer : { ...layer, metadata: kept };
}

/** The style comes without its sources' rows, which `sources` gives. `images` are ids. */
export function visibleMap(map: WholeMap, medium: Medium, images: string[] = []) {
  const { style: whole, behaviour } = map;
  const isPage = medium.kind === "page";
  const sourceOf = sourcesOf(map, medium);
  const sources = new Map<string, VisibleSource>();
  for (const id of Object.keys(whole.sources)) {
    const source = sourceOf(id);
    if (source) sources.set(id, source);
  }

  const layers = whole.layers.flatMap((layer) => {
    const [id = "", original] = [layer.source, originalOf(layer, medium)];
    const source = sources.get(id);
    if (source?.draws(layer) || (original && equal(original.filter, layer.filter)))
      return source?.layerFor(layer) ?? layer;
    if (source) return original ? source.layerFor({ ...layer, filter: original.filter }) : [];
    // The overlay takes its colours from the basemap's ground, also if that is off.
    const isGround = id === "" || isBuiltIn(whole.sources[id] ?? { type: "" });
    return !isPage || isGround || isOn(layer, behaviour.globalState) ? layer : [];
  });
  const isRead = (id: string): boolean =>
    layers.some(({ source }) => source === id) || Object(whole.terrain).source === id;
  const kept = Object.entries(whole.sources).flatMap(([id, source]) => {
    const isSpare = isPage || (sources.has(id) && source.type === "vector");
    return isSpare && !isRead(id) ? [] : [[id, sources.get(id)?.sourceFor() ?? source]];
  });
  const style: Style = structuredClone({
    ...whole,
    sources: Object.fromEntries(kept),
    layers: layers.map((layer) => withoutNotes(layer, medium)),
  });

  const facts = factsOf(map, sourceOf);
  pruneSettings(style, sources, facts, sliderOf(whole, facts, medium));
  pruneFeatureState(style, sources);
  // A specification names its filter and its categories, and needs a dataset that no export has.
  if (DRAWINGS in (style.metadata ?? {})) setMetadata(style, DRAWINGS);
  if (isPage && style.metadata)
    style.metadata = pickBy(style.metadata, (_, key) => String(key).startsWith("tabwire:"));
  const read = stateIn([
    style.layers.map(({ filter, paint, layout }) => [filter, paint, layout]),
    Object.values(omit(style, ["layers", "sources", "metadata", "state"])),
  ]);
  if (style.state && (isPage || medium.opened.length === 0))
    style.state = pick(Object(style.state), read);
  const state = pick(behaviour.globalState, read);
  return { style, sources, facts, state, images: imagesShown(style, sources, images) };
}
