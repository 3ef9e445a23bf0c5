import { mapValues } from "es-toolkit";
import { ColumnType } from "flatgeobuf/lib/mjs/flat-geobuf/column-type.js";
import { deserialize } from "flatgeobuf/lib/mjs/geojson/featurecollection.js";
import type { HeaderMeta } from "flatgeobuf/lib/mjs/header-meta.js";
import { calcTreeSize } from "flatgeobuf/lib/mjs/packedrtree.js";
import type { Feature } from "geojson";
import { asGeometry } from "../../columns/geometry.ts";
import { listed } from "../../wording.ts";
import { bytesOf, damaged, parsing, type Request, type Source } from "../source.ts";
import { layerOf, plainValue } from "./layer.ts";

const LONG = [ColumnType.Long, ColumnType.ULong];

/** The library reads past the end of a file without a word, so the features' lengths are added up. */
function checkWhole(bytes: Uint8Array, { featuresCount, indexNodeSize }: HeaderMeta): void {
  const view = new DataView(bytes.buffer);
  let at = 12 + view.getUint32(8, true);
  if (indexNodeSize > 0 && featuresCount > 0) at += calcTreeSize(featuresCount, indexNodeSize);
  let count = 0;
  for (; at < bytes.length; count++) at += 4 + view.getUint32(at, true);
  if (at > bytes.length || count < featuresCount) throw new RangeError("The features end early.");
}

export async function read({ blob, notes, onProgress }: Request): Promise<Source> {
  const bytes = await bytesOf(blob);
  if (bytes.length < 12 || 12 + new DataView(bytes.buffer).getUint32(8, true) > bytes.length) {
    throw damaged("FlatGeobuf file");
  }
  let header: HeaderMeta | undefined;
  const headerMetaFn = (found: HeaderMeta) => {
    header = found;
    checkWhole(bytes, found);
  };
  const rows: object[] = [];
  const geometries: ReturnType<typeof asGeometry>[] = [];
  await parsing("FlatGeobuf file", async () => {
    for await (const feature of deserialize(bytes, { headerMetaFn })) {
      const { properties, geometry } = feature as Feature;
      rows.push({ type: "Feature", properties: mapValues(properties ?? {}, plainValue) });
      geometries.push(asGeometry(geometry));
      if (header?.featuresCount) onProgress(rows.length / header.featuresCount);
    }
  });
  const layer = layerOf(rows);
  // The library hands over 64-bit integers as numbers.
  const isRounded = (cell: unknown) => Number.isInteger(cell) && !Number.isSafeInteger(cell);
  const long = header?.columns?.filter(
    ({ name, type }) => LONG.includes(type) && layer.values.get(name)?.some(isRounded),
  );
  if (long?.length) {
    const names = listed(long.map(({ name }) => name));
    notes.push(
      `The last digits of the long integers in ${names} are rounded. Export them as text.`,
    );
  }
  const { org, code, wkt } = header?.crs ?? {};
  const crs = code && /^(EPSG)?$/i.test(org ?? "") ? `EPSG:${code}` : (wkt ?? null);
  return {
    format: "flatgeobuf",
    parts: [{ ...layer, geometries, crs, declaresTypes: true }],
  };
}
