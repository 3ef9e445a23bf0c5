/** The fields that choose which rows a drawing shows. */

import { omit } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { until } from "lit/directives/until.js";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { dateText } from "tabwire/maps/style";
import { iconButton, t } from "tabwire/ui";
import { choice, field, tick, withTextOr } from "../../widgets/fields.ts";

type Where = NonNullable<Drawing["options"]["filter"]>;
type Column = DatasetInfo["columns"][number];

export interface Filtering {
  columns: Column[];
  where: Where;
  /** The column that was picked, and has no condition yet. */
  added: string | undefined;
  add(column: string | undefined): void;
  valuesOf(column: string): Promise<string[]>;
  change(where: Where): unknown;
}

function rangeFields(
  { type, min, max }: Column,
  wanted: unknown,
  set: (range: Where[string]) => unknown,
) {
  const range: { min?: number | string; max?: number | string } =
    typeof wanted === "object" ? Object(wanted) : { min: wanted, max: wanted };
  const shown = (value: number | string | null | undefined): string =>
    type === "date" && typeof value === "number"
      ? dateText(value, undefined, false)
      : String(value ?? "").replace(/T.*/, "");
  const end = (name: "min" | "max", label: string, limit: number | null) => {
    const change = withTextOr(shown(range[name]), (value) => {
      // The last day counts whole.
      const day = name === "max" ? `${value}T23:59:59.999Z` : value;
      const limit = type === "date" ? day : Number(value);
      return set({ ...range, [name]: value === "" ? undefined : limit });
    });
    return field(
      label,
      html`<input type=${type === "date" ? "date" : "number"} step="any" placeholder=${shown(limit)} .value=${shown(range[name])} @change=${change} />`,
    );
  };
  return html`<div class=${type === "date" ? "" : "row"}>${end("min", t("At least"), min)}${end("max", t("At most"), max)}</div>`;
}

export function filterFields(filtering: Filtering): TemplateResult {
  const { columns, where, added, add, valuesOf, change } = filtering;
  const used = columns.filter(({ name }) => name === added || Object.hasOwn(where, name));
  const condition = (column: Column): TemplateResult => {
    const { name, type } = column;
    const set = (wanted: Where[string]) => change({ ...where, [name]: wanted });
    const drop = (): unknown =>
      Object.hasOwn(where, name) ? change(omit(where, [name])) : undefined;
    const chosen = Object.hasOwn(where, name) ? [where[name]].flat().map(String) : [];
    const toggle = (value: string, isOn: boolean) => {
      const values = isOn ? [...chosen, value] : chosen.filter((other) => other !== value);
      return values.length > 0 ? set(values) : drop();
    };
    const ticks = (values: string[]) =>
      html`<div class="values">${values.map((value) => tick(value, chosen.includes(value), (isOn) => toggle(value, isOn)))}</div>`;
    const remove = (): void => {
      add(undefined);
      drop();
    };
    return html`<fieldset aria-label=${name}>
      <div class="row"><b class="gap clipped">${name}</b>${iconButton(crossIcon, t("Remove {name}", { name }), remove)}</div>
      ${type === "text" ? until(valuesOf(name).then(ticks)) : nothing}
      ${type === "boolean" ? ticks(["true", "false"]) : nothing}
      ${type === "number" || type === "date" ? rangeFields(column, Object.hasOwn(where, name) ? where[name] : {}, set) : nothing}
    </fieldset>`;
  };
  const others = columns.filter((column) => !used.includes(column)).map(({ name }) => name);
  return html`${used.map(condition)}${choice(t("Only rows by"), [["", t("Choose…")], ...others], "", add)}`;
}
