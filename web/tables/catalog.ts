/** Which datasets there are, and their snapshots. */

import { pick, pickBy } from "es-toolkit";
import { nanoid } from "nanoid";
import type { Asset } from "../library/runtime/adapter.ts";
import { freeName } from "../library/runtime/free-name.ts";
import { packTable, unpackTable } from "./columns/packed.ts";
import type { Table } from "./columns/table.ts";
import type { Making } from "./lineage/making.ts";
import type { Guesses, Reading, ReadOptions } from "./read/options.ts";
import type { Reader } from "./read/reader.ts";

/** A file of the person's, rows that code added, or a filter, join or bin that a source draws. */
export type Origin = "file" | "added" | "drawn";

export interface Entry {
  readonly id: string;
  readonly name: string;
  readonly origin: Origin;
  /** Differs whenever the rows may. */
  readonly version: string;
  readonly table: Table;
  readonly notes: readonly string[];
  /** The file's own titles, footnotes and flags. They quote cells, so the model must ask for them. */
  readonly captions?: readonly string[];
  readonly file?: { data: Asset; options: ReadOptions; guesses: Guesses };
  /** Worked out when first asked for, since most derived datasets are never kept. */
  readonly making?: (() => Making) | undefined;
  /** Why it could not follow a correction of what it was made from. */
  readonly outdated?: string | undefined;
  /** How many keys a join in its making has left out. */
  readonly unmatched?: number | undefined;
  /** What the person has said that keys of its rows stand for, in any join. */
  readonly settled?: Readonly<Record<string, string>> | undefined;
  /** Of a dataset without a file, once it has had another. */
  readonly firstVersion?: string | undefined;
}

type Joins = "unmatched" | "settled" | "firstVersion";

const joinsOf = (from: Pick<Entry, Joins>): Pick<Entry, Joins> =>
  pickBy(pick(from, ["unmatched", "settled", "firstVersion"]), Boolean);

export interface Saved
  extends Pick<Entry, "id" | "name" | "origin" | "version" | "outdated" | Joins> {
  rows: number;
  data: Asset;
  /** How to read a file. Without them, the Blob is a packed table. */
  options?: ReadOptions;
  /** How it was read, and what was in doubt. Format 1 stored neither, and has its own reader. */
  guesses?: Guesses;
  notes?: readonly string[];
  making?: Making;
}

export interface Snapshot {
  datasets: Saved[];
}

/** A column that has an alias's name already makes way for it. */
function withAliases(table: Table, aliases: Record<string, string>): Table {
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

/** The part of an entry that comes from reading its file. */
export function contentOf(data: Asset, options: ReadOptions, reading: Reading) {
  const { guesses, notes, captions } = reading;
  const table = options.aliases ? withAliases(reading.table, options.aliases) : reading.table;
  return { table, notes, captions, file: { data, options: structuredClone(options), guesses } };
}

export class Catalog {
  readonly #read: Reader;
  readonly #onChange: () => void;
  #entries = new Map<string, Entry>();
  #snapshot: Snapshot | undefined;
  readonly #saved = new WeakMap<Entry, Saved>();
  /** Lets undo and redo skip decoding, without keeping every dataset of the history alive. */
  readonly #decoded = new Map<string, WeakRef<Entry>>();
  #lastDropped: Entry[] = [];

  constructor(read: Reader, onChange: () => void) {
    this.#read = read;
    this.#onChange = onChange;
  }

  list(): Entry[] {
    return [...this.#entries.values()];
  }

  find(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  freeId(wanted: string): string {
    return freeName(wanted, (id) => this.#entries.has(id));
  }

  /** Adds a dataset, or replaces the one with its id. */
  put(entry: Entry): Entry {
    this.#replaceAll(new Map(this.#entries).set(entry.id, entry));
    return entry;
  }

  remove(id: string): void {
    this.#replaceAll(new Map([...this.#entries].filter(([other]) => other !== id)));
  }

  #replaceAll(entries: Map<string, Entry>, snapshot?: Snapshot): void {
    const dropped = this.list().filter((entry) => entries.get(entry.id) !== entry);
    if (dropped.length > 0) this.#lastDropped = dropped;
    for (const entry of dropped) this.#decoded.set(entry.version, new WeakRef(entry));
    this.#entries = entries;
    this.#snapshot = snapshot;
    this.#onChange();
  }

  async #readAsBefore({ data, guesses, notes }: Saved, options: ReadOptions) {
    const reading = await this.#read.one(data.blob, options, { like: guesses ?? { rules: 1 } });
    return { ...contentOf(data, options, reading), ...(notes && { notes }) };
  }

  #save(entry: Entry): Saved {
    const { id, name, origin, version, table, file, notes, making, outdated } = entry;
    const saved = this.#saved.get(entry) ?? {
      ...{ id, name, origin, version, rows: table.length },
      ...(file ? { ...file, notes } : { data: { asset: version, blob: packTable(table) } }),
      ...(making && { making: making() }),
      ...(outdated && { outdated }),
      ...joinsOf(entry),
    };
    this.#saved.set(entry, saved);
    return saved;
  }

  snapshot(): Snapshot {
    this.#snapshot ??= { datasets: this.list().map((entry) => this.#save(entry)) };
    return this.#snapshot;
  }

  async #revive(saved: Saved): Promise<Entry> {
    const { id, name, origin, version, data, options, making, outdated } = saved;
    const known = [this.find(id), ...this.#lastDropped, this.#decoded.get(version)?.deref()];
    const entry = known.find((one) => one?.version === version && one.id === id) ?? {
      ...{ id, name, origin, version, outdated, making: making && (() => making) },
      ...joinsOf(saved),
      ...(options
        ? await this.#readAsBefore(saved, options)
        : { table: await unpackTable(data.blob), notes: [] }),
    };
    this.#saved.set(entry, saved);
    return entry;
  }

  /** A saved dataset as its rows alone, without whatever else its file holds. */
  async withoutFile(saved: Saved): Promise<Saved> {
    const { id, name, table, settled } = await this.#revive(saved);
    return this.#save({ id, name, origin: "added", version: nanoid(), table, notes: [], settled });
  }

  /** Changes nothing unless every dataset can be read. */
  async restore(snapshot: Snapshot): Promise<void> {
    if (snapshot.datasets === this.#snapshot?.datasets) return;
    const entries = new Map<string, Entry>();
    for (const saved of snapshot.datasets) entries.set(saved.id, await this.#revive(saved));
    this.#replaceAll(entries, { datasets: snapshot.datasets });
  }
}
