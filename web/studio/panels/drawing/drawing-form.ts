/** The form of one drawing. It shows what `geo.draw` chose, whoever called it. */

import { memoize, once, range } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { until } from "lit/directives/until.js";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { holdsYears } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";
import { choice, field, numberField, textField, withText } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";
import { unmatchedButton } from "../data/unmatched.ts";
import { breaksField } from "./breaks-field.ts";
import { choicesOf, draw, questionView, type Refusal } from "./draw.ts";
import { filterFields } from "./filter-fields.ts";
import { areaNames, lacksCountry, type Placing, placeFields } from "./place-fields.ts";

type Shown = Drawing & Required<Pick<Drawing, "shows">>;

const kindNames = (geometry: DatasetInfo["geometry"], isFlows: boolean): Record<string, string> => {
  if (geometry === "LineString") return isFlows ? { flows: t("Flows") } : { lines: t("Lines") };
  const marks = {
    points: t("Dots"),
    symbols: t("Circles by size"),
    spikes: t("Spikes"),
    arrows: t("Arrows"),
  };
  const own =
    geometry === "Point"
      ? { ...marks, bins: t("Hexagons"), heat: t("Heat map") }
      : {
          choropleth: t("Shaded areas"),
          ...marks,
          dots: t("Dot density"),
          grid: t("Grid of tiles"),
        };
  return { ...own, categories: t("Categories") };
};

const operationNames = () => ({
  count: t("Number of rows"),
  sum: t("Sum"),
  mean: t("Mean"),
  median: t("Median"),
  min: t("Least"),
  max: t("Greatest"),
});

const PERIODS =
  /year|quarter|month|week|period|season|time|date|jahr|quartal|saison|ann[ée]e|trimestre|a[ñn]o\b|[年季月期]/i;

/** Its columns of dates, years or periods. Years that are columns themselves are drawn as one called "year". */
function timesIn({ columns }: DatasetInfo): string[] {
  const own = columns.filter(
    (it) =>
      it.type === "date" ||
      holdsYears(it.name, it) ||
      (it.type === "text" && PERIODS.test(it.name)),
  );
  const isWide = columns.filter(({ name }) => /(1[89]|20)\d\d/.test(name)).length > 1;
  return own.length === 0 && isWide ? ["year"] : own.map(({ name }) => name);
}

function colorField(color: unknown, set: (color: string) => unknown): TemplateResult {
  const shown = /^#[\da-f]{6}$/i.test(String(color)) ? String(color) : "#0b6e99";
  return field(
    t("Its colour"),
    html`<input type="color" .value=${shown} @change=${withText(set)} />`,
  );
}

export const eraseButton = (studio: Studio, { id }: Drawing): TemplateResult =>
  html`<button @click=${() => studio.run(t("Remove {name}", { name: id }), call("geo.erase", id))}>${t("Take off the map")}</button>`;

@customElement("drawing-form")
export class DrawingForm extends Panel {
  @property({ attribute: false }) drawing!: Shown;
  /** What a change has left open, and the options at that time. */
  @state() private question: [Refusal, string] | undefined;
  @state() private added: string | undefined;
  /** A choice of places that still needs its country or column. */
  @state() private placing: Placing | undefined;
  private readonly ramps = once(() => this.studio.call("ramps"));
  private readonly valuesOf = memoize((key: string) => {
    const [id, column] = JSON.parse(key);
    return this.studio.call("columnValues", id, column);
  });

  private readonly change = async (options: object): Promise<boolean> => {
    const { studio, drawing } = this;
    const { id, dataset } = drawing;
    const named = id === dataset.replace(/~.*/, "") ? options : { id, ...options };
    const label = t("Change the drawing of {name}", { name: id });
    const refusal = await draw(studio, label, dataset, named);
    const asks = refusal && choicesOf(refusal.cause).length > 0;
    this.question = asks ? [refusal, JSON.stringify(drawing.options)] : undefined;
    if (refusal && !asks) studio.tell(refusal.cause, "error");
    studio.changed();
    return !refusal;
  };

