/** Converts one table's positions, and watches for signs that their system is the wrong one. */

import type { Fact } from "../../../library/runtime/facts.ts";
import type { Host } from "../modules.ts";
import { note } from "../notes.ts";
import { type Area, type Conversion, conversionsFrom } from "./crs.ts";
import { codeIn } from "./systems.ts";

const PLAIN_DEGREES =
  /^GEOGCS\["[^"]*", ?DATUM\["(D_)?WGS_1984".*PRIMEM\["Greenwich".*UNIT\["degree"/is;
/** Data often runs a little past the area that its system was made for. */
const MARGIN = 3;

function isWithin([west, south, east, north]: Area, lon: number, lat: number): boolean {
  const [afterWest, beforeEast] = [lon >= west - MARGIN, lon <= east + MARGIN];
  const fits = west <= east ? afterWest && beforeEast : afterWest || beforeEast;
  return fits && lat >= south - MARGIN && lat <= north + MARGIN;
}

export class Converter {
  /** Of the last system that was converted from. */
  name: string | undefined;
  readonly #counts = { all: 0, small: 0, astray: 0 };
  #isRough = false;

  constructor(private readonly host: Host) {}

  /** Undefined for WGS 84, which needs no PROJ. `definition` stands in for a code that is unknown. */
  async from(crs: string, definition?: string): Promise<Conversion["convert"] | undefined> {
    if (/^EPSG:(4326|4979)$/.test(codeIn(crs.trim()) ?? "") || PLAIN_DEGREES.test(crs))
      return undefined;
    const { name, isProjected, area, conversions } = await conversionsFrom(
      this.host,
      crs,
      definition,
    );
    this.name = name;
    const counts = this.#counts;
    let chosen: Conversion | undefined;
    return (x, y) => {
      if (Number.isNaN(x + y)) return [NaN, NaN];
      // The first place speaks for all, as asking about its shift takes a search of the database.
      if (!chosen) {
        const fits = ({ convert }: Conversion) => area && isWithin(area, ...convert(x, y));
        chosen = conversions.find(fits) ?? conversions[0];
        this.#isRough ||= !chosen.isShiftKnownAt(...chosen.convert(x, y));
      }
      const [lon, lat] = chosen.convert(x, y);
      counts.all++;
      if (isProjected && Math.abs(x) <= 180 && Math.abs(y) <= 90) counts.small++;
      if (area && !isWithin(area, lon, lat)) counts.astray++;
      return [lon, lat];
    };
  }

  doubts(): Fact[] {
    const [{ all, small, astray }, { name = "" }] = [this.#counts, this];
    if (all === 0) return [];
    if (small === all) return [note("look-like-degrees", { name })];
    if (astray > all / 2) return [note("outside-system", { name })];
    return this.#isRough ? [note("no-datum-shift", { name })] : [];
  }
}
