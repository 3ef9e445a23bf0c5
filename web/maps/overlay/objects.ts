/** `annotations`, `legend`, `tooltips` and `timeline`, as run code sees them. */

import { pick } from "es-toolkit";
import type { FilterSpecification, Map as MapLibre } from "maplibre-gl";
import { isRecord } from "../../library/runtime/compare.ts";
import { listed } from "../../tables/wording.ts";
import type { Layer } from "../adapter/style.ts";
import type { Tables } from "../datasets/source-tables.ts";
import { tagOf } from "../drawing/stored.ts";
import type { Facts } from "../legend/column-facts.ts";
import { legendsOf } from "../legend/derive.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { holdsYears, SINCE, stateAt, timedFilter, timeSpanOf, UNTIL } from "../timeline/time.ts";
import { columnsIn, isSentence } from "./sentence.ts";
import {
  ANNOTATION_RULES,
  type Annotation,
  amended,
  isElement,
  LAYER_LEGEND_RULES,
  LEGEND_RULES,
  type LegendOptions,
  type Settings,
  settingsOf,
  TIMELINE_RULES,
  type Timeline,
  TOOLTIP_RULES,
  type Tooltip,
  writeSettings,
} from "./settings.ts";

const quoted = (names: string[]): string => listed(names, 20) || "none";

/** Puts `item` in the place of the one that `isOld`, or last. Without an item, it takes that away. */
function replaced<T>(items: T[], isOld: (item: T) => boolean, item?: T): T[] {
  const at = items.findIndex(isOld);
  return items.toSpliced(at < 0 ? items.length : at, 1, ...(item ? [item] : []));
}

/**
 * Gives the time clause to each layer of the timeline's source, and takes it from the others.
 * Where the slider cannot show, the clause lets every row through.
 */
export function filterByTime(map: MapLibre, facts: Facts): void {
  const style = styleOf(map);
  const { timeline } = settingsOf(style);
  if (!timeSpanOf(style, facts)) {
    for (const name of [SINCE, UNTIL]) map.setGlobalStateProperty(name, null);
  }
  const timed = style.layers.filter(({ source }) => source && source === timeline?.source);
  // A drawing's labels have a source of their own.
  const isItsLabel = (layer: Layer): boolean =>
    tagOf(layer).part === "label" && timed.some((it) => tagOf(it).id === tagOf(layer).id);
  for (const layer of style.layers) {
    const { id, filter } = layer;
    const column = timed.includes(layer) || isItsLabel(layer) ? timeline?.column : undefined;
    const wanted = timedFilter(filter, column);
    if (JSON.stringify(wanted) !== JSON.stringify(filter) && map.getLayer(id)) {
      map.setFilter(id, wanted as FilterSpecification);
    }
  }
}

/** A year as it is, or the year of a date. */
const yearOf = (date: number | string | Date): number =>
  /^-?\d{1,4}$/.test(String(date)) ? Number(date) : new Date(date).getUTCFullYear();

function checkAnnotation(annotation: Annotation): void {
  const { type, text, at, from, spec, bounds, popup } = annotation;
  const fail = (message: string): never => {
    throw new TypeError(`annotations.set: ${message}`);
  };
  if (!type) fail(`type must be ${ANNOTATION_RULES.type.wants}.`);
  if (type === "arrow" && !(at && from)) fail("an arrow needs from and at, each [lon, lat].");
  if (/^(marker|html-marker|popup)$/.test(type) && !at) fail(`a ${type} needs at: [lon, lat].`);
  if (isElement(annotation)) {
    if (text !== undefined || (type === "popup" && !popup))
      fail(`type "${type}" takes popup: {html}, and not text.`);
    return;
  }
  if (type === "chart" && (!spec || at)) fail("a chart comes from charts.set(id, spec, {place}).");
  if (type === "inset" && !bounds) fail("an inset needs bounds: [west, south, east, north].");
  if (at && /^(north|inset|locator)$/.test(type)) fail(`type "${type}" takes place, and not at.`);
  if (text === undefined && !/^(arrow|marker|scale|chart|north|inset|locator)$/.test(type))
    fail(`a ${type} needs text.`);
}

/**
 * `catchUp` brings the style up to date with the Markers and Popups that the run has made so far.
 * `reframe` is called when a title or the legend has changed.
 */
