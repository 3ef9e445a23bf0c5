/** How a snapshot holds a dataset's contents, and how those of earlier releases are brought up to date. */

import type { Asset } from "../library/runtime/adapter.ts";
import type { Message } from "../library/runtime/facts.ts";
import { packTable } from "./columns/packed.ts";
import { note } from "./read/notes.ts";
import { FORMAT_1_OPTIONS, type Guesses, type ReadOptions } from "./read/options.ts";
import type { Reader } from "./read/reader.ts";

export interface Contents {
  rows: number;
  /** The packed columns. Projects before format 3 have none. */
  table?: Asset[];
  /** Its file, what the person chose about reading that, and how it was read in the end. */
  data?: Asset | undefined;
  options?: ReadOptions;
  guesses?: Guesses;
  notes?: readonly Message[];
  captions?: readonly Message[];
}

/**
 * Before format 3, `data` was either the packed table or, beside `options`, a file that was read
 * at each opening. Such a file is read one last time, as it was then.
 */
export async function withTable<Saved extends Contents>(
  saved: Saved,
  read: Reader,
): Promise<Saved & { table: Asset[] }> {
  const { data, table } = saved;
  if (table || !data) return { ...saved, table: table ?? [] };
  if (!saved.options) return { ...saved, data: undefined, table: [data] };
  const like = saved.guesses?.rules === 2 ? saved.guesses : undefined;
  const options = like ? saved.options : { ...FORMAT_1_OPTIONS, ...saved.options };
  const reading = await read.one(data.blob, options, { like });
  const { guesses, captions, table: found } = reading;
  const notes = [...(saved.notes ?? reading.notes)];
  if (found.length !== saved.rows) notes.unshift(note("rows-differ", { count: saved.rows }));
  return {
    ...saved,
    options,
    guesses,
    notes,
    captions,
    rows: found.length,
    table: packTable(found),
  };
}
