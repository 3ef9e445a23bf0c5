/** The fields that say where a table's rows are. */

import { pick } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { choice, textField } from "../../widgets/fields.ts";

export type Placing = Pick<Drawing["options"], "join" | "on" | "country" | "from">;

const placeNames = (): Record<string, string> => ({
  countries: t("Countries"),
  regions: t("States and provinces"),
  postcodes: t("Postcodes"),
  cities: t("Cities"),
  airports: t("Airports"),
  "us-states": t("US states"),
  "us-counties": t("US counties"),
  nuts: t("NUTS regions"),
  addresses: t("Street addresses"),
});

/** The areas that points can be counted in. */
export function areaNames(datasets: DatasetInfo[]): Record<string, string> {
  const own = datasets.filter(
    ({ geometry, origin }) => geometry === "Polygon" && origin !== "drawn",
  );
  return {
    ...pick(placeNames(), ["countries", "regions", "us-states", "us-counties"]),
    ...Object.fromEntries(own.map(({ id, name }) => [id, name])),
  };
}

export function placeFields(
  table: DatasetInfo,
  datasets: DatasetInfo[],
  { join = "", on = [], country, from }: Placing,
  change: (placing: Record<string, unknown>) => unknown,
): TemplateResult {
  const own = datasets.filter(
    ({ id, located, origin }) => id !== table.id && located > 0 && origin !== "drawn",
  );
  const places: Record<string, string> = {
    ...(join ? {} : { "": t("Choose…") }),
    ...placeNames(),
    ...Object.fromEntries(own.map(({ id, name }) => [id, name])),
  };
  const names = table.columns.map(({ name }) => name);
  const key = on.join(" + ");
  const keys = [
    ...(names.includes(key) ? [] : [[key, key || t("Find it for me")] as const]),
    ...names,
  ];
  const needsCountry = join === "regions" || join === "postcodes";
  return html`${choice(t("The rows are"), places, join, (to) => change({ join: to }))}
    ${from ? choice(t("From"), names, from, (to) => change({ join, on, from: to })) : nothing}
    ${join ? choice(from ? t("To") : t("Named in"), keys, key, (to) => change({ join, on: [to], from, country })) : nothing}
    ${needsCountry ? textField(t("In the country"), country, (to) => change({ join, on: on[0] && on, country: to || null })) : nothing}`;
}

export const lacksCountry = ({ join, country }: Placing): boolean =>
  join === "postcodes" && !country;