export function createObjects(
  map: MapLibre,
  { datasetOf, facts, visible }: Tables,
  catchUp: () => void,
  reframe = () => {},
) {
  function read(): Settings {
    catchUp();
    return settingsOf(styleOf(map));
  }

  function write(changes: Partial<Settings>): void {
    const style = styleOf(map);
    writeSettings(style, { ...settingsOf(style), ...changes });
    setStyle(map, style);
  }

  function sourceOfLayer(id: string): string {
    const layer = map.getLayer(id);
    if (layer) return layer.source;
    const drawn = map
      .getLayersOrder()
      .filter((name) => datasetOf(map.getLayer(name)?.source ?? ""));
    throw new Error(`There is no layer ${JSON.stringify(id)}. Layers with data: ${quoted(drawn)}.`);
  }

  const annotations = {
    list: (): Annotation[] => read().annotations,

    set(name: string, changes: Partial<Annotation>): void {
      const [id, all] = [String(name), read().annotations];
      const old = all.find((annotation) => annotation.id === id);
      const kept = old && (changes?.type ?? old.type) === old.type ? old : {};
      const given = amended<Annotation>("annotations.set", ANNOTATION_RULES, kept, changes);
      checkAnnotation(given);
      const annotation = Object.assign({ id }, given, { id });
      write({ annotations: replaced(all, (other) => other === old, annotation) });
      if (/title$|^source$/.test(given.type)) reframe();
    },

    remove(name: string): void {
      const [id, all] = [String(name), read().annotations];
      if (!all.some((annotation) => annotation.id === id)) {
        throw new Error(`There is no annotation "${id}". annotations.list() gives their ids.`);
      }
      write({ annotations: all.filter((annotation) => annotation.id !== id) });
    },
  };

  const legend = {
    get() {
      const shown = visible(styleOf(map));
      return legendsOf(shown.style, map.getZoom(), shown.facts);
    },

    set(layer: string | Settings["legend"], changes: Partial<LegendOptions> = {}): void {
      const settings = read();
      if (typeof layer !== "string") {
        write({ legend: amended("legend.set(options)", LEGEND_RULES, settings.legend, layer) });
        reframe();
        return;
      }
      sourceOfLayer(layer);
      if (!isRecord(changes)) {
        throw new TypeError("legend.set(layerId, options) takes an object, as in {hidden: true}.");
      }
      const { place, locale, ...own } = changes as Record<string, unknown>;
      const old = settings.legends.find((options) => options.layer === layer);
      const given = amended<LegendOptions>("legend.set", LAYER_LEGEND_RULES, old ?? {}, own);
      const options = { ...given, layer };
      const kept = Object.keys(options).length > 1 ? options : undefined;
      write({
        legend: amended("legend.set", LEGEND_RULES, settings.legend, {
          ...(place !== undefined && { place }),
          ...(locale !== undefined && { locale }),
        }),
        legends: replaced(settings.legends, (other) => other === old, kept),
      });
    },
  };

  const tooltips = {
    set(layer: string, shown: string[] | string | null): void {
      const all = datasetOf(sourceOfLayer(layer))?.columns;
      const names = all?.map(({ name }) => name);
      const given = isSentence(shown)
        ? { text: shown, columns: columnsIn(shown, all) }
        : { columns: typeof shown === "string" ? [shown] : shown };
      const base = { layer, readable: true };
      const tooltip = amended<Tooltip>("tooltips.set", TOOLTIP_RULES, base, given);
      const unknown = names && given.columns?.find((column) => !names.includes(column));
      if (names && unknown !== undefined) {
        throw new Error(`There is no column ${JSON.stringify(unknown)}. It has ${quoted(names)}.`);
      }
      const kept = given.columns?.length ? tooltip : undefined;
      write({ tooltips: replaced(read().tooltips, (other) => other.layer === layer, kept) });
    },
  };

  const timeline = {
    set(layer: string, column: string, options: Pick<Timeline, "days" | "years"> = {}): void {
      const source = !map.getLayer(layer) && map.getSource(layer) ? layer : sourceOfLayer(layer);
      const columns = datasetOf(source)?.columns ?? [];
      const dates = columns.filter(({ type }) => type === "date").map(({ name }) => name);
      const years = columns.filter((one) => holdsYears(one.name, one)).map(({ name }) => name);
      if (![...dates, ...years].includes(column)) {
        throw new Error(
          `${JSON.stringify(column)} is no column of dates or years in a dataset that "${layer}" draws with ` +
            `ds.source(). Date columns: ${quoted(dates)}. Year columns: ${quoted(years)}.`,
        );
      }
      const isYearly = years.includes(column);
      const rules = pick(TIMELINE_RULES, [isYearly ? "years" : "days"]);
      const base = { source, column, ...(isYearly && { unit: "year" }) };
      const [was, is] = [read().timeline, amended<Timeline>("timeline.set", rules, base, options)];
      write({ timeline: is });
      filterByTime(map, facts);
      const kept = was?.unit === is.unit ? map.getGlobalState()[UNTIL] : null;
      timeline.show(kept ?? (is.years ? (facts(source, column)?.max ?? null) : null));
    },

    show(date: number | string | Date | null): void {
      const settings = read().timeline;
      if (!settings)
        throw new Error("There is no time slider. Call timeline.set(layerId, column).");
      const named = settings.names?.indexOf(String(date)) ?? -1;
      if (settings.names && date !== null && named < 0)
        throw new TypeError(`timeline.show takes one of ${quoted(settings.names)}.`);
      const time =
        named >= 0
          ? named
          : date === null
            ? null
            : settings.unit
              ? yearOf(date)
              : new Date(date).getTime();
      if (Number.isNaN(time)) {
        const wanted = settings.unit ? "a year, as in 2024" : 'a date, as in "2024-05-01"';
        throw new TypeError(`timeline.show takes ${wanted}.`);
      }
      for (const [name, value] of Object.entries(stateAt(settings, time))) {
        map.setGlobalStateProperty(name, value);
      }
    },

    remove(): void {
      write({ timeline: undefined });
      filterByTime(map, facts);
    },
  };

  return { annotations, legend, tooltips, timeline };
}