  /** The field that led to a question may be far below it. */
  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("question"))
      this.querySelector(".choices")?.scrollIntoView({ block: "nearest" });
  }

  protected override render(): unknown {
    const { studio, drawing, change } = this;
    const { options, classes, shows } = drawing;
    const { chosen, meaning, absent } = shows;
    const [table, rows] = [drawing.dataset, shows.rows].map((id) =>
      studio.datasets.find((it) => it.id === id),
    );
    if (!table || !rows) return nothing;
    const [question, askedAt] = this.question ?? [];
    const names = (...types: string[]) =>
      rows.columns.filter(({ type }) => types.includes(type)).map(({ name }) => name);
    const isHeat = chosen.kind === "heat";
    const isGathered = chosen.op === "count";
    const isPooled = chosen.kind === "bins" || options.within !== undefined;
    const color = isPooled || isGathered ? options.color || "" : (chosen.color ?? "");
    const setColumn =
      (option: string, more = {}) =>
      (to: string) =>
        change({ [option]: to || false, ...more });
    const operations = { ...(isPooled ? {} : { "": t("Not combined") }), ...operationNames() };
    // What suits one column's values, such as a sum, is wrong for another's.
    const anew = options.op ? { op: null, weight: null } : {};
    // A column decides between categories and shades, so the kind is left to follow it.
    const freed = /^(categories|choropleth|points|symbols)$/.test(String(options.kind))
      ? { kind: null }
      : {};
    const sameSize = chosen.size && !isGathered && !isPooled ? { size: chosen.size } : {};
    const amount = names("number").find((name) => name === chosen.color) ?? names("number")[0];
    const setKind = (kind: string) =>
      change({
        kind,
        // Without an amount, dots are one for each row.
        size: kind === "dots" ? (chosen.size ?? amount ?? null) : null,
        ...(kind === "dots" && (chosen.color === amount || !chosen.color) && { color: false }),
        ...((kind === "categories" || chosen.kind === "categories" || options.color === false) && {
          color: null,
        }),
      });
    const kinds = options.within
      ? { choropleth: t("Shaded areas"), symbols: t("Circles by size") }
      : kindNames(rows.geometry, chosen.kind === "flows");
    const setAreas = (within: string) =>
      change({ within: within || null, kind: null, label: null });
    const times = timesIn(table);
    return html`
      ${meaning ? html`<p>${plainWords(meaning)}</p>` : nothing}
      ${absent ? html`<p class="hint">${t("Areas with no data: {count}", { count: absent })}</p>` : nothing}
      ${unmatchedButton(studio, rows)}
      ${question && askedAt === JSON.stringify(options) ? questionView(question, change) : nothing}
      ${choice<string>(t("Kind of map"), kinds, chosen.kind, setKind)}
      ${rows.geometry === "Point" ? choice<string>(t("Count in areas"), { "": t("No"), ...areaNames(studio.datasets) }, options.within ?? "", setAreas) : nothing}
      ${isHeat ? nothing : choice(t("Colour by"), [["", isGathered ? t("Number of rows") : t("One colour")], ...names("number", "text", "boolean", "date")], color, setColumn("color", { ...freed, ...anew, ramp: null, ...sameSize }))}
      ${isPooled || chosen.kind === "grid" ? nothing : choice(t("Size by"), [["", t("One size")], ...names("number")], String((isHeat ? options.size : chosen.size) || ""), setColumn("size", { ...freed, ...anew }))}
      ${chosen.per ? numberField(t("One dot stands for"), chosen.per, (per) => change({ per: per ?? null }), { min: 0, step: "any" }) : nothing}
      ${chosen.shadesCounts ? html`<p class="doubts">${t("This looks like a count, so large areas stand out. A rate, or circles by size, is usually fairer.")}</p>` : nothing}
      ${chosen.op || chosen.filter ? choice<string>(t("Rows in one place"), operations, chosen.op ?? "", (op) => change({ op: op || null })) : nothing}
      ${chosen.op === "mean" && !isPooled ? choice(t("Weighted by"), [["", t("None")], ...names("number")], chosen.weight ?? "", (weight) => change({ weight: weight || null })) : nothing}
      ${classes ? this.classFields(classes) : nothing}
      ${chosen.color ? nothing : colorField(options.color, (to) => change({ color: to, ...sameSize }))}
      ${isPooled || isHeat ? nothing : choice(t("Label with"), [["", t("No labels")], ...names("text", "number", "date")], chosen.label ?? "", setColumn("label"))}
      ${rows.geometry === "Polygon" && /^(choropleth|categories)$/.test(chosen.kind) ? choice(t("Borders between"), [["", t("None")], ...names("text", "number")], chosen.borders ?? "", setColumn("borders")) : nothing}
      ${textField(t("Tooltip"), typeof options.tooltip === "string" ? options.tooltip : "", (tooltip) => change({ tooltip: tooltip || null }), chosen.tooltip.map((name) => `{${name}}`).join(" "))}
      ${times.length > 0 && !isPooled ? choice(t("Time slider"), [["", t("None")], ...times], options.time || "", (time) => change({ time: time || null })) : nothing}
      ${isPooled ? nothing : choice(t("Small maps by"), [["", t("None")], ...new Set([...times, ...names("text", "boolean"), ...[chosen.facet ?? []].flat()])], chosen.facet ?? "", (facet) => change({ facet: facet || null }))}
      <details ?open=${Object.keys(chosen.filter ?? {}).length > 0}><summary>${t("Which rows")}</summary>${this.filter(table)}</details>
      ${chosen.join ? html`<details><summary>${t("Where they are")}</summary>${this.places(table)}</details>` : nothing}
      <div class="row">
        <button @click=${() => change({ fit: true })}>${t("Zoom to it")}</button>
        ${eraseButton(studio, drawing)}
      </div>`;
  }

  private classFields(classes: NonNullable<Drawing["classes"]>): TemplateResult {
    const { change } = this;
    const {
      shows: { chosen },
      options,
    } = this.drawing;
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
      where: this.drawing.shows.chosen.filter ?? {},
      added: this.added,
      add: (column) => (this.added = column),
      valuesOf: (column) => this.valuesOf(JSON.stringify([table.id, column, table.version])),
      change: (filter) => this.change({ filter }),
    });
  }

  private places(table: DatasetInfo): TemplateResult {
    const place = async (placing: Placing): Promise<boolean> => {
      this.placing = placing;
      if (lacksCountry(placing)) return true;
      const isPlaced = await this.change(placing);
      // The fields must not name other places than those on the map.
      this.placing = undefined;
      return isPlaced;
    };
    return placeFields(
      table,
      this.studio.datasets,
      this.placing ?? this.drawing.shows.chosen,
      place,
    );
  }
}
