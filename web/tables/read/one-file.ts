/** From the bytes of a file to its tables. The content decides, never the name. */

import { maxBy, omitBy, pick } from "es-toolkit";
import type { Message } from "../../library/runtime/facts.ts";
import { freeName } from "../../library/runtime/free-name.ts";
import { factError } from "../codes.ts";
import type { Table } from "../columns/table.ts";
import { listed, quoted } from "../wording.ts";
import { guessEncoding } from "./encoding.ts";
import { openSource } from "./formats/open.ts";
import type { Host } from "./modules.ts";
import { note } from "./notes.ts";
import type { Guesses, PriorGuesses, Progress, Reading, ReadOptions } from "./options.ts";
import type { ReadControls } from "./reader.ts";
import { bytesOf } from "./source.ts";
import { candidatesIn, readTable } from "./table.ts";

const PARSING_SHARE = 0.6;
const ENDS = 2 ** 16;
const PINNED = ["encoding", "delimiter", "quotes", "sheet", "table", "location", "crs"] as const;

/** The size, and the FNV-1a hash of both ends. Projects store it, so it must never change. */
async function fingerprintOf(blob: Blob): Promise<string> {
  const ends = await bytesOf(new Blob([blob.slice(0, ENDS), blob.slice(-ENDS)]));
  const hash = ends.reduce((sum, byte) => Math.imul(sum ^ byte, 16_777_619), 2_166_136_261);
  return `${blob.size}-${(hash >>> 0).toString(36)}`;
}

const defined = <Value extends object>(value: Value) =>
  omitBy(value, (member) => member === undefined) as Value;

/** A column that has an alias's name already makes way for it. */
function withAliases(table: Table, aliases: Record<string, string> = {}): Table {
  const added = Object.entries(aliases).flatMap(([name, own]) => {
    const column = table.columns.find((one) => one.name === own);
    return column && name !== own ? { ...column, name } : [];
  });
  const isTaken = (name: string) => [...table.columns, ...added].some((one) => one.name === name);
  const kept = table.columns.map((one) =>
    added.some(({ name }) => name === one.name)
      ? { ...one, name: freeName(one.name, isTaken) }
      : one,
  );
  return { ...table, columns: [...kept, ...added] };
}

interface Job {
  options: ReadOptions;
  like?: PriorGuesses | undefined;
  onProgress: Progress;
  /** Read only the largest table. */
  single?: boolean;
}

/** Every table of a file: its layers, or those in its sheet. */
export async function readTables(host: Host, blob: Blob, job: Job): Promise<Reading[]> {
  const { like, onProgress } = job;
  const file = await fingerprintOf(blob);
  const pinned = like?.file === file ? like : undefined;
  const options = { ...defined(job.options), ...(pinned && defined(pick(pinned, PINNED))) };
  const notes: Message[] = [];
  const source = await openSource(host, {
    ...{ blob, options, notes, pinned: pinned?.columns },
    onProgress: (share) => onProgress(share * PARSING_SHARE),
    encodingOf: async (text, usual) =>
      options.encoding ?? guessEncoding(host, text, { notes, options }, usual),
  });
  const { parts, ...common } = source;
  const names = source.sheets ?? [];
  if (options.sheet !== undefined && !names.includes(options.sheet) && names.length > 0)
    throw factError("no-sheet", { names: listed(names, 20) });
  const wanted = parts.filter(({ name }) => !names[0] || (options.sheet ?? name) === name);
  let candidates = wanted.flatMap((part) => candidatesIn(part, options, pinned));
  const largest = maxBy(candidates, ({ rows }) => rows);
  if (!largest) throw factError("no-rows");
  if (job.single && candidates.length > 1) {
    notes.push(
      note("table-chosen", { count: candidates.length, title: quoted(largest.title ?? "") }),
    );
    candidates = [largest];
  }

  const readings: Reading[] = [];
  for (const [at, candidate] of candidates.entries()) {
    const { guesses, ...reading } = await readTable(host, candidate, {
      ...{ options, pinned, like: pinned ? undefined : like },
      delimiter: source.delimiter,
      notes: [...notes],
      last: candidates.length === 1,
      onProgress: (share) =>
        onProgress(PARSING_SHARE + ((at + share) / candidates.length) * (1 - PARSING_SHARE)),
    });
    const chosen = pick(options, ["quotes", "literal"]);
    const all = pinned ?? defined({ rules: 2, file, ...common, ...chosen, ...guesses });
    const title = candidates.length > 1 ? candidate.title : undefined;
    const table = withAliases(reading.table, options.aliases);
    readings.push({ ...reading, table, guesses: all as Guesses, title });
  }
  return readings;
}

/** The table that the options name, or else the file's largest. */
export async function readFile(
  host: Host,
  blob: Blob,
  options: ReadOptions = {},
  { like, onProgress = () => {} }: ReadControls = {},
): Promise<Reading> {
  const [reading] = await readTables(host, blob, { options, like, onProgress, single: true });
  return reading as Reading;
}
