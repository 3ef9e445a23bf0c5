/** A layer's filter, as rules or as JSON. The time slider's clause is left out: each run adds it. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Layer } from "tabwire/maplibre";
import { icon, iconButton, t } from "tabwire/ui";
import { call } from "../../code.ts";
import { withoutTime } from "../../finish/time.ts";
import { PlainElement } from "../../ui/panel.ts";
import type { Editor } from "../editor.ts";
import { checkValue } from "../logic/checks.ts";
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
} from "../logic/filters.ts";
import { asText, inputOf } from "./binding.ts";
import { choice } from "./controls.ts";
import "./json-field.ts";

function wordingOf(operator: string): [string, string] {
  const words: Record<string, string> = {
    "==": t("is"),
    "!=": t("is not"),
    in: t("is one of"),
    "!in": t("is none of"),
    has: t("exists"),
    "!has": t("is missing"),
  };
  return [operator, words[operator] ?? operator];
}

@customElement("filter-field")
export class FilterField extends PlainElement {
  @property({ attribute: false }) editor!: Editor;
  @property({ attribute: false }) layer!: Layer;
  @property({ attribute: false }) fields: string[] = [];
  @state() private asJson = false;

  protected override render(): TemplateResult {
    const { editor, layer } = this;
    const binding = {
      label: t("Filter"),
      value: withoutTime(layer.filter),
      set: (filter: unknown) => this.write(() => filter),
    };
    const check = (next: unknown) =>
      next === null ? [] : checkValue(editor.style, layer, ["filter"], next);
    const toggle = (): void => {
      this.asJson = !this.asJson;
    };
    return html`<div class="label">
        <h3 class="gap">${t("Filter")}</h3>
        ${iconButton(bracesIcon, t("Edit {name} as an expression", { name: t("Filter") }), toggle)}
      </div>
      ${this.asJson ? html`<json-field .binding=${binding} .check=${check}></json-field>` : this.rules()}`;
  }

  private write(change: (filter: unknown) => unknown): Promise<boolean> {
    const { editor } = this;
    const { id } = this.layer;
    return editor.run(t("Filter {layer}", { layer: id }), () => {
      const filter = editor.style.layers.find((layer) => layer.id === id)?.filter;
      return call("map.setFilter", id, change(withoutTime(filter)) ?? null);
    });
  }

  private revise(change: (now: Conditions, legacy: boolean) => Partial<Conditions>): void {
    void this.write((filter) => {
      const now = conditionsOf(filter);
      return filterOf({ ...now, ...change(now, isLegacy(filter)) });
    });
  }

  private rules(): TemplateResult {
    const { joiner, clauses } = conditionsOf(withoutTime(this.layer.filter));
    const join = (value: unknown) =>
      this.revise(() => ({ joiner: value === "any" ? "any" : "all" }));
    const add = () =>
      this.revise((now) => ({ clauses: [...now.clauses, ["has", this.fields[0] ?? "name"]] }));
    const joiners: [string, string][] = [
      ["all", t("All of these rules")],
      ["any", t("Any of these rules")],
    ];
    return html`
      ${clauses.length > 1 ? choice({ label: t("Rules to meet"), value: joiner, set: join }, joiners) : nothing}
      ${clauses.map((clause, index) => this.rule(clause, index))}
      <datalist id="filter-fields">${["$type", ...this.fields].map((name) => html`<option value=${name}></option>`)}</datalist>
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
          at === index ? clauseOf({ ...(ruleOf(now) ?? rule), ...change }, legacy) : now,
        ),
      }));
    const operator = {
      label: t("Test of rule {number}", names),
      value: rule.operator,
      set: (value: unknown) => set({ operator: String(value) }),
    };
    const setValues = (event: Event) =>
      set({ values: readValues(inputOf(event).value, rule.operator.endsWith("in")) });
    return html`<div class="rule">
      <input list="filter-fields" aria-label=${t("Field of rule {number}", names)} spellcheck="false" .value=${rule.field}
        @change=${(event: Event) => set({ field: inputOf(event).value })} />
      ${choice(operator, OPERATORS.map(wordingOf))}${remove}
      ${
        rule.operator.endsWith("has")
          ? nothing
          : html`<input class="whole" aria-label=${t("Value of rule {number}", names)} spellcheck="false" .value=${writeValues(rule.values)} @change=${setValues} />`
      }
    </div>`;
  }
}
