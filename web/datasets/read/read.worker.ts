import { readFile } from "./file.ts";
import type { Reading, ReadOptions } from "./options.ts";

export interface Request {
  blob: Blob;
  options: ReadOptions;
}

export type Reply = { progress: number } | { reading: Reading } | { error: string; name: string };

function buffersOf({ table: { columns, places } }: Reading): ArrayBuffer[] {
  const arrays = columns.map((column) => (column.type === "text" ? column.ends : column.values));
  const ends = places?.kind === "flows" ? [places.from, places.to] : [places];
  for (const end of ends) if (end?.kind === "points") arrays.push(end.lon, end.lat);
  return [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))];
}

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  self.postMessage(message, { transfer });
}

self.onmessage = async ({ data: { blob, options } }: MessageEvent<Request>) => {
  let reported = 0;
  try {
    const reading = await readFile(blob, options, (progress) => {
      if (progress - reported < 0.02) return;
      reported = progress;
      reply({ progress });
    });
    reply({ reading }, buffersOf(reading));
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    const exhausted = error instanceof RangeError;
    reply({
      name,
      error: exhausted ? "It is too large or too deeply nested. Split it into parts." : message,
    });
  }
};
