/** The form of one drawing. It shows what `geo.draw` chose, whoever called it. */

import { memoize, once, range } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { until } from "lit/directives/until.js";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { choice, field, withText } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";
import { unmatchedButton } from "../data/unmatched.ts";
import { breaksField } from "./breaks-field.ts";
import { draw } from "./draw.ts";
import { filterFields } from "./filter-fields.ts";
import { lacksCountry, type Placing, placeFields } from "./place-fields.ts";

const kindNames = (geometry: DatasetInfo["geometry"], isFlows: boolean): Record<string, string> => {
  if (geometry === "LineString") return isFlows ? { flows: t("Flows") } : { lines: t("Lines") };
  const marks = { points: t("Dots"), symbols: t("Circles by size") };
  const own =
    geometry === "Point"
      ? { ...marks, bins: t("Hexagons") }
      : { choropleth: t("Shaded areas"), ...marks };
  return { ...own, categories: t("Categories") };
};

const operationNames = () => ({
  sum: t("Sum"),
  mean: t("Mean"),
  median: t("Median"),
  min: t("Least"),
  max: t("Greatest"),
});

function colorField(color: unknown, set: (color: string) => unknown): TemplateResult {
  const shown = /^#[\da-f]{6}$/i.test(String(color)) ? String(color) : "#0b6e99";
  return field(
    t("Its colour"),
    html`<input type="color" .value=${shown} @change=${withText(set)} />`,
  );
}

@customElement("drawing-form")
export class DrawingForm extends Panel {
  @property({ attribute: false }) drawing!: Drawing;
  @state() private added: string | undefined;
  /** A choice of places that still needs its country or column. */
  @state() private placing: Placing | undefined;
  private readonly ramps = once(() => this.studio.call("ramps"));
  private readonly valuesOf = memoize((key: string) => {
    const [id, column] = JSON.parse(key);
    return this.studio.call("columnValues", id, column);
  });

  private readonly change = (options: Record<string, unknown>): Promise<void> => {
    const { id, dataset } = this.drawing;
    const named = id === dataset.replace(/~.*/, "") ? options : { id, ...options };
    return draw(this.studio, t("Change the drawing of {name}", { name: id }), dataset, named);
  };

  protected override render(): unknown {
    const { studio, drawing, change } = this;
    const { chosen, options, classes } = drawing;
    const [table, rows] = [drawing.dataset, drawing.rows].map((id) =>
      studio.datasets.find((it) => it.id === id),
    );
    if (!table || !rows) return nothing;
    const names = (...types: string[]) =>
      rows.columns.filter(({ type }) => types.includes(type)).map(({ name }) => name);
    const isGathered = chosen.op === "count";
    const color = chosen.kind === "bins" || isGathered ? options.color || "" : (chosen.color ?? "");
    const setColumn =
      (option: string, more = {}) =>
      (to: string) =>
        change({ [option]: to || false, ...more });
    // A column decides between categories and shades, so the kind is left to follow it.
    const freed = /^(categories|choropleth|points|symbols)$/.test(String(options.kind))
      ? { kind: null }
      : {};
    const sameSize = chosen.size && !isGathered ? { size: chosen.size } : {};
    const setKind = (kind: string) =>
      change({
        kind,
        size: null,
        ...((kind === "categories" || chosen.kind === "categories" || options.color === false) && {
          color: null,
        }),
      });
    const erase = () =>
      studio.run(t("Remove {name}", { name: drawing.id }), call("geo.erase", drawing.id));
    return html`
      ${unmatchedButton(studio, rows)}
      ${choice(t("Kind of map"), kindNames(rows.geometry, chosen.kind === "flows"), chosen.kind, setKind)}
      ${choice(t("Colour by"), [["", isGathered ? t("Number of rows") : t("One colour")], ...names("number", "text", "boolean", "date")], color, setColumn("color", { ...freed, ramp: null, ...sameSize }))}
      ${chosen.kind === "bins" ? nothing : choice(t("Size by"), [["", t("One size")], ...names("number")], chosen.size ?? "", setColumn("size", freed))}
      ${chosen.shadesCounts ? html`<p class="doubts">${t("This looks like a count, so large areas stand out. A rate, or circles by size, is usually fairer.")}</p>` : nothing}
      ${chosen.hidden ? html`<p class="doubts">${t("Rows that are hidden by another in the same place: {count}", { count: chosen.hidden })}</p>` : nothing}
      ${chosen.op && !isGathered ? choice(t("Rows in one place"), operationNames(), chosen.op, (op) => change({ op })) : nothing}
      ${classes ? this.classFields(classes) : nothing}
      ${chosen.color ? nothing : colorField(options.color, (to) => change({ color: to, ...sameSize }))}
      ${choice(t("Label with"), [["", t("No labels")], ...names("text", "number", "date")], chosen.label ?? "", setColumn("label"))}
      <details ?open=${Object.keys(chosen.filter ?? {}).length > 0}><summary>${t("Which rows")}</summary>${this.filter(table)}</details>
      ${chosen.join ? html`<details><summary>${t("Where they are")}</summary>${this.places(table)}</details>` : nothing}
      <div class="row">
        <button @click=${() => change({ fit: true })}>${t("Zoom to it")}</button>
        <button @click=${erase}>${t("Take off the map")}</button>
      </div>`;
  }

  private classFields(classes: NonNullable<Drawing["classes"]>): TemplateResult {
    const { change } = this;
    const { chosen, options } = this.drawing;
    const methods = {
      round: t("Round steps"),
      quantile: t("Equal counts"),
      equal: t("Equal steps"),
      natural: t("Natural breaks"),
    };
    const count = String(classes.colors.length);
    const swatch = ([name, colors]: [string, string[]]) => {
      const again = name === chosen.ramp;
      return html`<button aria-label=${name} title=${again ? t("Reverse") : name} aria-pressed=${again}
        style=${styleMap({ backgroundImage: `linear-gradient(to right, ${colors.filter((it) => /^#\w+$/.test(it))})` })}
        @click=${() => change({ ramp: name, reverse: again && !options.reverse })}></button>`;
    };
    return html`<div class="row">
        ${choice(t("Classes"), [...new Set([...range(2, 10).map(String), count])], count, (to) => change({ classes: Number(to), breaks: null }))}
        ${choice<string>(t("Divided by"), options.breaks ? { "": t("Hand"), ...methods } : methods, options.breaks ? "" : (options.method ?? "round"), (method) => change({ method, breaks: null }))}
      </div>
      ${breaksField(classes, (breaks) => change({ breaks }))}
      <div class="ramps" role="group" aria-label=${t("Palette")}>${until(this.ramps().then((ramps) => Object.entries(ramps).map(swatch)))}</div>`;
  }

  private filter(table: DatasetInfo): TemplateResult {
    return filterFields({
      columns: table.columns,
      where: this.drawing.chosen.filter ?? {},
      added: this.added,
      add: (column) => (this.added = column),
      valuesOf: (column) => this.valuesOf(JSON.stringify([table.id, column, table.version])),
      change: (filter) => this.change({ filter }),
    });
  }

  private places(table: DatasetInfo): TemplateResult {
    const place = async (placing: Placing): Promise<void> => {
      this.placing = placing;
      if (lacksCountry(placing)) return;
      const before = this.drawing;
      await this.change({ ...placing });
      if (this.drawing !== before) this.placing = undefined;
    };
    return placeFields(table, this.studio.datasets, this.placing ?? this.drawing.chosen, place);
  }
}
