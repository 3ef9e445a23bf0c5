/** Which datasets there are, and their snapshots. */

import type { Asset } from "../library/runtime/adapter.ts";
import { equal } from "../library/runtime/compare.ts";
import type { Message } from "../library/runtime/facts.ts";
import { freeName } from "../library/runtime/free-name.ts";
import { packTable, unpackTable } from "./columns/packed.ts";
import type { Table } from "./columns/table.ts";
import type { Lineage } from "./lineage/lineage.ts";
import type { Guesses, ReadOptions } from "./read/options.ts";
import type { Reader } from "./read/reader.ts";
import { type Contents, withTable } from "./stored.ts";

/** A file of the person's, rows that code added, or a filter, join or bin that a source draws. */
export type Origin = "file" | "added" | "drawn";

export interface Entry {
  readonly id: string;
  readonly name: string;
  readonly origin: Origin;
  /** Differs whenever the rows may. */
  readonly version: string;
  readonly table: Table;
  readonly notes: readonly Message[];
  /** The file's own titles, footnotes and flags. They quote cells, so the model must ask for them. */
  readonly captions?: readonly Message[] | undefined;
  readonly file?: { data: Asset; options: ReadOptions; guesses: Guesses };
  /** Worked out when first asked for, since most derived datasets are never kept. */
  readonly lineage?: (() => Lineage) | undefined;
  /** Why it could not follow a correction of what it was made from. */
  readonly outdated?: string | undefined;
  /** How many keys a join in its lineage has left out. */
  readonly unmatched?: number | undefined;
  /** What the person has said that keys of its rows stand for, in any join. */
  readonly settled?: Readonly<Record<string, string>> | undefined;
  /** What it is known by once it has had another file or, if it has none, another version. */
  readonly firstVersion?: string | undefined;
  /** Where its file came from, and the name of that among what came. */
  readonly address?: { url: string; file: string } | undefined;
  /** Of places that were fetched for joins: "addresses" or a source's name, and whom a map credits. */
  readonly fetched?: { source: string; credit: string } | undefined;
}

/** An entry in a snapshot. */
export interface Saved extends Omit<Entry, keyof Contents | "file" | "lineage">, Contents {
  /** Its lineage, under the key that projects store. */
  making?: Lineage | undefined;
}

export interface Snapshot {
  datasets: Saved[];
}

export class Catalog {
  readonly #read: Reader;
  readonly #onChange: () => void;
  #entries = new Map<string, Entry>();
  #snapshot: Snapshot | undefined;
  readonly #saved = new WeakMap<Entry, Saved>();
  /** Lets undo and redo skip decoding, without keeping every dataset of the history alive. */
  readonly #decoded = new Map<string, WeakRef<Entry>>();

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
    for (const entry of this.list()) this.#decoded.set(entry.version, new WeakRef(entry));
    this.#entries = entries;
    this.#snapshot = snapshot;
    this.#onChange();
  }

  #save(entry: Entry): Saved {
    const { table, file, lineage, ...rest } = entry;
    const saved = this.#saved.get(entry) ?? {
      ...{ ...rest, ...file, rows: table.length },
      table: packTable(table),
      making: lineage?.(),
    };
    this.#saved.set(entry, saved);
    return saved;
  }

  snapshot(): Snapshot {
    this.#snapshot ??= { datasets: this.list().map((entry) => this.#save(entry)) };
    return this.#snapshot;
  }

  async #revive(stored: Saved): Promise<Entry> {
    const { id, version } = stored;
    const known = [this.find(id), this.#decoded.get(version)?.deref()].find(
      (one) => one?.version === version && one.id === id,
    );
    if (known) return known;
    const saved = await withTable(stored, this.#read);
    const { rows, table, data, options, guesses, notes = [], making, ...rest } = saved;
    const entry = {
      ...{ ...rest, notes, lineage: making && (() => making) },
      ...(data && options && guesses && { file: { data, options, guesses } }),
      table: await unpackTable(table),
    };
    this.#saved.set(entry, saved);
    return entry;
  }

  /** Changes nothing unless every dataset can be read. */
  async restore(snapshot: Snapshot): Promise<void> {
    if (snapshot.datasets === this.#snapshot?.datasets) return;
    const entries = new Map<string, Entry>();
    for (const saved of snapshot.datasets) entries.set(saved.id, await this.#revive(saved));
    // Undo mixes the fields of states, and a version that is known here stands whole.
    const isCurrent = snapshot.datasets.every(
      (saved) => saved.table && equal(saved.options, entries.get(saved.id)?.file?.options),
    );
    this.#replaceAll(entries, isCurrent ? { datasets: snapshot.datasets } : undefined);
  }
}
