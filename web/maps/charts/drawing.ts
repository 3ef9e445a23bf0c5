/** Gives a spec its rows from the datasets, and draws it. */

import { escapeRegExp } from "es-toolkit";
import { isRecord } from "../../library/runtime/compare.ts";
import { cellAt } from "../../tables/columns/column.ts";
import { tableOf } from "../../tables/dataset.ts";
import { listed } from "../../tables/wording.ts";
import { fact } from "../codes.ts";
import type { Theme } from "../overlay/pen.ts";
import type { MapParts } from "../parts.ts";
import {
  missingFields,
  namedData,
  refuseAddresses,
  type Spec,
  withEscapedFields,
  withUtcDates,
} from "./spec.ts";

type Collection = MapParts["data"]["datasets"]["object"];

const MOST_ROWS = 200_000;

export const isDataset = (value: unknown): value is ReturnType<Collection["get"]> =>
  typeof Object(value).objects === "function";

/** A plain copy, in which `data: ds` and `data: {name: ds}` have become `data: {name: ds.id}`. */
export function plainSpec(given: unknown): Spec {
  if (!isRecord(given) || given instanceof Promise) {
    throw new TypeError(
      'A chart is a Vega-Lite spec, as in {data: {name: ds.id}, mark: "bar", encoding: {…}}.',
    );
  }
  const named = (key: string, value: unknown) =>
    isDataset(value) ? (key === "data" ? { name: value.id } : value.id) : value;
  const spec: Spec = JSON.parse(JSON.stringify(given, named));
  refuseAddresses(spec);
  return spec;
}

/** By dataset, with only the columns that the spec mentions. */
function rowsFor(spec: Spec, datasets: Collection): Record<string, Record<string, unknown>[]> {
  const text = JSON.stringify(spec).replaceAll("\\", "");
  const isUsed = (name: string) =>
    new RegExp(`["'.]${escapeRegExp(name.replaceAll("\\", ""))}\\W`).test(text);
  const entries = namedData(spec).map(({ name }) => {
    const ds = datasets.get(name);
    if (ds.length > MOST_ROWS) {
      throw new RangeError(
        `A chart takes up to ${MOST_ROWS.toLocaleString("en")} rows. Aggregate "${name}" with datasets.sql first.`,
      );
    }
    const columns = tableOf(ds).columns.filter((column) => isUsed(column.name));
    const rowAt = (_: unknown, row: number) =>
      Object.fromEntries(columns.map((column) => [column.name, cellAt(column, row)]));
    return [name, Array.from({ length: ds.length }, rowAt)];
  });
  return Object.fromEntries(entries);
}

export async function drawChart(spec: Spec, datasets: Collection, theme: Theme) {
  refuseAddresses(spec);
  const picture = spec.usermeta && (await import("./exported.ts")).pictureIn(spec);
  if (typeof picture === "string") return { svg: picture, problems: [] };
  const rows = rowsFor(spec, datasets);
  const columns = Object.keys(rows).flatMap((name) => datasets.get(name).data.columns);
  const { render } = await import("./render.ts");
  const { svg, warnings } = await render(
    withUtcDates(withEscapedFields(spec, columns)),
    rows,
    theme,
  );
  const missing = missingFields(spec, columns).map((name) =>
    fact("chart-lacks-field", {
      name: JSON.stringify(name),
      columns: listed(columns, 20) || "none",
    }),
  );
  return {
    svg,
    problems: missing.length > 0 ? missing : warnings.map((text) => `The chart: ${text}`),
  };
}
