/** Converts one table's positions, and watches for signs that their system is the wrong one. */

import type { Host } from "../modules.ts";
import type { Conversion } from "./crs.ts";
import { type Area, codeIn, parseSystems, SYSTEMS_ASSET } from "./systems.ts";

const PLAIN_DEGREES =
  /^GEOGCS\["[^"]*", ?DATUM\["(D_)?WGS_1984".*PRIMEM\["Greenwich".*UNIT\["degree"/is;
/** Data often runs a little past the area that its system was made for. */
const MARGIN = 3;

function isWithin([west, south, east, north]: Area, lon: number, lat: number, margin = 0): boolean {
  const [afterWest, beforeEast] = [lon >= west - margin, lon <= east + margin];
  const fits = west <= east ? afterWest && beforeEast : afterWest || beforeEast;
  return fits && lat >= south - margin && lat <= north + margin;
}

export class Converter {
  /** Of the last system that was converted from. */
  name: string | undefined;
  readonly #counts = { all: 0, small: 0, astray: 0, rough: 0 };

  constructor(private readonly host: Host) {}

  /** Undefined for WGS 84, which needs no conversion and so no library. */
  async from(crs: string): Promise<Conversion["convert"] | undefined> {
    if (/^EPSG:(4326|4979)$/.test(codeIn(crs.trim()) ?? "") || PLAIN_DEGREES.test(crs))
      return undefined;
    const [{ conversionFrom }, bytes] = await Promise.all([
      this.host.load("crs"),
      this.host.loadAsset(SYSTEMS_ASSET),
    ]);
    const { name, convert, isProjected, area, exact } = conversionFrom(crs, parseSystems(bytes));
    this.name = name;
    const counts = this.#counts;
    return (x, y) => {
      if (Number.isNaN(x + y)) return [NaN, NaN];
      const [lon, lat] = convert(x, y);
      counts.all++;
      if (isProjected && Math.abs(x) <= 180 && Math.abs(y) <= 90) counts.small++;
      if (area && !isWithin(area, lon, lat, MARGIN)) counts.astray++;
      if (exact !== true && !(exact && isWithin(exact, lon, lat))) counts.rough++;
      return Number.isFinite(lon + lat) ? [lon, lat] : [NaN, NaN];
    };
  }

  doubts(): string[] {
    const { all, small, astray, rough } = this.#counts;
    if (all === 0) return [];
    if (small === all) {
      return [
        `The coordinates look like degrees, not ${this.name}. If so, name EPSG:4326 as their system.`,
      ];
    }
    if (astray > all / 2) {
      return [
        `The places lie outside the area of ${this.name}. Check the system, and which column is east.`,
      ];
    }
    return rough > all / 2
      ? [
          `No exact shift from the datum of ${this.name} is known, so places may be some hundred metres off.`,
        ]
      : [];
  }
}
