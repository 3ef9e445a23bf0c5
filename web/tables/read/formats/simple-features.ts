/** The geometry types of OGC's Simple Features as GeoJSON, which has no curves and no surfaces. */

import type { Geometry, Position } from "geojson";
import { asGeometry } from "../../columns/geometry.ts";

/** As WKB and FlatGeobuf number them. */
export const TYPES = {
  ...{ point: 1, line: 2, polygon: 3, points: 4, lines: 5, polygons: 6, collection: 7 },
  ...{ arcs: 8, compoundCurve: 9, curvePolygon: 10, triangle: 17 },
};
const TURN = 2 * Math.PI;
/** Two degrees, which stray 15 cm from a circle with a radius of 1 km. */
const STEP = TURN / 180;

/** The positions after `from`, on the circle through all three. */
function arc(from: Position, through: Position, to: Position): Position[] {
  const [x = 0, y = 0, ...height] = from;
  const [bx, by] = [(through[0] ?? 0) - x, (through[1] ?? 0) - y];
  const [cx, cy] = [(to[0] ?? 0) - x, (to[1] ?? 0) - y];
  const [b, c, cross] = [bx * bx + by * by, cx * cx + cy * cy, 2 * (bx * cy - by * cx)];
  const isCircle = c === 0;
  if (!isCircle && Math.abs(cross) <= 1e-9 * c) return [through, to];
  // The centre, as seen from the start.
  const dx = isCircle ? bx / 2 : (cy * b - by * c) / cross;
  const dy = isCircle ? by / 2 : (bx * c - cx * b) / cross;
  const [start, radius, way] = [Math.atan2(-dy, -dx), Math.hypot(dx, dy), cross < 0 ? -1 : 1];
  const sweep = isCircle ? TURN : (way * (Math.atan2(cy - dy, cx - dx) - start) + TURN) % TURN;
  const steps = Math.max(2, Math.ceil(sweep / STEP) || 0);
  const between = Array.from({ length: steps - 1 }, (_, step) => {
    const angle = start + (way * sweep * (step + 1)) / steps;
    return [x + dx + radius * Math.cos(angle), y + dy + radius * Math.sin(angle), ...height];
  });
  return [...between, to];
}

function straightened(path: Position[]): Position[] {
  const line = path.slice(0, 1);
  for (let at = 0; at + 2 < path.length; at += 2)
    line.push(...arc(...(path.slice(at, at + 3) as [Position, Position, Position])));
  return line;
}

/** A shape that is made of positions. Null if it is empty. */
export function shapeFrom(type: number, all: Position[][]): Geometry | null {
  const paths = all.filter((path) => path.length > 0);
  const [path = []] = paths;
  const shape = (type: Geometry["type"], coordinates: unknown) => asGeometry({ type, coordinates });
  if (type === TYPES.point) return shape("Point", path[0]);
  if (type === TYPES.points) return shape("MultiPoint", paths.flat());
  if (type === TYPES.line) return shape("LineString", path);
  if (type === TYPES.arcs) return shape("LineString", straightened(path));
  if (type === TYPES.lines) return shape("MultiLineString", paths);
  if (type === TYPES.polygon || type === TYPES.triangle) return shape("Polygon", paths);
  // What is left are surfaces of triangles.
  const triangles = paths.map((ring) => [ring]);
  return shape("MultiPolygon", triangles);
}

/** A shape that is made of other shapes, without the empty ones. */
export function shapeOfParts(type: number, all: (Geometry | null)[]): Geometry | null {
  const parts = all.filter((part) => part !== null);
  const kind = parts[0]?.type;
  if (type === TYPES.collection || parts.some((part) => part.type !== kind))
    return asGeometry({ type: "GeometryCollection", geometries: parts });
  const coordinates = parts.map((part) => Object(part).coordinates);
  if (type === TYPES.curvePolygon) return shapeFrom(TYPES.polygon, coordinates);
  if (type !== TYPES.compoundCurve) return asGeometry({ type: `Multi${kind}`, coordinates });
  return shapeFrom(TYPES.line, [coordinates.flatMap((line, at) => line.slice(at && 1))]);
}
