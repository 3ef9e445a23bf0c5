/** Which files make up a Shapefile. They share a name, so here the names decide. */

import type { NamedBlob } from "../options.ts";

export type ShapefileParts = Partial<Record<"shp" | "shx" | "dbf" | "prj" | "cpg", Blob>>;

const PART = /\.(shp|dbf|prj|cpg|shx|sbn|sbx|qix|qpj|qmd|shp\.xml)$/i;

/** The name without its extension, if it is that of a part. */
export function stemOf(name: string): string | undefined {
  return PART.test(name) ? name.replace(PART, "") : undefined;
}

/** The parts, if these files are one Shapefile and nothing else. */
export function shapefileIn(files: NamedBlob[]): ShapefileParts | undefined {
  const stems = new Set(files.map(({ name }) => stemOf(name)?.toLowerCase()));
  if (stems.size !== 1 || stems.has(undefined)) return undefined;
  return Object.fromEntries(files.map(({ name, blob }) => [name.slice(-3).toLowerCase(), blob]));
}
