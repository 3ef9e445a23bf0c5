/** Gives a file's rows their places, converted to degrees if they are in another system. */

import type { Geometry, Position } from "geojson";
import { type Message, toFact } from "../../../library/runtime/facts.ts";
import { factError } from "../../codes.ts";
import { type Column, textAt } from "../../columns/column.ts";
import { asGeometry, compacted, isOnEarth, onEarth, pathsOf } from "../../columns/geometry.ts";
import { eachShape, type ShapeList, ShapeWriter } from "../../columns/shape-list.ts";
import { columnOf, countLocated } from "../../columns/table.ts";
import type { Host } from "../modules.ts";
import { note } from "../notes.ts";
import type { Location, ReadOptions } from "../options.ts";
import type { Layer } from "../source.ts";
import { Converter } from "./converter.ts";
import { isGridPair, originAndDestination, pairsIn } from "./coordinate-names.ts";
import {
  bare,
  guessLocation,
  namesOf,
  parseGeometry,
  placesAt,
  sampleOf,
  unlocated,
} from "./location.ts";

interface Rows {
  columns: Column[];
  length: number;
  layer: Layer | undefined;
  options: ReadOptions;
  notes: Message[];
}

/** A geometry as the file has it, with the system that it names itself. */
interface Raw {
  geometry: Geometry | null;
  crs?: string | null | undefined;
}

const HEX_WKB = /^(\\x|0x)?0(10[1-7]0000|1[\da-f]{2}0[37b]00|0[\da-f]0000)[\da-f]{34,}$/i;

function guess({ columns, layer, options, notes }: Rows): Location {
  if (layer?.geometries) return { kind: "features" };
  const hex = columns.find((column) => {
    const sample = column.type === "text" ? sampleOf(column).slice(0, 5) : [];
    return sample.length > 0 && sample.every((cell) => HEX_WKB.test(cell));
  });
  if (hex) return { kind: "cell", column: hex.name };
  const pairs = pairsIn(columns, options);
  if (options.crs) {
    // The system is meant for the columns that are not in degrees already.
    const plane = pairs.filter((pair) => pair.plane);
    const [from, to] = originAndDestination(plane[0] ? plane : pairs) ?? [plane[0] ?? pairs[0]];
    if (from)
      return to
        ? { kind: "flow", from: bare(from), to: bare(to) }
        : { kind: "point", ...bare(from) };
  }
  const found = guessLocation(
    columns,
    pairs.filter((pair) => !isGridPair(pair)),
    notes,
  );
  const grid = pairs.find(isGridPair);
  if (found.kind === "none" && options.crs) {
    notes.push(note("no-coordinate-columns"));
  } else if (found.kind === "none" && grid) {
    notes.push(note("columns-projected", namesOf(grid)));
  }
  return found;
}

function* inSystem(shapes: ShapeList, crs: Raw["crs"]): Generator<Raw> {
  for (const geometry of eachShape(shapes)) yield { geometry, crs };
}

/** Undefined if the cells are pairs of degrees, and not geometries. */
async function rawOf(host: Host, { columns, length, layer }: Rows, location: Location) {
  if (location.kind === "features") {
    return layer?.geometries ? inSystem(layer.geometries, layer.crs) : undefined;
  }
  const column = location.kind === "cell" ? columnOf({ columns }, location.column) : undefined;
  if (column?.type !== "text") return undefined;
  const sample = sampleOf(column).slice(0, 20);
  const cells = Array.from({ length }, (_, row) => textAt(column, row));
  if (sample.some((cell) => HEX_WKB.test(cell))) return cells.map((await host.load("wkb")).fromHex);
  if (!sample.some(parseGeometry)) return undefined;
  return cells.map((cell): Raw => {
    const code = /^\s*SRID=([1-9]\d*);/i.exec(cell)?.[1];
    return { geometry: parseGeometry(cell), crs: code && `EPSG:${code}` };
  });
}

function mapped(geometry: Geometry, move: (position: Position) => Position): Geometry | null {
  if (geometry.type === "GeometryCollection") {
    return asGeometry({
      ...geometry,
      geometries: geometry.geometries.map((one) => mapped(one, move)),
    });
  }
  const walk = (value: unknown[]): unknown =>
    typeof value[0] === "number" ? move(value as Position) : (value as unknown[][]).map(walk);
  return asGeometry({ type: geometry.type, coordinates: walk(geometry.coordinates) });
}

async function shapesOf(raw: Iterable<Raw>, converter: Converter, { layer, options, notes }: Rows) {
  const shapes = new ShapeWriter();
  let namesNone: boolean | undefined;
  const conversions = new Map<Raw["crs"], Awaited<ReturnType<Converter["from"]>>>();
  let [present, outside] = [0, 0];
  for (const { geometry, crs: own } of raw) {
    const crs = options.crs || own;
    namesNone ??= crs === null;
    if (crs && !conversions.has(crs)) {
      try {
        conversions.set(
          crs,
          await converter.from(crs, options.crs ? undefined : layer?.definition),
        );
      } catch (error) {
        if (options.crs || !(error instanceof Error)) throw error;
        notes.push(note("shapes-not-drawn", { cause: toFact(error) }));
        return undefined;
      }
    }
    const convert = conversions.get(crs);
    const moved =
      geometry && convert
        ? mapped(geometry, ([x = NaN, y = NaN, ...rest]) => [...convert(x, y), ...rest])
        : geometry;
    const [x = NaN, y = NaN] = (moved && pathsOf(moved)[0]?.[0]) ?? [];
    if (moved) present++;
    if (moved && !onEarth(x, y)) outside++;
    shapes.add(moved && isOnEarth(moved) ? moved : null);
  }
  if (outside > present / 2) {
    notes.push(note("shapes-projected"));
    return undefined;
  }
  if (namesNone) notes.push(note("degrees-assumed"));
  return compacted(shapes.finish());
}

/** Nothing if there are none, and a note has said why. */
async function placesOf(host: Host, rows: Rows, location: Location, converter: Converter) {
  const { columns, options } = rows;
  const raw = await rawOf(host, rows, location);
  if (raw) return shapesOf(raw, converter, rows);
  const convert = options.crs && (await converter.from(options.crs));
  if (!convert || location.kind !== "cell")
    return placesAt(columns, location, convert || undefined);
  throw factError("crs-needs-columns");
}

export async function placeRows(host: Host, rows: Rows) {
  const { columns, length, options, notes } = rows;
  const location = options.location ?? guess(rows);
  const converter = new Converter(host);
  const places = await placesOf(host, rows, location, converter);
  const located = places ? countLocated({ columns, length, places }) : 0;
  if (places && located === 0)
    notes.push(note(options.crs ? "no-usable-location" : "none-in-degrees"));
  else if (places && located < length) notes.push(unlocated(length - located));
  notes.push(...converter.doubts());
  return {
    location,
    crs: options.crs || undefined,
    crsName: converter.name,
    places: places && located > 0 ? places : null,
  };
}
