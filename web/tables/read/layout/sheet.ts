/** Every line of a file or a sheet that has a cell, column by column. Empty lines cost nothing. */

import { sortedIndex } from "es-toolkit/compat";
import { checkShape } from "../limits.ts";
import { CellBuffer } from "./cell-buffer.ts";
import type { Line } from "./heading.ts";
import { RawRecord } from "./records.ts";

/** Cells of one column that are shown as one, by lines. */
export interface Merge {
  field: number;
  first: number;
  last: number;
}

/** A "row" here is a place among the lines that are kept, from 0. */
export class Sheet {
  readonly buffers: CellBuffer[] = [];
  /** By row: its line, and how many cells it was written with. */
  readonly lines: number[] = [];
  readonly counts: number[] = [];
  /** The rows that follow an empty line. */
  readonly gaps: number[] = [];
  readonly merges: Merge[] = [];
  /** Cells of one line that are shown as one, from field `first` to `last`. */
  readonly spans: { line: number; first: number; last: number }[] = [];
  /** Of a workbook: the columns with numbers typed in as text, and with formulas never worked out. */
  stored: { typedIn: Set<number>; uncomputed: Set<number> } | undefined;
  /** The file's last line has no line ending. */
  endsAbruptly = false;
  #afterGap = false;
  #record: RawRecord | undefined;

  get rows(): number {
    return this.lines.length;
  }

  add({ bytes, starts, ends, count, line }: RawRecord): void {
    const { buffers, rows } = this;
    let extent = count;
    while (extent > 0 && starts[extent - 1] === ends[extent - 1]) extent--;
    if (extent === 0) {
      this.#afterGap = rows > 0;
      return;
    }
    if (this.#afterGap) this.gaps.push(rows);
    this.#afterGap = false;
    checkShape(rows, Math.max(extent, buffers.length));
    while (buffers.length < extent) buffers.push(new CellBuffer(rows));
    for (let field = 0; field < buffers.length; field++) {
      const end = field < count ? (ends[field] ?? 0) : 0;
      buffers[field]?.put(rows, bytes, field < count ? (starts[field] ?? 0) : 0, end);
    }
    this.lines.push(line);
    this.counts.push(count);
  }

  /** Adds cells that are already apart. Lines that are skipped are empty, and no row is short. */
  addCells(cells: readonly (string | undefined)[], line: number): void {
    const { rows } = this;
    this.#afterGap = line > (this.lines.at(-1) ?? line) + 1;
    this.#record ??= new RawRecord();
    const texts = Array.from(cells, (cell) => cell?.trim() ?? "");
    this.add(this.#record.assign(texts, line));
    if (this.rows > rows) this.counts[rows] = Infinity;
  }

  /** The first row on or after a line. */
  rowAt(line: number): number {
    return sortedIndex(this.lines, line);
  }

  lineAt(row: number, left = 0, right = this.buffers.length): Line {
    const cells = this.buffers.slice(left, right).map((buffer) => buffer.text(row, row + 1).trim());
    return { line: this.lines[row] ?? 0, cells };
  }

  followsGap(row: number): boolean {
    return this.gaps[sortedIndex(this.gaps, row)] === row;
  }
}
