/** A Shapefile: shapes in the .shp, their rows in the .dbf, their coordinate system in the .prj. */

import type { Geometry, Position } from "geojson";
import { factError } from "../../codes.ts";
import { ShapeWriter } from "../../columns/shape-list.ts";
import { counted } from "../../wording.ts";
import { note } from "../notes.ts";
import { damaged, parsing, type Request, type Source } from "../source.ts";
import { readDbf } from "./dbf.ts";
import { polygonsFrom } from "./rings.ts";
import type { ShapefileParts } from "./shapefile-parts.ts";
import { shapeFrom, shapeOfParts, TYPES } from "./simple-features.ts";

const HEADER = 100;
/** Each has a type 10 higher with heights, and one 20 higher with measures alone. */
const [POINT, LINES, POLYGONS, POINTS] = [1, 3, 5, 8];
const MULTIPATCH = 31;

function shapeIn(record: DataView): Geometry | null {
  const word = (at: number) => record.getUint32(at, true);
  const double = (at: number) => record.getFloat64(at, true);
  const type = record.byteLength < 4 ? 0 : word(0);
  const [kind, hasHeights] = [type % 10, type > 10 && type < 20];
  if (type === 0) return null;
  if (kind === POINT)
    return shapeFrom(TYPES.point, [[(hasHeights ? [4, 12, 20] : [4, 12]).map(double)]]);

  const parts = kind === POINTS ? 0 : word(36);
  const [count, start] = kind === POINTS ? [word(36), 40] : [word(40), 44 + 4 * parts];
  const heights = start + 16 * count + 16;
  if (heights - 16 > record.byteLength) throw new RangeError("The record ends early.");
  const positions = Array.from({ length: count }, (_, at): Position => {
    const [x, y] = [double(start + 16 * at), double(start + 16 * at + 8)];
    return hasHeights ? [x, y, double(heights + 8 * at)] : [x, y];
  });
  if (kind === POINTS) return shapeFrom(TYPES.points, [positions]);
  const paths = Array.from({ length: parts }, (_, at) =>
    positions.slice(word(44 + 4 * at), at + 1 < parts ? word(48 + 4 * at) : count),
  );
  if (kind === LINES) return shapeFrom(parts > 1 ? TYPES.lines : TYPES.line, paths);
  if (kind !== POLYGONS) throw new RangeError("There is no such type.");
  const polygons = polygonsFrom(paths).map((rings) => shapeFrom(TYPES.polygon, rings));
  return polygons.length > 1 ? shapeOfParts(TYPES.polygons, polygons) : (polygons[0] ?? null);
}

/** Where each record starts. Only the index knows that of a file that was edited in place. */
async function startsIn(shp: DataView, shx: Blob | undefined, rows: number): Promise<number[]> {
  if (shx && shx.size === HEADER + 8 * rows) {
    const index = new DataView(await shx.arrayBuffer());
    return Array.from({ length: rows }, (_, row) => index.getUint32(HEADER + 8 * row) * 2);
  }
  const [starts, end] = [[] as number[], shp.getUint32(24) * 2];
  for (let at = HEADER; at + 8 <= end; at += 8 + shp.getUint32(at + 4) * 2) starts.push(at);
  return starts;
}

export async function read(
  { shp, shx, dbf, prj, cpg }: ShapefileParts,
  request: Request,
): Promise<Source> {
  if (!dbf) {
    const missing = shp ? ".dbf, which holds its columns" : ".shp and its .dbf";
    throw factError("shapefile-lacks", { parts: missing });
  }
  const { values, count, kept, encoding } = await readDbf(dbf, cpg, request);
  request.onProgress(0.5);
  const layer = { length: kept.length, values, declaresTypes: true };
  if (!shp) {
    request.notes.push(note("table-only"));
    return { format: "shapefile", parts: [layer], encoding };
  }
  const view = new DataView(await shp.arrayBuffer());
  if (shp.size < HEADER || view.getUint32(0) !== 9994 || view.getUint32(24) * 2 > shp.size)
    throw damaged(".shp");
  if (view.getUint32(32, true) === MULTIPATCH) throw factError("is-multipatch");
  const starts = await startsIn(view, shx, count);
  if (starts.length !== count)
    throw factError("shapefile-mismatch", {
      shapes: counted(starts.length, "shape"),
      rows: counted(count, "row"),
    });
  const shapes = new ShapeWriter();
  await parsing(".shp", () => {
    for (const row of kept) {
      // An index has 0 for a shape that was never written.
      const at = starts[row] ?? 0;
      shapes.add(
        at ? shapeIn(new DataView(view.buffer, at + 8, view.getUint32(at + 4) * 2)) : null,
      );
    }
  });
  const crs = (await prj?.text())?.trim() || null;
  return { format: "shapefile", parts: [{ ...layer, geometries: shapes.finish(), crs }], encoding };
}
