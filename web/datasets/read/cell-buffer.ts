/** One column's cells as UTF-8 bytes, end to end, while a file is read. */

import type { Texts } from "../table/column.ts";
import { checkSize, LIMITS } from "./limits.ts";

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
    return new TextDecoder().decode(this.bytes.subarray(this.ends[from - 1], this.ends[to - 1]));
  }

  take(rows: number): Texts {
    const ends = this.ends.slice(0, rows);
    const bytes = this.bytes.subarray(0, ends[rows - 1] ?? 0);
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    if (text.length !== bytes.length) {
      // From offsets in bytes to offsets in UTF-16 units.
      for (let row = 0, at = 0, units = 0; row < rows; row++) {
        for (const end = ends[row] ?? 0; at < end; at++) {
          const byte = bytes[at] ?? 0;
          if ((byte & 0xc0) !== 0x80) units += byte >= 0xf0 ? 2 : 1;
        }
        ends[row] = units;
      }
    }
    this.bytes = new Uint8Array(0);
    this.ends = new Uint32Array(0);
    return { text, ends };
  }
}
