/** Datasets and cells in the person's words. */

import type { Cell, ColumnType, DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";

export function sizeOf({ rows, columns }: DatasetInfo): string {
  return t("{rows}, {columns}", {
    rows: rows === 1 ? t("1 row") : t("{count} rows", { count: rows }),
    columns: columns.length === 1 ? t("1 column") : t("{count} columns", { count: columns.length }),
  });
}

export function placesOf({ geometry, located: count }: DatasetInfo): string {
  if (geometry === "Point") return t("Points: {count}", { count });
  if (geometry === "LineString") return t("Lines: {count}", { count });
  if (geometry === "Polygon") return t("Areas: {count}", { count });
  if (geometry === "mixed") return t("Shapes: {count}", { count });
  return t("No coordinates. It can be joined by name or code.");
}

export function typeNames(): Record<ColumnType, string> {
  return { number: t("Number"), text: t("Text"), date: t("Date"), boolean: t("True or false") };
}

/** Dates show in UTC, as they are kept, so that a day never shifts with the viewer's zone. */
export function shownCell(cell: Cell | undefined, type: ColumnType): string {
  if (type !== "date" || typeof cell !== "number") return String(cell ?? "");
  const iso = new Date(cell).toJSON() ?? "";
  return iso.replace(/(T00:00:00\.000|\.000)?Z$/, "").replace("T", " ");
}
