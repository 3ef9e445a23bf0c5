/** Words what changed in the settings. Their text may come from cells, so none is quoted. */

import { omit, uniqWith } from "es-toolkit";
import { equal, keysOf } from "../../library/runtime/compare.ts";
import type { Fact, Message } from "../../library/runtime/facts.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { fact } from "../codes.ts";
import { KEY as THEME, themeIn } from "../theme/options.ts";
import { type Annotation, KEY, type Settings, settingsOf } from "./settings.ts";

const verb = (before: unknown, after: unknown): string =>
  before ? (after ? "changed" : "removed") : "added";

function listChanges<T>(before: T[], after: T[], key: keyof T): [item: T, verb: string][] {
  const [olds, news] = [before, after].map((items) => new Map(items.map((one) => [one[key], one])));
  return [...new Map([...(olds ?? []), ...(news ?? [])])].flatMap(([id, item]) => {
    const [was, is] = [olds?.get(id), news?.get(id)];
    return equal(was, is) ? [] : [[item, verb(was, is)]];
  });
}

function annotationChanges(before: Annotation[], after: Annotation[]): Fact[] {
  const all = listChanges(before, after, "id").map(([{ type }, verb]) => ({ type, verb }));
  return uniqWith(all, equal).map((change) => {
    const { length } = all.filter((other) => equal(other, change));
    const params = { ...change, times: length > 1 ? `, ${length} times` : "" };
    if (change.type === "title" || change.type === "subtitle")
      return fact(change.verb === "removed" ? "title-removed" : "title-written", params);
    return fact(change.type === "chart" ? "chart-changed" : "annotation-changed", params);
  });
}

function settingsChanges(before: Settings, after: Settings): Fact[] {
  const ifChanged = (key: keyof Settings, said: Fact) =>
    equal(before[key], after[key]) ? [] : [said];
  const change = `time slider ${verb(before.timeline, after.timeline)}`;
  return [
    ...annotationChanges(before.annotations, after.annotations),
    ...ifChanged("css", fact("css-changed")),
    ...ifChanged("legend", fact("legend-changed", { what: "legend", verb: "changed" })),
    ...listChanges(before.legends, after.legends, "layer").map(([{ layer }, verb]) =>
      fact("legend-changed", { what: `legend options of "${layer}"`, verb }),
    ),
    ...listChanges(before.tooltips, after.tooltips, "layer").map(([{ layer }, verb]) =>
      fact("tooltip-changed", { layer, verb }),
    ),
    ...ifChanged("timeline", fact("slider-changed", { change })),
  ];
}

/** The map's own wording for the rest, which would otherwise spell the metadata out. */
export function changesWith(
  others: (before: MapSnapshot, after: MapSnapshot) => Message[],
  before: MapSnapshot,
  after: MapSnapshot,
): Message[] {
  const own = settingsChanges(settingsOf(before.style), settingsOf(after.style));
  const [was, is] = [themeIn(before.style), themeIn(after.style)];
  const names = keysOf(was ?? {}, is ?? {}).filter(
    (key) => !equal(Object(was)[key], Object(is)[key]),
  );
  // The frame that comes with a first drawing is part of that.
  const isDrawn = !(was && is) && !equal(before.style.layers, after.style.layers);
  if (!equal(was, is) && (names[0] || !isDrawn))
    own.push(fact("theme-changed", { names: names[0] ? names : ["frame"] }));
  if (own.length === 0 && equal(was, is)) return others(before, after);
  const bare = (snapshot: MapSnapshot): MapSnapshot => {
    const metadata = omit(snapshot.style.metadata ?? {}, [KEY, THEME]);
    return { ...snapshot, style: { ...snapshot.style, metadata } };
  };
  return [...others(bare(before), bare(after)), ...own];
}
