/** One column's cells as UTF-8 bytes, end to end, while a file is read. */

import { packTexts, type Texts } from "../../columns/column.ts";
import { checkSize, LIMITS } from "../limits.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class CellBuffer {
  bytes = new Uint8Array(256);
  ends: Uint32Array;
  size = 0;

  constructor(rows: number) {
    this.ends = new Uint32Array(rows + 64);
  }

  put(row: number, source: Uint8Array, start: number, end: number): void {
    let { size } = this;
    if (size + end - start > this.bytes.length) {
      checkSize(size + end - start, LIMITS.columnBytes, "the text of one column");
      const bytes = new Uint8Array((size + end - start) * 2);
      bytes.set(this.bytes);
      this.bytes = bytes;
    }
    if (row === this.ends.length) {
      const ends = new Uint32Array(row * 2);
      ends.set(this.ends);
      this.ends = ends;
    }
    const { bytes } = this;
    for (let at = start; at < end; at++) bytes[size++] = source[at] ?? 0;
    this.ends[row] = size;
    this.size = size;
  }

  text(from: number, to: number): string {
    return decoder.decode(this.bytes.subarray(this.ends[from - 1] ?? 0, this.ends[to - 1] ?? 0));
  }

  sizeOf(from: number, to: number): number {
    return (this.ends[to - 1] ?? 0) - (this.ends[from - 1] ?? 0);
  }

  isSame(row: number, other: number): boolean {
    const size = this.sizeOf(row, row + 1);
    if (size !== this.sizeOf(other, other + 1)) return false;
    const [ours, theirs] = [this.ends[row - 1] ?? 0, this.ends[other - 1] ?? 0];
    for (let at = 0; at < size; at++) {
      if (this.bytes[ours + at] !== this.bytes[theirs + at]) return false;
    }
    return true;
  }

  /** The cells of these rows. If that is the `last` use, the bytes are freed. */
  take(from: number, to: number, last: boolean): Texts {
    const base = this.ends[from - 1] ?? 0;
    const ends = this.ends.slice(from, to);
    for (let row = 0; row < ends.length; row++) ends[row] = (ends[row] ?? 0) - base;
    const bytes = this.bytes.subarray(base, this.ends[to - 1] ?? 0);
    let texts: Texts = { text: decoder.decode(bytes), ends };
    if (texts.text.includes("\ufffd")) {
      // Damaged bytes do not tell how many characters they became.
      texts = packTexts(to - from, (row) => this.text(from + row, from + row + 1));
    } else if (texts.text.length !== bytes.length) {
      // From offsets in bytes to offsets in UTF-16 units.
      for (let row = 0, at = 0, units = 0; row < ends.length; row++) {
        for (const end = ends[row] ?? 0; at < end; at++) {
          const byte = bytes[at] ?? 0;
          if ((byte & 0xc0) !== 0x80) units += byte >= 0xf0 ? 2 : 1;
        }
        ends[row] = units;
      }
    }
    if (last) [this.bytes, this.ends] = [new Uint8Array(0), new Uint32Array(0)];
    return texts;
  }
}
