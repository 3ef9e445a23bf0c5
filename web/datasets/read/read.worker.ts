import { expose, transfer } from "comlink";
import { readFile } from "./file.ts";
import type { Progress, Reading, ReadOptions } from "./options.ts";

function buffersOf({ table: { columns, places } }: Reading): ArrayBuffer[] {
  const arrays = columns.map((column) => (column.type === "text" ? column.ends : column.values));
  const ends = places?.kind === "flows" ? [places.from, places.to] : [places];
  for (const end of ends) if (end?.kind === "points") arrays.push(end.lon, end.lat);
  return [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))];
}

export async function read(blob: Blob, options: ReadOptions, onProgress: Progress) {
  let reported = 0;
  const reading = await readFile(blob, options, (progress) => {
    if (progress - reported < 0.02) return;
    reported = progress;
    onProgress(progress);
  }).catch((error) => {
    if (!(error instanceof RangeError)) throw error;
    throw new RangeError("It is too large or too deeply nested. Split it into parts.");
  });
  return transfer(reading, buffersOf(reading));
}

expose(read);
