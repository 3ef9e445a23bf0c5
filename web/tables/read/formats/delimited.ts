/** CSV and its kin, chunk by chunk. */

import { namedError } from "../../../library/runtime/errors.ts";
import { fact } from "../../codes.ts";
import { utf8Chunks } from "../encoding.ts";
import { isPacked } from "../layout/eurostat.ts";
import { guessDelimiter, isProse, sampleLines } from "../layout/heading.ts";
import { RecordSplitter } from "../layout/records.ts";
import { Sheet } from "../layout/sheet.ts";
import { LAYOUT_ERROR, NO_DELIMITER, type ReadOptions } from "../options.ts";
import type { Request, Source } from "../source.ts";

/** Eurostat's files have tabs, and R writes quoted names with spaces unless it is told otherwise. */
function knownSeparator(start: string): string | undefined {
  if (isPacked(start)) return "\t";
  return /^"[^"\n]*"( "[^"\n]*")+(\r?\n| "[^\n]*$)/.test(start) ? " " : undefined;
}

function separatorOf(head: Uint8Array, whole: boolean, options: ReadOptions) {
  const start = new TextDecoder().decode(head.subarray(0, 200));
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(start)?.[1];
  const known = options.plainCells ? undefined : knownSeparator(start);
  const { quotes, headerRow } = options;
  const delimiter =
    options.delimiter ?? declared ?? known ?? guessDelimiter(head, whole, quotes) ?? NO_DELIMITER;
  const isGuess = !options.delimiter && !declared && headerRow === undefined;
  if (isGuess && isProse(sampleLines(head, whole, delimiter, quotes)))
    throw namedError(LAYOUT_ERROR, fact("is-prose"));
  return { delimiter, skipped: declared ? 1 : 0 };
}

export async function readDelimited(request: Request, encoding: string): Promise<Source> {
  const { blob, options, onProgress } = request;
  const sheet = new Sheet();
  let splitter: RecordSplitter | undefined;
  let delimiter = NO_DELIMITER;
  for await (const { bytes, last, share } of utf8Chunks(blob, encoding)) {
    if (!splitter) {
      const found = separatorOf(bytes, last, options);
      delimiter = found.delimiter;
      splitter = new RecordSplitter(
        delimiter,
        (record) => record.line > found.skipped && sheet.add(record),
        options.quotes,
      );
    }
    splitter.push(bytes, last);
    sheet.endsAbruptly = bytes.at(-1) !== 10 && bytes.at(-1) !== 13;
    onProgress(share);
  }
  return { format: "delimited", parts: [{ sheet }], delimiter };
}
