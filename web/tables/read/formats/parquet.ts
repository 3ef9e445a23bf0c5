/** Parquet, and GeoParquet with its geometries as WKB or in GeoArrow's nested form. */

import { parquetMetadata, parquetReadObjects, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { asGeometry } from "../../columns/geometry.ts";
import { checkShape } from "../limits.ts";
import { bytesOf, type Layer, parsing, type Request, type Source } from "../source.ts";
import { plainValue } from "./layer.ts";
import { fromWkb } from "./wkb.ts";

const NESTED = ["Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon"];

interface Geo {
  primary_column?: string;
  columns?: Record<string, { encoding?: string; crs?: unknown }>;
}

const positionsIn = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(positionsIn) : [Object(value).x, Object(value).y];

/** An identifier is the surer, as it finds the datum's shift too. None at all means degrees. */
function crsOf(crs: unknown): Layer["crs"] {
  if (typeof crs === "string")
    return crs.startsWith("{") ? crsOf(JSON.parse(crs)) : crs.replace(/^srid:/, "EPSG:");
  if (!crs) return crs === null ? null : undefined;
  const { authority, code } = Object(Object(crs).id);
  return /^(EPSG|OGC|ESRI)$/.test(authority) ? `${authority}:${code}` : JSON.stringify(crs);
}

export async function read({ blob, onProgress }: Request): Promise<Source> {
  const what = "Parquet file";
  const { buffer: file } = await bytesOf(blob);
  const metadata = await parsing(what, () => parquetMetadata(file));
  const fields = parquetSchema(metadata).children.map(({ element }) => element);
  const length = Number(metadata.num_rows);
  checkShape(length, fields.length);
  const described = metadata.key_value_metadata?.find(({ key }) => key === "geo")?.value;
  const geo: Geo = await parsing(what, () => JSON.parse(described ?? "{}"));
  const native = fields.find(({ logical_type }) => /^GEO/.test(logical_type?.type ?? ""));
  const shapes = geo.primary_column ?? native?.name;
  const { encoding = "WKB", crs } = geo.columns?.[shapes ?? ""] ?? Object(native?.logical_type);
  const type = NESTED.find((one) => one.toLowerCase() === encoding);

  const parsers = { geometryFromBytes: fromWkb, geographyFromBytes: fromWkb };
  const values = new Map(fields.map(({ name }) => [name, [] as unknown[]]));
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const request = { file, metadata, compressors, rowStart, rowEnd, parsers };
    for (const row of await parsing(what, () => parquetReadObjects(request as never))) {
      for (const [name, list] of values)
        list.push(name === shapes ? row[name] : plainValue(row[name]));
    }
    rowStart = rowEnd;
    onProgress(rowEnd / length);
  }
  const geometries = values
    .get(shapes ?? "")
    ?.map((cell) => asGeometry(type && cell ? { type, coordinates: positionsIn(cell) } : cell));
  if (shapes) values.delete(shapes);
  const layer = {
    length,
    values,
    geometries: geometries ?? null,
    crs: crsOf(crs),
    declaresTypes: true,
  };
  return { format: "parquet", parts: [layer] };
}
