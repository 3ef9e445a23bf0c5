/** The `geo` object that run code sees. It checks arguments; the work is in the files beside it. */

import type { Map as MapLibre } from "maplibre-gl";
import { nanoid } from "nanoid";
import type { Fact } from "../../library/runtime/facts.ts";
import { suggest } from "../../library/runtime/nearest.ts";
import { checkOptions } from "../../library/runtime/options.ts";
import { asGeometry, onEarth, wrapLongitude } from "../../tables/columns/geometry.ts";
import { isObject } from "../../tables/columns/objects.ts";
import { columnOf } from "../../tables/columns/table.ts";
import { type Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { greatCircle, type LonLat } from "../../tables/geometry/arc.ts";
import { binned, placesOf } from "../../tables/geometry/arguments.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { overlays } from "../../tables/geometry/overlay.ts";
import type { BinOptions } from "../../tables/options.ts";
import { lineageOf, type Workspace } from "../../tables/workspace.ts";
import { COLOR_RULES, type Coloring, colorExpression } from "../colors/expression.ts";
import type { LiveClasses } from "../colors/live-classes.ts";
import type { Parts } from "../drawing/draw.ts";
import { drawingsIn, erase } from "../drawing/stored.ts";
import { findPlace, PLACE_SETS, type Place } from "../places/place.ts";

export function createGeo(
  workspace: Workspace,
  map: MapLibre,
  classes: LiveClasses,
  present: Parts["present"],
  get: (id: string) => Dataset,
) {
  const { atlases } = workspace;
  let turf: typeof import("./turf.ts") | undefined;
  let drawing: Promise<unknown> = Promise.resolve();
  const unprepared = (member: string) =>
    new Error(`geo.${member} loads when the code names it. Write geo.${member} in full.`);

  const place = (name: string): Place =>
    findPlace(name, (set) => {
      const atlas = atlases.loaded(set);
      if (!atlas) throw unprepared("place");
      return atlas;
    });

  function positionOf(end: unknown): LonLat {
    let position = end;
    if (isObject(end)) {
      const point = asGeometry(end.geometry ?? end);
      const named = [end.lon ?? end.lng ?? end.longitude, end.lat ?? end.latitude];
      position = point?.type === "Point" ? point.coordinates : (end.center ?? named);
    }
    const [lon, lat] = Array.isArray(position) ? position : [];
    if (typeof lon === "number" && typeof lat === "number" && onEarth(lon, lat)) {
      return [wrapLongitude(lon), lat];
    }
    throw new Error("Each end of an arc must be [longitude, latitude], a point or a geo.place().");
  }

  const geo = {
    bin: (ds: Dataset, options: BinOptions = {}): Dataset =>
      binned(workspace, ds, options, map.getZoom()),

    colors(ds: Dataset, column: string, options: Coloring = {}): unknown[] {
      const report = (note: Fact) => workspace.problem(note);
      const coloring = JSON.parse(JSON.stringify(checkOptions("geo.colors", COLOR_RULES, options)));
      const expression = colorExpression(columnOf(tableOf(ds), column), coloring, report);
      const stored = () => ({
        id: nanoid(),
        of: lineageOf(entryOf(ds)),
        column: String(column),
        coloring,
        expression,
      });
      classes.offered.push({ expression, stored });
      return structuredClone(expression);
    },

    draw(ds: Dataset | string, options: unknown = {}) {
      const stillRuns = workspace.guard();
      const work = async () => {
        const rows = await ds;
        const { draw } = await import("../drawing/draw.ts");
        stillRuns();
        const parts: Parts = { workspace, map, colors: geo.colors, present };
        return draw(parts, typeof rows === "string" ? get(rows) : rows, options);
      };
      // One at a time, as each builds on the style that the last has left.
      const result = drawing.then(work);
      drawing = result.catch(() => {});
      return result.then((drawn) => drawn);
    },

    async shown(id: string): Promise<Dataset> {
      await drawing;
      return (await import("../drawing/shown.ts")).shown(workspace, map, id);
    },

    erase(id: string): void {
      const style = map.getStyle();
      const ids = drawingsIn(style).map((drawing) => drawing.id);
      if (!ids.includes(id))
        throw new Error(`There is no drawing "${id}". ${suggest(String(id), ids)}`);
      erase(style, id);
      map.setStyle(style);
    },

    ...overlays(workspace),
    arc: (a: unknown, b: unknown) => greatCircle(positionOf(a), positionOf(b)),
    bounds: (ds: unknown): Bounds => placesOf(ds)[1],
    place,

    get turf() {
      if (!turf) throw unprepared("turf");
      return turf;
    },
  };

  /** Loads the heavy parts that the code names, so that it can use them without `await`. */
  async function prepare(code: string): Promise<void> {
    if (!turf && code.includes("turf")) turf = await import("./turf.ts");
    // "place" alone is a common column name.
    if (/geo\W{1,3}place\b|\bplace\s*\(/.test(code)) {
      await Promise.all(PLACE_SETS.map((set) => atlases.load(set)));
    }
  }

  /** Code often forgets to await a drawing, so its run does. The next run waits for none of them. */
  const drawn = async (): Promise<void> => void (await drawing);
  const watch = () => (): void => {
    drawing = Promise.resolve();
  };
  return { geo, prepare, drawn, watch };
}
