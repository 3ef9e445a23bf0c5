/**
 * Splits UTF-8 into records. It works on bytes and makes no string for a cell, which is where
 * general CSV parsers spend their time and memory, and it takes any mixture of line endings.
 */

import { namedError } from "../../../library/runtime/errors.ts";
import { fact, factError } from "../../codes.ts";
import { checkShape, LIMITS, megabytes } from "../limits.ts";
import { TEXT_ERROR } from "../options.ts";

const QUOTE = 34;
const CR = 13;
const LF = 10;
const SPACE = 32;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** One record as spans of a buffer. It is reused: read it before the next one comes. */
export class RawRecord {
  bytes: Uint8Array = new Uint8Array(0);
  readonly starts = new Uint32Array(LIMITS.columns + 1);
  readonly ends = new Uint32Array(LIMITS.columns + 1);
  count = 0;
  /** The line on which it starts, from 1. */
  line = 1;

  texts(): string[] {
    return Array.from({ length: this.count }, (_, field) =>
      decoder.decode(this.bytes.subarray(this.starts[field], this.ends[field])),
    );
  }

  /** Fills the record from cells that are already apart, as a workbook's are. */
  assign(cells: readonly string[], line: number): this {
    checkShape(0, cells.length);
    const room = cells.reduce((sum, cell) => sum + cell.length * 3, 0);
    if (room > this.bytes.length) this.bytes = new Uint8Array(room * 2);
    const encoder = new TextEncoder();
    let end = 0;
    cells.forEach((cell, field) => {
      this.starts[field] = end;
      end += encoder.encodeInto(cell, this.bytes.subarray(end)).written;
      this.ends[field] = end;
    });
    this.count = cells.length;
    this.line = line;
    return this;
  }
}

export class RecordSplitter {
  readonly #record = new RawRecord();
  readonly #delimiter: number;
  readonly #quotes: boolean;
  readonly #onRecord: (record: RawRecord) => void;
  /** The start of a record whose end is in a later chunk. */
  #rest: Uint8Array = new Uint8Array(0);

  constructor(delimiter: string, onRecord: (record: RawRecord) => void, quotes = true) {
    if (!/^[^"\r\n\P{ASCII}]$/u.test(delimiter)) throw factError("bad-separator");
    this.#delimiter = delimiter.charCodeAt(0);
    this.#onRecord = onRecord;
    this.#quotes = quotes;
  }

  push(chunk: Uint8Array, last: boolean): void {
    // A copy, since quotes are unescaped in place. The final line feed ends the last record.
    const bytes = new Uint8Array(this.#rest.length + chunk.length + Number(last));
    bytes.set(this.#rest);
    bytes.set(chunk, this.#rest.length);
    if (last) bytes[bytes.length - 1] = LF;
    this.#record.bytes = bytes;
    let at = 0;
    for (let next = this.#split(bytes, 0); next > 0; next = this.#split(bytes, at)) at = next;
    this.#rest = bytes.subarray(at);
    if (this.#rest.length > LIMITS.rowBytes) throw this.#tooLong();
    if (last && this.#rest.length > 0)
      throw namedError(TEXT_ERROR, fact("quote-unclosed", { line: String(this.#record.line) }));
  }

  #tooLong(): Error {
    return namedError(
      TEXT_ERROR,
      fact("row-too-long", { line: String(this.#record.line), most: megabytes(LIMITS.rowBytes) }),
    );
  }

  /** Delivers the record at `from` and returns its end, or -1 if the bytes end first. */
  #split(bytes: Uint8Array, from: number): number {
    const record = this.#record;
    const delimiter = this.#delimiter;
    const { length } = bytes;
    let quotedFields: number[] | undefined;
    let lines = 1;
    let count = 0;
    let at = from;
    for (;;) {
      while (at < length && bytes[at] === SPACE) at++;
      const start = at;
      const isQuoted = at < length && bytes[at] === QUOTE && this.#quotes;
      if (isQuoted) {
        for (at++; at < length; at++) {
          const byte = bytes[at];
          if (byte === QUOTE && bytes[++at] !== QUOTE) break;
          if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) lines++;
        }
        quotedFields ??= [];
        quotedFields.push(count);
      }
      let byte = 0;
      for (; at < length; at++) {
        byte = bytes[at] ?? 0;
        if (byte === delimiter || byte === LF || byte === CR) break;
      }
      if (at >= length || (byte === CR && at + 1 === length)) return -1;
      let end = at++;
      while (end > start && (bytes[end - 1] ?? 0) <= SPACE) end--;
      record.starts[count] = start;
      record.ends[count] = end;
      if (++count > LIMITS.columns) checkShape(0, count);
      if (byte === delimiter) continue;
      if (byte === CR && bytes[at] === LF) at++;
      break;
    }
    if (at - from > LIMITS.rowBytes) throw this.#tooLong();
    if (quotedFields) for (const field of quotedFields) unquote(record, field);
    record.count = count;
    this.#onRecord(record);
    record.line += lines;
    return at;
  }
}

/** A field that goes on after its closing quote, as in `"Big" Lake`, was never quoted: it stays. */
function unquote({ bytes, starts, ends }: RawRecord, field: number): void {
  const start = (starts[field] ?? 0) + 1;
  const end = (ends[field] ?? 0) - 1;
  if (bytes[end] !== QUOTE) return;
  let written = start;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === CR && bytes[at + 1] === LF) continue;
    bytes[written++] = byte;
    if (byte === QUOTE && bytes[at + 1] === QUOTE) at++;
  }
  starts[field] = start;
  ends[field] = written;
}
