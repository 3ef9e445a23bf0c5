/** Tells a drawing's hand edits from what was computed, and lays them over that. No I/O. */

import { omit, omitBy, pickBy } from "es-toolkit";
import { equal, type Fields, keysOf } from "../../library/runtime/compare.ts";
import type { Layer, Style } from "../adapter/style.ts";
import { reclassed } from "../colors/classes.ts";
import { columnsOf } from "../legend/expression.ts";
import { settingsOf } from "../overlay/settings.ts";
import { datasetIdOf } from "../tiles/url.ts";
import { withoutTime } from "../timeline/time.ts";
import { amended, type DrawOptions } from "./options.ts";
import {
  type Computed,
  layerOf,
  type Part,
  restated,
  type Specification,
  TAG,
  tagOf,
} from "./stored.ts";

const COLOR = /paint\.(fill|line|circle|icon)-color$/;
const SIZE = /paint\.(circle-radius|line-width)$/;
const WORDING = /legend\.(title|sizeTitle|format|unit|labels)$/;
/** An option that a call gives takes the place of these edits, also if its value is the old one. */
const OVERRULED = {
  title: /legend\.title$/,
  tooltip: / tooltip(\.\w+)?$/,
  color: /^(fill|line|circle|icon) paint\.\1-color$/,
  label: /^label removed$/,
  borders: /^borders removed$/,
};

/** `{paint: {a: 1}}` as `{"paint.a": 1}`. */
export const flat = (groups: Record<string, object | undefined>): Fields =>
  Object.fromEntries(
    Object.entries(groups).flatMap(([group, fields = {}]) =>
      Object.entries(fields).map(([name, value]) => [`${group}.${name}`, value]),
    ),
  );

/** The fields whose keys start with `prefix`, without it. */
export const within = (fields: Fields, prefix: string): Fields =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) =>
      key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [],
    ),
  );

/** A part's values with its edits. Its legend loses the headings of columns that these replace. */
export function editedValues({ part, values }: Part, edits: Fields): Fields {
  const own = within(edits, `${part} `);
  const read = (fields: Fields, property: RegExp) =>
    columnsOf(Object.values(pickBy(fields, (_, key) => property.test(String(key)))));
  const isReplaced = (property: RegExp): boolean => {
    const [[old], now] = [read(values, property), read(own, property)];
    return old !== undefined && now.length > 0 && !now.includes(old);
  };
  const untrue = [
    ...(isReplaced(read(values, COLOR)[0] ? COLOR : SIZE) ? ["legend.title", "legend.format"] : []),
    ...(isReplaced(SIZE) ? ["legend.sizeTitle"] : []),
  ];
  return omitBy({ ...omit(values, untrue), ...own }, (value) => value == null);
}

function valuesOf(style: Style, layer: Layer, isMain: boolean): Fields {
  const { legends, tooltips, timeline } = settingsOf(style);
  const { paint, layout, filter, metadata, source, "source-layer": _, ...rest } = layer;
  const legend = legends.find((it) => it.layer === layer.id);
  const tooltip = tooltips.find((it) => it.layer === layer.id);
  return {
    ...{ ...rest, filter: withoutTime(filter) },
    ...flat({
      ...{ paint, layout, metadata: omit(metadata ?? {}, [TAG]) },
      legend: legend && omit(legend, ["layer", "noData"]),
      tooltip: tooltip && omit(tooltip, ["layer", "columns"]),
      time: isMain && timeline && timeline.source === source ? omit(timeline, ["source"]) : {},
    }),
    tooltip: tooltip?.columns,
  };
}

/**
 * With whatever the style has that the specification does not give. A copy of a layer, and one that
 * now draws something else, lose their tags in `style`, and are ordinary layers from then on.
 */
export function withEditsIn(style: Style, id: string, specification: Specification): Specification {
  let { asked, edits } = specification;
  const own: Layer[] = [];
  for (const [at, part] of (specification.computed?.parts ?? []).entries()) {
    const expected = editedValues(part, edits);
    const layer = layerOf(style, id, part.part, expected.id);
    const dataset = datasetIdOf(style.sources[layer?.source ?? ""]);
    const isOwn =
      layer && layer.type === expected.type && (!layer.source || dataset === part.dataset);
    const found = isOwn ? valuesOf(style, layer, at === 0) : { ...expected, removed: true };
    if (isOwn) own.push(layer);
    for (const key of keysOf(expected, found)) {
      if (equal(expected[key], found[key])) continue;
      // A slider needs the rows of all periods, so adding one changes the options.
      if (key === "time.column") asked = amended(asked, { time: found[key] ?? null });
      if (/^time\.(column|unit|periods|names)$/.test(key)) continue;
      const name = `${part.part} ${key}`;
      const isComputed = equal(found[key], part.values[key]) && name in edits;
      edits = isComputed ? omit(edits, [name]) : { ...edits, [name]: found[key] ?? null };
    }
  }
  for (const layer of style.layers)
    if (tagOf(layer).id === id && !own.includes(layer))
      layer.metadata = omit(layer.metadata ?? {}, [TAG]);
  return restated(specification, { ...specification, asked, edits });
}

const valueIn = ({ parts }: Computed, key: string): unknown => {
  const [part, name = ""] = key.split(/ (.*)/);
  return parts.find((it) => it.part === part)?.values[name];
};

/** The edits that outlast a call of `geo.draw`: those of the properties that it does not change. */
export function editsAfterCall(edits: Fields, old: Computed, next: Computed, given: DrawOptions) {
  const overruled = Object.entries(OVERRULED).filter(([name]) => Object(given)[name] !== undefined);
  const stays = (key: string): boolean =>
    (old.parts.length === 0 || equal(valueIn(old, key), valueIn(next, key))) &&
    key !== `${next.parts[0]?.part} removed` &&
    !overruled.some(([, keys]) => keys.test(key));
  return pickBy(edits, (_, key) => stays(String(key)));
}

/** Without the legend's words, which were written for other columns than those that it now shows. */
export const withoutWording = (edits: Fields): Fields =>
  omitBy(edits, (_, key) => WORDING.test(String(key)));

/** Classes that were only given other colours follow the data. A look that reads a lost column goes. */
export function editsForNewData(edits: Fields, old: Computed, next: Computed): Fields {
  const isLost = (name: string) => old.columns.includes(name) && !next.columns.includes(name);
  const entries = Object.entries(edits).flatMap(([key, edit]) => {
    const [was, is] = [valueIn(old, key), valueIn(next, key)];
    const isClassed = COLOR.test(key) && Array.isArray(was) && Array.isArray(is);
    const value = isClassed ? reclassed(edit, was, is) : edit;
    return / (paint|layout)\./.test(key) && columnsOf(value).some(isLost) ? [] : [[key, value]];
  });
  return next.shows ? Object.fromEntries(entries) : edits;
}
