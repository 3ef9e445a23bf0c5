/** Parquet, and GeoParquet with its geometries as WKB or in GeoArrow's nested form. */

import { parquetMetadata, parquetReadObjects, parquetSchema, type SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { asGeometry } from "../../columns/geometry.ts";
import { checkShape } from "../limits.ts";
import { bytesOf, parsing, type Request, type Source } from "../source.ts";
import { decimalOf, type Geo, nestedShape, systemOf, timeOf } from "./columnar.ts";
import { plainValue } from "./layer.ts";
import { fromWkb } from "./wkb.ts";

const DECIMALS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const strictly = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Old files do not say which of their bytes are text. */
function textOrValue(cell: unknown): unknown {
  try {
    return cell instanceof Uint8Array ? strictly.decode(cell) : plainValue(cell);
  } catch {
    return plainValue(cell);
  }
}

/** How a column's cells become values. It takes decimals away from the library, which rounds them. */
function claim(field: SchemaElement, pinned: Request["pinned"]): (cell: never) => unknown {
  const { converted_type: old, logical_type: type, scale = 0 } = field;
  if (old === "DECIMAL" || type?.type === "DECIMAL") {
    delete field.converted_type;
    return (cell) => decimalOf(cell, type?.type === "DECIMAL" ? type.scale : scale);
  }
  const unit = type?.type === "TIME" ? type.unit : /^TIME_(\w+)/.exec(old ?? "")?.[1];
  // A project from before 0.2 has its times as the numbers that the file stores.
  const wasNumber = pinned?.some(({ name, type }) => name === field.name && type === "number");
  return unit && !wasNumber ? (cell) => timeOf(cell, DECIMALS[unit as "MILLIS"]) : textOrValue;
}

export async function read({ blob, pinned, onProgress }: Request): Promise<Source> {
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

  const parsers = { geometryFromBytes: fromWkb, geographyFromBytes: fromWkb };
  const columns = fields.map((field) => ({
    name: field.name,
    toValue: claim(field, pinned),
    list: [] as unknown[],
  }));
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const request = { file, metadata, compressors, rowStart, rowEnd, parsers, utf8: false };
    for (const row of await parsing(what, () => parquetReadObjects(request as never))) {
      for (const { name, toValue, list } of columns) {
        const cell = row[name] ?? null;
        list.push(name === shapes || cell === null ? cell : toValue(cell as never));
      }
    }
    rowStart = rowEnd;
    onProgress(rowEnd / length);
  }
  const values = new Map(columns.map(({ name, list }) => [name, list]));
  const geometries = values
    .get(shapes ?? "")
    ?.map((cell) => asGeometry((cell && nestedShape(encoding, cell)) ?? cell));
  if (shapes) values.delete(shapes);
  const layer = {
    length,
    values,
    geometries: geometries ?? null,
    ...systemOf(crs),
    declaresTypes: true,
  };
  return { format: "parquet", parts: [layer] };
}
