/** Picks one reading of a table where the evidence is enough, and words the others as choices. */

import { groupBy, sortBy, uniqBy } from "es-toolkit";
import type { Fact } from "../../library/runtime/facts.ts";
import { type Choice, choice } from "../choices.ts";
import { fact } from "../codes.ts";
import { says } from "../headers.ts";
import { listed } from "../wording.ts";
import type { Weighed } from "./evidence.ts";
import type { PlaceList } from "./lists.ts";

const MOST_CHOICES = 4;

export const placingOf = ({ list, key }: Weighed) => ({
  ...list.placing,
  on: key.map(({ name }) => name),
});

const ranked = (readings: Weighed[]): Weighed[] => sortBy(readings, [({ score }) => -score]);

const hears = ({ witnesses }: Weighed, { key }: Weighed, role?: string): boolean =>
  witnesses.some((it) => key.includes(it.column) && (!role || it.role === role));

/** Of one column: whether they would draw different maps. */
function clash(one: Weighed, other: Weighed): boolean {
  if (one.list.table !== other.list.table) return true;
  // A country's two levels differ little where both fit, as the keys then name regions of one part.
  if (one.list.placing.country && one.list.placing.country === other.list.placing.country)
    return false;
  return one.places.some(
    (place, at) => place !== undefined && (other.places[at] ?? place) !== place,
  );
}

/** Whether `inner` names places inside those of `outer`, and is what the rows are about. */
function isFiner(inner: Weighed, outer: Weighed, order: string[]): boolean {
  const isPostcodes = inner.list.placing.join === "postcodes" && Boolean(outer.list.atlas);
  if (!(isPostcodes || hears(inner, outer, "region")) || inner.filled < outer.filled * 0.7)
    return false;
  return !isSeat(inner, outer, order);
}

/** A capital beside each country is no finer place. */
function isSeat(town: Weighed, area: Weighed, order: string[]): boolean {
  const at = ({ key }: Weighed) => order.indexOf(key[0]?.name ?? "");
  const isTown = town.list.placing.join === "cities";
  const isOneEach = isTown && area.keys >= 10 && town.keys <= area.keys && at(area) < at(town);
  return hears(town, area, "region") && (isOneEach || town.key.some((it) => says(it, "seat")));
}

/** The finest of these readings, followed by those that fit as well and mean something else. */
export function finestOf(readings: Weighed[], order: string[]): Weighed[] {
  const columns = Object.values(
    groupBy(ranked(readings), ({ key }) => JSON.stringify(key.map(({ name }) => name).sort())),
  );
  const leaders = columns.map(([first]) => first as Weighed);
  const inner = leaders.filter(
    (one) => !leaders.some((other) => isFiner(other, one, order) || isSeat(one, other, order)),
  );
  const told = (it: Weighed): number => it.keys * it.share;
  const most = Math.max(...inner.map(told));
  const best = inner.find((it) => told(it) >= most * 0.99) ?? leaders[0];
  if (!best) return [];
  const [, ...others] = columns.find(([first]) => first === best) ?? [];
  const isOtherColumn = (it: Weighed) =>
    it !== best &&
    it.list.table === best.list.table &&
    told(it) >= most / 2 &&
    !hears(it, best) &&
    !hears(best, it);
  return [
    best,
    ...others.filter((it) => it.score > best.score - 0.05 && clash(it, best)),
    ...inner.filter(isOtherColumn),
  ];
}

/** The readings that fit in part and that nothing refutes, the likeliest first. */
export const doubtfulAmong = (readings: Weighed[]): Weighed[] =>
  ranked(readings.filter(({ isSure, isPossible }) => !isSure && isPossible)).filter(
    (one, at, all) =>
      !all.slice(0, at).some((other) => other.key[0] === one.key[0] && !clash(one, other)),
  );

export function nameOfList({ placing: { join, to, country }, atlas }: PlaceList): Fact {
  const name = country
    ? (new Intl.DisplayNames("en", { type: "region" }).of(country) ?? country)
    : "";
  if (join === "postcodes" && country) return fact("list-postcodes", { country: name });
  if (!atlas) return fact("list-dataset", { id: join, to: listed(to ?? []) });
  if (country) return fact("list-regions-of", { country: name });
  if (join === "countries" && (to?.[0] === "ioc" || to?.[0] === "fips"))
    return fact(`list-${to[0]}`);
  return fact(`list-${join as "countries"}`);
}

export function choicesOf(readings: Weighed[]): Choice[] {
  const choices = readings.map((reading) => {
    const placing = placingOf(reading);
    const params = {
      column: listed(placing.on),
      list: nameOfList(reading.list),
      percent: Math.round(reading.share * 100),
    };
    return choice(
      fact(reading.isOutdated ? "choose-old-places" : "choose-places", params),
      placing,
    );
  });
  return uniqBy(choices, ({ options }) => JSON.stringify(options)).slice(0, MOST_CHOICES);
}
