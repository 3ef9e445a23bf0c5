/** `<tabwire-exhibit>`: a table or a chart from `show`. Run code can forge it, so all stays text or a picture. */

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { download } from "../../library/controls/download.ts";
import { addWords, t } from "../../library/controls/words.ts";
import { isRecord } from "../../library/runtime/compare.ts";
import type { Cell } from "../../tables/columns/column.ts";
import type { Files } from "../../tables/files.ts";
import type { Exhibit, ShownChart, ShownTable } from "../charts/exhibit.ts";
import { svgAddress } from "../images.ts";
import chinese from "./zh.json";

addWords(chinese);

const PAGE_ROWS = 50;
const PIXEL_RATIO = 3;
const collator = new Intl.Collator(undefined, { numeric: true });

function parsed(json: string): Exhibit | undefined {
  try {
    const { kind, name, svg, columns, rows, key } = JSON.parse(json);
    if (kind === "chart") return { kind, name: String(name), svg: String(svg) };
    const cellOf = (cell: unknown) =>
      isRecord(cell) || Array.isArray(cell) ? null : (cell as Cell);
    const plain = (columns as ShownTable["columns"]).map(({ name, type, cells }) => ({
      name: String(name),
      type,
      cells: cells.map(cellOf),
    }));
    return {
      kind: "table",
      name: String(name),
      columns: plain,
      rows: Number(rows),
      key: String(key),
    };
  } catch {
    return undefined;
  }
}

function cellText(cell: Cell | undefined, type: string): string {
  if (typeof cell !== "number") return String(cell ?? "");
  if (type === "date") return new Date(cell).toJSON()?.replace(/T00:00:00\.000Z|\.000Z/, "") ?? "";
  // A year or a code has no thousands.
  return cell.toLocaleString("en", {
    maximumSignificantDigits: Number.isInteger(cell) ? 21 : 7,
    useGrouping: "min2",
  });
}

/** A bound, such as `<5`, sorts by its limit. */
const sizeOf = (cell: Cell): number =>
  Number(typeof cell === "string" ? /-?[\d.]+/.exec(cell.replaceAll(",", "")) : cell);

@customElement("tabwire-exhibit")
export class TableOrChart extends LitElement {
  static override styles = css`
    :host { display: grid; gap: 6px; padding: 8px; min-width: 0; }
    button { padding: 4px 10px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--bg); color: inherit; font: inherit; cursor: pointer; }
    button:hover { background: var(--hover); }
    .rows { max-height: 280px; overflow: auto; }
    table { width: 100%; border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
    th { position: sticky; top: 0; padding: 0; background: var(--bg); text-align: start; }
    th button { min-height: 0; padding: 3px 6px; border: 0; font-size: inherit; font-weight: 600; white-space: nowrap; }
    td { max-width: 220px; padding: 2px 6px; border-top: 1px solid var(--line); overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .number { text-align: end; }
    img { max-width: 100%; padding: 6px; border-radius: 6px; background: #fff; }
    footer { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
    footer span { flex: 1; color: var(--muted); font-size: 12px; }
  `;

  /** @experimental The chat makes this element, and knows no map to give it. */
  static wholeCsv: (...asked: Parameters<Files["wholeCsv"]>) => Promise<unknown>;

  @property({ attribute: false }) json = "";
  @state() private sort: { column: number; descending: boolean } | undefined;
  @state() private drawn = PAGE_ROWS;
  /** Only the rows that were kept can be saved. */
  @state() private isRestGone = false;
  private exhibit: Exhibit | undefined;

  protected override willUpdate(changed: Map<string, unknown>): void {
    if (!changed.has("json")) return;
    this.exhibit = parsed(this.json);
    [this.sort, this.drawn, this.isRestGone] = [undefined, PAGE_ROWS, false];
  }

  protected override render(): unknown {
    const { exhibit } = this;
    if (!exhibit) return nothing;
    if (exhibit.kind === "table") return this.table(exhibit);
    return html`<img src=${svgAddress(exhibit.svg)} alt=${t("Chart")} />
      <footer><span></span><button @click=${() => this.savePicture(exhibit)}>${t("Save as PNG")}</button></footer>`;
  }

  /** Missing cells come last, in either direction. */
  private order({ columns }: ShownTable): number[] {
    const rows = [...(columns[0]?.cells.keys() ?? [])];
    const { cells, type } = columns[this.sort?.column ?? -1] ?? {};
    const sign = this.sort?.descending ? -1 : 1;
    const compare = (a: Cell = null, b: Cell = null): number => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return sign * (type === "text" ? collator.compare(`${a}`, `${b}`) : sizeOf(a) - sizeOf(b));
    };
    return cells ? rows.sort((a, b) => compare(cells[a], cells[b])) : rows;
  }

  private table(table: ShownTable): TemplateResult {
    const [{ columns }, order, { sort }] = [table, this.order(table), this];
    const heading = ({ name, type }: ShownTable["columns"][number], column: number) => {
      const way = sort?.column === column ? (sort.descending ? "descending" : "ascending") : "none";
      const choose = () => (this.sort = { column, descending: way === "ascending" });
      return html`<th class=${type === "number" ? "number" : ""} aria-sort=${way}><button @click=${choose}>${name}${{ none: "", ascending: " ↑", descending: " ↓" }[way]}</button></th>`;
    };
    const more = () => (this.drawn += 4 * PAGE_ROWS);
    const size =
      order.length < table.rows
        ? t("The first {kept} of {count} rows", { kept: order.length, count: table.rows })
        : t("Rows: {count}", { count: table.rows });
    return html`<div class="rows" tabindex="0"><table>
        <thead><tr>${columns.map(heading)}</tr></thead>
        <tbody>${order.slice(0, this.drawn).map((row) => html`<tr>${columns.map(({ cells, type }) => html`<td class=${type === "number" ? "number" : ""}>${cellText(cells[row], type)}</td>`)}</tr>`)}</tbody>
      </table>${order.length > this.drawn ? html`<button @click=${more}>${t("Show more rows")}</button>` : nothing}</div>
      <footer><span role="status">${size}${this.isRestGone ? ` · ${t("Run it again to save them all.")}` : ""}</span>
        <button @click=${() => this.saveTable(table, order)}>${this.isRestGone ? t("Save these rows") : t("Save as CSV")}</button></footer>`;
  }

  private async saveTable(
    { name, columns, rows, key }: ShownTable,
    order: number[],
  ): Promise<void> {
    const sort = this.sort && { ...this.sort, column: columns[this.sort.column]?.name ?? "" };
    const whole = await TableOrChart.wholeCsv(key, sort).catch(() => undefined);
    if (whole instanceof Blob) return download(`${name}.csv`, whole);
    if (order.length < rows && !this.isRestGone) {
      this.isRestGone = true;
      return;
    }
    const { toCsv } = await import("../../tables/write/table.ts");
    const sorted = columns.map((column) => ({
      ...column,
      cells: order.map((row) => column.cells[row] ?? null),
    }));
    download(`${name}.csv`, await toCsv({ length: order.length, columns: sorted }));
  }

  /** Not as SVG, in which a forged chart could carry a script out of the sandbox. */
  private async savePicture({ name, svg }: ShownChart): Promise<void> {
    const image = Object.assign(new Image(), { src: svgAddress(svg) });
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PIXEL_RATIO, image.height * PIXEL_RATIO);
    const context = Object.assign(canvas.getContext("2d") ?? {}, {
      fillStyle: "#fff",
    }) as OffscreenCanvasRenderingContext2D;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    download(`${name}.png`, await canvas.convertToBlob());
  }
}
