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
import type { Host } from "../drawing/draw.ts";
import { erase, noteEdits, restyle } from "../drawing/live.ts";
import { migrateDrawings } from "../drawing/migration.ts";
import { amended } from "../drawing/options.ts";
import { type Specifications, specificationsIn, tagOf } from "../drawing/stored.ts";
import { findPlace, PLACE_SETS, type Place } from "../places/place.ts";
import { setStyle, styleOf } from "../style/live.ts";

type Drawings = typeof import("../drawing/draw.ts");

export function createGeo(
  workspace: Workspace,
  map: MapLibre,
  classes: LiveClasses,
  present: Host["present"],
  get: (id: string) => Dataset,
) {
  const { atlases } = workspace;
  let turf: typeof import("./turf.ts") | undefined;
  let drawing: Promise<unknown> = Promise.resolve();
  const host: Host = { workspace, map, present, expected: new Map() };
  let known: Specifications = {};
  let isRun = false;
  const unprepared = (member: string) =>
    new Error(`geo.${member} loads when the code names it. Write geo.${member} in full.`);

  const place = (name: string): Place =>
    findPlace(name, (set) => {
      const atlas = atlases.loaded(set);
      if (!atlas) throw unprepared("place");
      return atlas;
    });

  function checked(id: string): string {
    const ids = Object.keys(specificationsIn(styleOf(map)));
    if (ids.includes(id)) return id;
    throw new Error(`There is no drawing "${id}". ${suggest(String(id), ids)}`);
  }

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

  /**
   * One at a time, as each builds on the style that the last has left. Where a drawing's layers
   * differ from its specification, that is a hand edit, unless an undo has just mixed two states.
   */
  function inTurn<Result>(work: (drawings: Drawings) => Result, isRestored = false) {
    const stillRuns = workspace.guard();
    const result = drawing.then(async () => {
      const drawings = await import("../drawing/draw.ts");
      stillRuns();
      if (!isRestored) restyle(map, (style) => noteEdits(style, known));
      await drawings.catchUp(host, isRestored);
      return work(drawings);
    });
    drawing = result.catch(() => {});
    return result.then((done) => done);
  }

  /** Brings the map in step with the specifications, and those with the data. */
  async function catchUp(): Promise<void> {
    const style = styleOf(map);
    const isTagged = style?.layers.some((layer) => tagOf(layer).id !== undefined);
    if (!isTagged && Object.keys(specificationsIn(style)).length === 0) return;
    if (migrateDrawings(style, (id) => workspace.catalog.find(id)?.version)) setStyle(map, style);
    await inTurn(() => {}, !isRun);
    known = specificationsIn(styleOf(map));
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

    draw: (ds: Dataset | string, options: unknown = {}) =>
      inTurn(async ({ draw }) => {
        const rows = await ds;
        return draw(host, typeof rows === "string" ? get(rows) : rows, options);
      }),

    /** For the rest of the run, these take the place of what `geo.draw` would guess for a drawing. */
    expect(id: string, options: unknown): void {
      host.expected.set(id, amended({}, options));
    },

    shown: (id: string) => inTurn(({ shown }) => shown(workspace, map, checked(id))),
    erase: (id: string): void => erase(map, checked(id)),

    ...overlays(workspace),
    arc: (a: unknown, b: unknown) => greatCircle(positionOf(a), positionOf(b)),
    bounds: (ds: unknown): Bounds => placesOf(ds)[1],
    place,

    /** A place that is built in, or else what a geocoder finds. */
    async search(text: string, options?: { service?: string }) {
      await Promise.all(PLACE_SETS.map((set) => atlases.load(set)));
      try {
        return place(text);
      } catch {
        return (await import("../places/search.ts")).search(workspace, text, options?.service);
      }
    },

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
  function watch(): () => void {
    isRun = true;
    return () => {
      [isRun, drawing] = [false, Promise.resolve()];
      host.expected.clear();
    };
  }
  return { geo, prepare, drawn, catchUp, watch };
}
