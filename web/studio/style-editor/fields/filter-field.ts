/** A layer's filter, as rules or as JSON. The time slider's clause is left out: each run adds it. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Layer } from "tabwire/maplibre";
import { withoutTime } from "tabwire/maps/style";
import { icon, iconButton, t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { datalist, inputOf, type Options } from "../../widgets/fields.ts";
import { PlainElement } from "../../widgets/panel.ts";
import type { DraftSlot } from "../drafts.ts";
import type { Editor } from "../editor.ts";
import { checkValue } from "../validation.ts";
import { type Column, datedRule, dateText, timeOf } from "../values/dates.ts";
import {
  type Conditions,
  clauseOf,
  conditionsOf,
  filterOf,
  isLegacy,
  OPERATORS,
  type Rule,
  readValues,
  ruleOf,
  writeValues,
} from "../values/filters.ts";
import { asText, entering } from "./binding.ts";
import { dropdown } from "./controls.ts";
import "./json-field.ts";

type SetValues = (values: unknown[]) => Promise<boolean>;

function operatorNames(isDate: boolean): Options {
  const ofDates = {
    "<": t("is before"),
    "<=": t("is on or before"),
    ">": t("is after"),
    ">=": t("is on or after"),
  };
  const words: Record<string, string> = {
    "==": t("is"),
    "!=": t("is not"),
    in: t("is one of"),
    "!in": t("is none of"),
    has: t("exists"),
    "!has": t("is missing"),
    ...(isDate && ofDates),
  };
  return OPERATORS.map((operator) => [operator, words[operator] ?? operator] as const);
}

@customElement("filter-field")
export class FilterField extends PlainElement {
  @property({ attribute: false }) editor!: Editor;
  @property({ attribute: false }) layer!: Layer;
  @property({ attribute: false }) columns: Column[] = [];
  @state() private asJson = false;

  private get draft(): DraftSlot {
    return this.editor.drafts.slot("filter", this.layer.id);
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.asJson = this.draft.get() !== undefined;
  }

  protected override render(): TemplateResult {
    const { editor, layer } = this;
    const binding = {
      label: t("Filter"),
      value: withoutTime(layer.filter),
      set: (filter: unknown) => this.write(() => filter),
    };
    const check = (next: unknown) =>
      next === null ? [] : checkValue(editor.style, layer, ["filter"], next);
    const toggle = () => (this.asJson = !this.asJson);
    return html`<div class="label">
        <h3 class="gap">${t("Filter")}</h3>
        ${iconButton(bracesIcon, t("Edit {name} as an expression", { name: t("Filter") }), toggle)}
      </div>
      ${this.asJson ? html`<json-field .binding=${binding} .draft=${this.draft} .check=${check}></json-field>` : this.rules()}`;
  }

  private write(change: (filter: unknown) => unknown): Promise<boolean> {
    const { editor } = this;
    const { id } = this.layer;
    return editor.run(t("Filter {layer}", { layer: id }), (style) => {
      const filter = style.layers.find((layer) => layer.id === id)?.filter;
      return call("map.setFilter", id, change(withoutTime(filter)) ?? null);
    });
  }

  private revise(
    change: (now: Conditions, legacy: boolean) => Partial<Conditions>,
  ): Promise<boolean> {
    return this.write((filter) => {
      const now = conditionsOf(filter);
      return filterOf({ ...now, ...change(now, isLegacy(filter)) });
    });
  }

  private rules(): TemplateResult {
    const { joiner, clauses } = conditionsOf(withoutTime(this.layer.filter));
    const join = (value: unknown) =>
      this.revise(() => ({ joiner: value === "any" ? "any" : "all" }));
    const add = () =>
      this.revise((now) => ({
        clauses: [...now.clauses, ["has", this.columns[0]?.name ?? "name"]],
      }));
    const joiners = { all: t("All of these rules"), any: t("Any of these rules") };
    return html`
      ${clauses.length > 1 ? dropdown({ label: t("Rules to meet"), value: joiner, set: join }, joiners) : nothing}
      ${clauses.map((clause, index) => this.rule(clause, index))}
      ${datalist("filter-fields", ["$type", ...this.columns.map(({ name }) => name)])}
      <button class="quiet more" @click=${add}>${icon(plusIcon)}${t("Add a rule")}</button>`;
  }

  private rule(clause: unknown, index: number): TemplateResult {
    const names = { number: index + 1 };
    const remove = iconButton(crossIcon, t("Remove rule {number}", names), () =>
      this.revise(({ clauses }) => ({ clauses: clauses.toSpliced(index, 1) })),
    );
    const rule = ruleOf(clause);
    if (!rule)
      return html`<div class="rule"><code class="whole">${asText(clause)}</code>${remove}</div>`;
    const set = (change: Partial<Rule>) =>
      this.revise(({ clauses }, legacy) => ({
        clauses: clauses.map((now, at) =>
          at === index ? clauseOf(this.changed(ruleOf(now) ?? rule, change), legacy) : now,
        ),
      }));
    const operator = {
      label: t("Test of rule {number}", names),
      value: rule.operator,
      set: (value: unknown) => set({ operator: String(value) }),
    };
    const isDate = this.dateColumn(rule.field) !== undefined;
    const setField = entering(rule.field, (field) => field !== "" && set({ field }));
    const label = t("Value of rule {number}", names);
    const setValues = (values: unknown[]) => set({ values });
    return html`<div class="rule">
      <input list="filter-fields" aria-label=${t("Field of rule {number}", names)} spellcheck="false" .value=${rule.field} @change=${setField} />
      ${dropdown(operator, operatorNames(isDate))}${remove}
      ${rule.operator.endsWith("has") ? nothing : isDate ? this.dates(rule, label, setValues) : this.values(rule, label, setValues)}
    </div>`;
  }

  private dateColumn(field: string): Column | undefined {
    return this.columns.find(({ name, type }) => name === field && type === "date");
  }

  private changed(old: Rule, change: Partial<Rule>): Rule {
    const rule = { ...old, ...change };
    const column = this.dateColumn(rule.field);
    return column && !change.values ? datedRule(rule, old, column) : rule;
  }

  private values({ operator, values }: Rule, label: string, set: SetValues): TemplateResult {
    const text = writeValues(values);
    const change = entering(text, (typed) => set(readValues(typed, operator.endsWith("in"))));
    return html`<input class="whole" aria-label=${label} spellcheck="false" .value=${text} @change=${change} />`;
  }

  /** One day has the browser's calendar. Several, or a time, are typed. */
  private dates({ operator, values }: Rule, label: string, set: SetValues): TemplateResult {
    const text = values.map((value) => dateText(value, operator)).join(", ");
    const isDay = !operator.endsWith("in") && /^\d{4}-\d\d-\d\d$/.test(text);
    // The calendar reports each digit of a year that is being typed.
    const isUnfinished = (event: Event) => isDay && !/^[1-9]/.test(inputOf(event).value);
    const enter = entering(text, (typed) => {
      const times = typed.split(",").map((one) => timeOf(one, operator));
      return times.includes(undefined)
        ? this.editor.refuse(t("Write a date as 2024-05-31."))
        : set(times);
    });
    const change = (event: Event) => isUnfinished(event) || enter(event);
    const leave = (event: Event): void => {
      if (isUnfinished(event)) inputOf(event).value = text;
    };
    return html`<input class="whole" type=${isDay ? "date" : "text"} aria-label=${label} .value=${text} @change=${change} @blur=${leave} />`;
  }
}
