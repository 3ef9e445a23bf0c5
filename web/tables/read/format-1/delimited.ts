import { namedError } from "../../../library/runtime/errors.ts";
import { guessDelimiter, headingOf, isProse, sampleLines } from "../layout/heading.ts";
import { RecordSplitter } from "../layout/records.ts";
import { LAYOUT_ERROR, NO_DELIMITER, type Progress, type ReadOptions } from "../options.ts";
import { type Encoding, utf8Chunks } from "./encoding.ts";
import { Grid } from "./grid.ts";

function layoutOf(head: Uint8Array, whole: boolean, options: ReadOptions) {
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(
    new TextDecoder().decode(head.subarray(0, 200)),
  );
  const delimiter =
    options.delimiter ?? declared?.[1] ?? guessDelimiter(head, whole) ?? NO_DELIMITER;
  const skipped = declared ? 1 : 0;
  const lines = sampleLines(head, whole, delimiter).slice(skipped);
  if (!options.delimiter && options.headerRow === undefined && isProse(lines)) {
    throw namedError(
      LAYOUT_ERROR,
      "It holds running text, not a table. Open a CSV, Excel or GeoJSON file.",
    );
  }
  return { delimiter, heading: headingOf(lines, options.headerRow), skipped };
}

/** Reads CSV and its kin chunk by chunk, so that the file is never in memory as a whole. */
export async function readDelimited(
  blob: Blob,
  encoding: Encoding,
  options: ReadOptions,
  notes: string[],
  onProgress: Progress,
) {
  const chunks = utf8Chunks(blob, encoding);
  let chunk = (await chunks.next()).value;
  const { delimiter, heading, skipped } = layoutOf(
    chunk?.bytes ?? new Uint8Array(0),
    chunk?.last ?? true,
    options,
  );
  const grid = new Grid(heading);
  const splitter = new RecordSplitter(delimiter, (record) => {
    if (record.line > skipped) grid.add(record);
  });
  let lastByte: number | undefined;
  for (; chunk; chunk = (await chunks.next()).value) {
    splitter.push(chunk.bytes, chunk.last);
    lastByte = chunk.bytes.at(-1);
    onProgress(chunk.share);
  }
  const raw = grid.finish(notes, lastByte !== 10 && lastByte !== 13);
  return { raw, length: grid.rows, delimiter, headerRow: heading.headerRow };
}
