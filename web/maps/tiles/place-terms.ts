/**
 * Works out a filter's `within` and `distance` for whole rows. MapLibre's own code needs a tile, and
 * walks all of the given shape for each row.
 */

import type { Geometry, Position } from "geojson";
import { asGeometry, pathsOf, polygonsOf, wrapLongitude } from "../../tables/columns/geometry.ts";
import { rowsIn } from "../../tables/columns/objects.ts";
import { mercatorY } from "../../tables/geometry/mercator.ts";
import { nearestFinder } from "../../tables/geometry/nearest.ts";
import { areaFinder } from "../../tables/geometry/within.ts";

/**
 * A term has three values for a row: the true one, and one to either side. The map filters again,
 * by a rougher ruler and by a line's part in each tile, so a row stays if any of them lets it pass.
 */
export const GUESSES = [0, 1, 2];

type Values = (shape: Geometry) => (number | boolean)[];

/** MapLibre takes an edge to be straight in Mercator. */
const flat = ([lon = 0, lat = 0]: Position): [number, number] => [lon, mercatorY(lat)];

function within(given: Geometry[]): Values {
  const coordinates = given.flatMap(polygonsOf).map((rings) => rings.map((ring) => ring.map(flat)));
  const areas = areaFinder({ kind: "shapes", shapes: [{ type: "MultiPolygon", coordinates }] });
  const isInside = ([lon = 0, lat = 0]: Position) =>
    Boolean(areas?.at(...flat([wrapLongitude(lon), lat])).length);
  return (shape) => {
    const paths = pathsOf(shape);
    const some = paths.some((path) => path.some(isInside));
    return [some && paths.every((path) => path.every(isInside)), some, some];
  };
}

function distance(shapes: Geometry[]): Values {
  const places = { kind: "shapes", shapes } as const;
  const nearestTo = nearestFinder({ length: shapes.length, columns: [], places });
  return (shape) => {
    const metres = (nearestTo?.(shape)[1] ?? NaN) * 1000;
    return [metres, metres * 0.9, metres * 1.1];
  };
}

/** The filter with a property in place of each such term, and what gives that property's values. */
export function withoutPlaceTerms(json: string) {
  const terms: { key: string; valuesFor: Values }[] = [];
  const expression: unknown = JSON.parse(json, (_, part) => {
    const [operator, given] = Array.isArray(part) ? part : [];
    const rows = (operator === "within" || operator === "distance") && given?.type && rowsIn(given);
    if (!rows) return part;
    const shapes = rows.flatMap((row: unknown) => asGeometry(Object(row).geometry) ?? []);
    const key = `\0${terms.length}`;
    terms.push({ key, valuesFor: (operator === "within" ? within : distance)(shapes) });
    return [operator === "within" ? "boolean" : "number", ["get", key]];
  });
  return { expression, terms };
}
