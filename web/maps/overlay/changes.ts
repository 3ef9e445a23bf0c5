/** Words what changed in the settings. Their text may come from cells, so none is quoted. */

import { countBy } from "es-toolkit";
import { equal } from "../../library/runtime/compare.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { type Annotation, KEY, type Settings, settingsOf } from "./settings.ts";

const verb = (before: unknown, after: unknown): string =>
  before ? (after ? "changed" : "removed") : "added";

function listChanges<T>(before: T[], after: T[], key: keyof T, name: (item: T) => string) {
  const [olds, news] = [before, after].map((items) => new Map(items.map((one) => [one[key], one])));
  return [...new Map([...(olds ?? []), ...(news ?? [])])].flatMap(([id, item]) => {
    const [was, is] = [olds?.get(id), news?.get(id)];
    return equal(was, is) ? [] : `${name(item)} ${verb(was, is)}`;
  });
}

function settingsChanges(before: Settings, after: Settings): string[] {
  const ofLayer = (noun: string) => (item: { layer: string }) => `${noun} of "${item.layer}"`;
  const kindOf = ({ type }: Annotation) => `annotation (${type})`;
  const lines = listChanges(before.annotations, after.annotations, "id", kindOf);
  return [
    ...Object.entries(countBy(lines, (line) => line)).map(([line, count]) =>
      count > 1 ? `${line}, ${count} times` : line,
    ),
    ...(equal(before.css, after.css) ? [] : ["annotations' CSS changed"]),
    ...(equal(before.legend, after.legend) ? [] : ["legend changed"]),
    ...listChanges(before.legends, after.legends, "layer", ofLayer("legend options")),
    ...listChanges(before.tooltips, after.tooltips, "layer", ofLayer("tooltip")),
    ...(equal(before.timeline, after.timeline)
      ? []
      : [`time slider ${verb(before.timeline, after.timeline)}`]),
  ];
}

/** The map's own wording for the rest, which would otherwise spell the metadata out. */
export function changesWith(
  others: (before: MapSnapshot, after: MapSnapshot) => string[],
  before: MapSnapshot,
  after: MapSnapshot,
): string[] {
  const own = settingsChanges(settingsOf(before.style), settingsOf(after.style));
  if (own.length === 0) return others(before, after);
  const bare = (snapshot: MapSnapshot): MapSnapshot => {
    const { [KEY]: _, ...metadata } = snapshot.style.metadata ?? {};
    return { ...snapshot, style: { ...snapshot.style, metadata } };
  };
  return [...others(bare(before), bare(after)), ...own];
}
