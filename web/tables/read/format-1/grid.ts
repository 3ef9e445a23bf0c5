/** Collects records into columns of raw text, to be typed once every row has been seen. */

import { namedError } from "../../../library/runtime/errors.ts";
import { counted } from "../../wording.ts";
import { CellBuffer } from "../layout/cell-buffer.ts";
import { columnNames } from "../layout/column-names.ts";
import { type Heading, isUnits, TOTAL } from "../layout/heading.ts";
import type { RawRecord } from "../layout/records.ts";
import { checkShape } from "../limits.ts";
import { LAYOUT_ERROR } from "../options.ts";
import type { RawColumn } from "../source.ts";

const LONGEST_FOOTER = 20;

export class Grid {
  rows = 0;
  readonly #headerRow: number;
  readonly #secondRow: number | undefined;
  readonly #buffers: CellBuffer[] = [];
  #header: string[] = [];
  #above: string[] = [];
  #firstNameBytes = -1;
  #widestAbove = 0;
  #hasUnits = false;
  #repeatedHeaders = 0;
  #shortRows = 0;
  #lastIsShort = false;
  #longRows = 0;
  /** The row after the last empty one, as long as only lone first cells have followed it. */
  #footer: number | undefined;

  constructor({ headerRow, secondRow }: Heading) {
    if (!Number.isInteger(headerRow) || headerRow < 0) {
      throw new Error("The header row must be a line number, or 0 if there is no header.");
    }
    this.#headerRow = headerRow;
    this.#secondRow = secondRow;
  }

  add(record: RawRecord): void {
    const { bytes, starts, ends, count, line } = record;
    let extent = count;
    while (extent > 0 && starts[extent - 1] === ends[extent - 1]) extent--;
    if (line < this.#headerRow) {
      this.#widestAbove = Math.max(this.#widestAbove, extent);
      if (line === this.#headerRow - 1) this.#above = record.texts();
      return;
    }
    if (extent === 0) {
      this.#footer ??= this.rows;
      return;
    }
    const buffers = this.#buffers;
    const firstBytes = (ends[0] ?? 0) - (starts[0] ?? 0);
    if (this.#headerRow > 0 && buffers.length === 0) {
      this.#header = record.texts();
      this.#firstNameBytes = extent > 1 ? firstBytes : -1;
      for (const _ of this.#header) buffers.push(new CellBuffer(0));
      return;
    }
    if (firstBytes === this.#firstNameBytes && this.#repeatsHeader(record)) {
      this.#repeatedHeaders++;
      return;
    }
    if (extent === 1 && firstBytes === 3 && record.text(0) === "```") return;
    if (this.rows === 0 && this.#headerRow > 0 && !this.#hasUnits && isUnits(record.texts())) {
      this.#hasUnits = true;
      return;
    }
    if (line === this.#secondRow) return;
    if (extent > 1) this.#footer = undefined;
    const named = this.#header.length;
    this.#lastIsShort = count < named;
    if (count < named) this.#shortRows++;
    if (named > 0 && extent > named) this.#longRows++;
    checkShape(this.rows + 1, Math.max(extent, buffers.length));
    while (buffers.length < extent) buffers.push(new CellBuffer(this.rows));
    for (let field = 0; field < buffers.length; field++) {
      const end = field < count ? (ends[field] ?? 0) : 0;
      buffers[field]?.put(this.rows, bytes, field < count ? (starts[field] ?? 0) : 0, end);
    }
    this.rows++;
  }

  #repeatsHeader(record: RawRecord): boolean {
    const initial = this.#header[0]?.charCodeAt(0) ?? 0;
    if (initial < 128 && initial !== record.bytes[record.starts[0] ?? 0]) return false;
    return this.#header.every((name, field) => field < record.count && record.text(field) === name);
  }

  /** Where "Total" is a category, as beside "Men" and "Women" year after year, it stays. */
  #endsWithTotal(): boolean {
    const [labels, second] = this.#buffers;
    if (!labels || !second || this.rows < 3) return false;
    const label = labels.text(this.rows - 1, this.rows);
    return TOTAL.test(label) && !labels.text(0, this.rows - 1).includes(label);
  }

  /** `endsAbruptly` says that the file's last line has no line ending. */
  finish(notes: string[], endsAbruptly = false): RawColumn[] {
    const footer = this.rows - (this.#footer || this.rows);
    if (footer > 0 && footer <= LONGEST_FOOTER && this.#buffers.length > 1) {
      this.rows -= footer;
      this.#shortRows = Math.max(0, this.#shortRows - footer);
      notes.push(`Left out ${counted(footer, "line")} of footnotes below the table.`);
    }
    if (this.#hasUnits) notes.push("Left out a line of units or dashes under the header.");
    else if (this.#secondRow) {
      notes.push(
        `Left out line ${this.#secondRow}, taken for a second header as it has words above ` +
          "numbers. Choose it as the header line to name the columns by it.",
      );
    }
    if (this.#endsWithTotal()) {
      this.rows--;
      notes.push("Left out the last row, which is labelled as a total.");
    }
    if (this.rows === 0) {
      throw namedError(
        LAYOUT_ERROR,
        "It has no rows below a header. Check that it is the table you meant.",
      );
    }
    if (this.#headerRow === 0) notes.push("No header is read, so the columns are numbered.");
    if (this.#widestAbove >= this.#buffers.length) {
      notes.push(
        `Line ${this.#headerRow} was taken as the header; the lines above it are left out.`,
      );
    }
    if (this.#repeatedHeaders > 0) {
      notes.push(`Left out ${counted(this.#repeatedHeaders, "repeat")} of the header.`);
    }
    if (endsAbruptly && this.#lastIsShort && this.#shortRows === 1) {
      notes.push("The last row is incomplete: the file may be cut off. If so, download it again.");
    } else if (this.#shortRows > 0) {
      notes.push(`Fewer cells than the header in ${counted(this.#shortRows, "row")}.`);
    }
    if (this.#longRows > 0) {
      notes.push(
        `More cells than the header in ${counted(this.#longRows, "row")}. They are kept in ` +
          "extra columns; a separator inside a cell may have shifted them.",
      );
    }
    const filled = this.#buffers.map(({ size }) => size > 0);
    const names = columnNames(this.#header, this.#above, filled, notes);
    return this.#buffers.flatMap((buffer, field) => {
      const name = names[field];
      return name === undefined ? [] : { name, take: () => buffer.take(0, this.rows, true) };
    });
  }
}
