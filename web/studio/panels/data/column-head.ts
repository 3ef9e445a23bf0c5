import { html, type TemplateResult } from "lit";
import type { BlockRequest, ColumnType, DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { menu } from "../../widgets/fields.ts";
import { shownCell, typeNames } from "./labels.ts";

export interface Head {
  column: DatasetInfo["columns"][number];
  /** From 0. */
  index: number;
  bars: number[];
  sort: BlockRequest["sort"];
  onSort(): void;
  retype: ((name: string, type: ColumnType) => void) | undefined;
}

function histogram(bars: number[], label: string): TemplateResult {
  const tallest = Math.max(1, ...bars);
  // A bar with any rows at all stays visible.
  const path = bars.map((count, at) => {
    const height = count > 0 ? Math.max(1, (count / tallest) * 24) : 0;
    return `M${at} 24v${-height}h0.85v${height}z`;
  });
  return html`<svg viewBox="0 0 20 24" preserveAspectRatio="none" role="img" aria-label=${label}>
    <title>${label}</title><path d=${path.join("")}></path>
  </svg>`;
}

function endOfRange(value: number | null, type: ColumnType): string {
  if (value === null || type === "boolean") return "";
  if (type === "date") return shownCell(value, type).slice(0, 10);
  const notation = Math.abs(value) >= 1e6 ? "compact" : "standard";
  return value.toLocaleString("en", { maximumSignificantDigits: 4, notation, useGrouping: false });
}

export function columnHead({ column, index, bars, sort, onSort, retype }: Head): TemplateResult {
  const { name, type, min, max, missing } = column;
  const direction = sort?.descending ? "descending" : "ascending";
  const order = sort?.column === name ? direction : "none";

  const label = type === "text" ? t("The commonest values") : t("Histogram");
  return html`<th scope="col" aria-colindex=${index + 2} aria-sort=${order}>
    <button class="quiet" title=${name} @click=${onSort}><span class="clipped">${name || t("(no name)")}</span></button>
    <div class="row hint">
      ${retype ? menu(t("Type of {name}", { name }), typeNames(), type, (to) => retype(name, to)) : typeNames()[type]}
      <span class="clipped ${missing > 0 ? "doubts" : ""}">${t("{missing} missing", { missing })}</span>
    </div>
    ${histogram(bars, label)}
    <div class="row hint range"><span>${endOfRange(min, type)}</span><span>${endOfRange(max, type)}</span></div>
  </th>`;
}
