/** Times with a named zone. */

import { memoize } from "es-toolkit";
import type { DateOrder } from "../options.ts";
import { parseTime, type Time } from "./dates.ts";

/** Hours ahead of UTC. A name with several meanings has its commonest. */
const OFFSETS: Record<string, number> = {
  ...{ HST: -10, AKST: -9, AKDT: -8, PST: -8, PDT: -7, MST: -7, MDT: -6, CST: -6, CDT: -5 },
  ...{ EST: -5, EDT: -4, AST: -4, ADT: -3, NST: -3.5, NDT: -2.5, BRT: -3, ART: -3 },
  ...{ WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, MSK: 3 },
  ...{ WAT: 1, CAT: 2, SAST: 2, EAT: 3, GST: 4, PKT: 5, IST: 5.5, ICT: 7, WIB: 7, HKT: 8 },
  ...{ SGT: 8, PHT: 8, JST: 9, KST: 9, AWST: 8, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11 },
  ...{ NZST: 12, NZDT: 13 },
};

export const AMBIGUOUS_ZONES = new Set(["IST", "CST", "BST", "AST", "GST"]);

/** As in +5.5 or -6. */
export const offsetText = (zone: string): string =>
  (OFFSETS[zone] ?? 0).toLocaleString("en", { signDisplay: "always" });

/** These follow daylight saving time. */
const REGIONS: Record<string, string> = {
  ET: "America/New_York",
  CT: "America/Chicago",
  MT: "America/Denver",
  PT: "America/Los_Angeles",
};

const ZONE =
  /(?<=\d:\d\d(?:[.,]\d+)?(?: ?[AaPp]\.?[Mm]\.?)?) \(?([A-Z]{2,4}|[A-Z]\w+\/[\w/-]+)\)?$/;
const HOUR = 3_600_000;

const formatIn = memoize((timeZone: string) => {
  try {
    return new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  } catch {
    return undefined;
  }
});

/** How many milliseconds a zone is ahead of UTC at a moment. Undefined if there is no such zone. */
export function offsetAt(time: number, zone: string): number | undefined {
  const text = formatIn(zone)?.format(time);
  if (text === undefined) return undefined;
  const [, sign, hours = 0, minutes = 0] = /GMT([-+])(\d\d):(\d\d)/.exec(text) ?? [];
  return (Number(hours) * 60 + Number(minutes)) * 60_000 * (sign === "-" ? -1 : 1);
}

export const withoutZone = (cell: string): string =>
  cell.length < 80 ? cell.replace(ZONE, "") : cell;

/** Adds the name of the cell's zone, if it has one, to `zones`. */
export function parseZoned(cell: string, order: DateOrder, zones: Set<string>): Time | undefined {
  const unzoned = parseTime(cell, order);
  const found = unzoned === undefined && cell.length < 80 && ZONE.exec(cell);
  if (!found) return unzoned;
  const [clock, zone = ""] = [parseTime(cell.slice(0, found.index), order)?.clock, found[1]];
  if (clock === undefined) return undefined;
  zones.add(zone);
  const hours = OFFSETS[zone];
  const region = REGIONS[zone] ?? (zone.includes("/") ? zone : "");
  const offset =
    hours === undefined ? offsetAt(clock - (offsetAt(clock, region) ?? 0), region) : hours * HOUR;
  return offset === undefined ? undefined : { clock, offset };
}
