/** Any number of rows and columns. Only the cells in view leave the stage and are drawn. */

import { clamp } from "es-toolkit";
import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Block, BlockRequest, DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";
import type { Studio } from "../../studio.ts";
import { PlainElement } from "../../widgets/panel.ts";
import { columnHead, type Head } from "./column-head.ts";
import { shownCell } from "./labels.ts";

// In pixels, as in table.css.
const ROW = 26;
const HEAD = 100;
const COLUMN = 172;
const NUMBERS = 76;
/** Browsers cap an element's height. Past this, the scroll bar moves by more than a row's height. */
const TALLEST = 8_000_000;

@customElement("table-view")
export class TableView extends PlainElement {
  @property({ attribute: false }) studio!: Studio;
  @property({ attribute: false }) table!: DatasetInfo;
  @property({ attribute: false }) retype: Head["retype"];
  @state() private sort: BlockRequest["sort"];
  @state() private first = 0;
  @state() private left = 0;
  @state() private room = { rows: 0, columns: 0 };
  @state() private shown: (Block & { start: number; left: number }) | undefined;
  private readonly histograms = new Map<string, number[]>();
  private requested = "";
  private loading = false;
  /** Where `goTo` put the scroll bar, which is too coarse to read the row back from. */
  private placedAt = 0;
  private readonly sizes = new ResizeObserver(() => {
    this.room = {
      rows: Math.max(1, Math.floor((this.clientHeight - HEAD) / ROW)),
      columns: Math.ceil(this.clientWidth / COLUMN) + 1,
    };
  });

  constructor() {
    super();
    this.addEventListener("scroll", () => this.scrolled());
    this.addEventListener("keydown", (event) => this.pressed(event));
    this.addEventListener("wheel", (event) => this.wheeled(event), { passive: false });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    Object.assign(this, { tabIndex: 0, role: "region", ariaLabel: t("Rows") });
    this.sizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.sizes.disconnect();
  }

  private get last(): number {
    return Math.max(0, this.table.rows - this.room.rows);
  }

  private get travel(): number {
    return Math.max(1, this.scrollHeight - this.clientHeight);
  }

  private scrolled(): void {
    this.left = Math.floor(this.scrollLeft / COLUMN);
    if (this.scrollTop === this.placedAt) return;
    this.placedAt = this.scrollTop;
    this.first = Math.round(clamp(this.scrollTop / this.travel, 0, 1) * this.last);
  }

  private goTo(row: number): void {
    this.first = clamp(row, 0, this.last);
    this.scrollTop = (this.first / Math.max(1, this.last)) * this.travel;
    this.placedAt = this.scrollTop;
  }

  private pressed(event: KeyboardEvent): void {
    const { rows } = this.room;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rows,
      PageUp: -rows,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    if (step === undefined || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    this.goTo(this.first + step);
  }

  private wheeled(event: WheelEvent): void {
    const { deltaX, deltaY, shiftKey, ctrlKey } = event;
    const sideways = shiftKey || Math.abs(deltaX) >= Math.abs(deltaY);
    if (this.last * ROW <= TALLEST || sideways || ctrlKey) return;
    event.preventDefault();
    this.goTo(this.first + Math.sign(deltaY) * Math.ceil(Math.abs(deltaY) / ROW));
  }

  private sortBy(column: string): void {
    const again = this.sort?.column === column;
    this.sort = again && this.sort?.descending ? undefined : { column, descending: again };
    this.goTo(0);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const before = changed.get("table");
    if (!before || before.version === this.table.version) return;
    this.histograms.clear();
    this.shown = undefined;
    this.first = Math.min(this.first, this.last);
    if (!this.table.columns.some(({ name }) => name === this.sort?.column)) this.sort = undefined;
  }

  protected override updated(): void {
    void this.load();
  }

  /** One request at a time, and then one for wherever the view has got to. */
  private async load(): Promise<void> {
    const { studio, table, sort, first: start, left, room } = this;
    const request = { start, end: start + room.rows, left, right: left + room.columns, sort };
    const key = JSON.stringify([table.version, request]);
    if (this.loading || key === this.requested) return;
    this.loading = true;
    this.requested = key;
    await studio.attempt(async () => {
      const block = await studio.call("datasetBlock", table.id, request);
      if (table.version === this.table.version) this.shown = { ...block, start, left };
      for (const { name } of table.columns.slice(left, request.right)) {
        if (this.histograms.has(name)) continue;
        const bars = await studio.call("datasetHistogram", table.id, name);
        if (table.version === this.table.version) this.histograms.set(name, bars);
      }
    });
    this.loading = false;
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { table, sort, retype, left, shown } = this;
    const columns = table.columns.slice(left, left + this.room.columns);
    const width = NUMBERS + table.columns.length * COLUMN;
    const heads = columns.map((column, at) => {
      const bars = this.histograms.get(column.name) ?? [];
      const onSort = () => this.sortBy(column.name);
      return columnHead({ column, index: left + at, bars, sort, retype, onSort });
    });
    const rows = shown?.cells.map((cells, row) => {
      const line = columns.map(({ type }, at) => {
        const text = shownCell(cells[left + at - shown.left], type);
        return html`<td class=${type} title=${text}>${text}</td>`;
      });
      const number = (shown.numbers[row] ?? 0) + 1;
      return html`<tr aria-rowindex=${shown.start + row + 2}><th scope="row">${number}</th>${line}</tr>`;
    });
    return html`<div .style=${`width: ${width}px; height: calc(100% + ${Math.min(TALLEST, this.last * ROW)}px)`}>
      <table aria-rowcount=${table.rows + 1} aria-colcount=${table.columns.length + 1}
        .style=${`margin-left: ${left * COLUMN}px; width: ${NUMBERS + columns.length * COLUMN}px`}>
        <thead><tr><th scope="col">${t("Row")}</th>${heads}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
    </div>`;
  }
}
