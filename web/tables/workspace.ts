/** What datasets share: the catalog, the built-in boundaries, and the run in progress. */

import { once, uniq } from "es-toolkit";
import { nanoid } from "nanoid";
import type { Watcher } from "../library/runtime/adapter.ts";
import type { Message } from "../library/runtime/facts.ts";
import type { Catalog, Entry } from "./catalog.ts";
import type { Table } from "./columns/table.ts";
import type { Atlases } from "./join/atlas.ts";
import { type Lineage, rootsOf } from "./lineage/lineage.ts";
import { PLAIN_SERVICES } from "./remote/plain.ts";
import type { Engine } from "./sql/engine.ts";

/** What stays the same through a dataset's corrections. */
export const sourceIdOf = ({ file, firstVersion }: Entry) => firstVersion ?? file?.data.asset;

/** How to refer to a dataset in another's lineage. */
export function lineageOf(entry: Entry): Lineage {
  const [{ id, version }, own] = [entry, entry.lineage?.()];
  return own && own.how !== "code" ? own : { how: "listed", id, version, file: sourceIdOf(entry) };
}

export interface TileSource {
  type: "vector";
  tiles: string[];
  maxzoom: number;
  attribution?: string;
}

export class Workspace {
  #run: Watcher | undefined;
  #copies: WeakMap<object, unknown> | undefined;
  #derivations = 0;
  readonly #derived = new Map<string, WeakRef<Entry>>();
  /** The derived datasets whose source the present run has asked for. */
  readonly justDrawn = new Set<string>();
  /** The datasets whose cells the present run has read. */
  readonly justRead = new Set<Entry>();
  services = PLAIN_SERVICES;
  /** Gives rows other shapes. That may take a projection, so whoever shows the tables sets it. */
  reshape = async (table: Table, _step: { step: string }): Promise<Table> => table;

  constructor(
    readonly catalog: Catalog,
    readonly atlases: Atlases,
    readonly engine: Engine,
    /** What `ds.source()` gives for a listed dataset. Whoever shows the tables decides that. */
    readonly sourceOf: (id: string, table: Table) => TileSource,
  ) {}

  watch(run: Watcher): () => void {
    this.#run = run;
    this.#copies = undefined;
    this.justDrawn.clear();
    for (const [id, entry] of this.#derived) if (!entry.deref()) this.#derived.delete(id);
    return () => {
      this.#run = undefined;
      this.engine.interrupt();
      this.justRead.clear();
      this.#copies = undefined;
    };
  }

  problem(message: Message): void {
    this.#run?.problem(message);
  }

  /** Gives what throws once the present run is over, for work that must not outlive it. */
  guard(): () => void {
    const run = this.#run;
    return () => {
      if (run !== this.#run) throw new Error("The run that asked for this is over.");
    };
  }

  /** Puts a derived dataset in the catalog, and gives the id that it has there. */
  list(entry: Entry): string {
    // A dataset kept in `scratch` may have been undone, or its id taken, since.
    let { id } = entry;
    if (this.catalog.find(id)?.version !== entry.version) {
      id = this.catalog.freeId(id);
      this.catalog.put({ ...entry, id });
    }
    if (entry.origin === "drawn") this.justDrawn.add(id);
    return id;
  }

  /** The credit for the fetched places in a dataset, as a source states it. */
  creditFor(entry: Entry): { attribution?: string } {
    const roots = rootsOf(entry.lineage?.() ?? lineageOf(entry));
    const credits = roots.flatMap(({ id }) => this.catalog.find(id)?.fetched?.credit ?? []);
    return credits.length > 0 ? { attribution: uniq(credits).join(" | ") } : {};
  }

  /** Made once a run, so that a loop can index it, and the next run finds it unspoilt. */
  copyFor<Copy>(owner: object, make: () => Copy): Copy {
    this.#copies ??= new WeakMap();
    if (!this.#copies.has(owner)) this.#copies.set(owner, make());
    return this.#copies.get(owner) as Copy;
  }

  /** A dataset that joins the catalog only once it is drawn. */
  derive(
    parentId: string,
    how: string,
    table: Table,
    lineage: () => Lineage,
    unmatched?: number,
  ): Entry {
    const [root] = parentId.split("~");
    let id: string;
    do id = `${root}~${how}${++this.#derivations}`;
    while (this.catalog.find(id));
    const entry: Entry = {
      ...{ id, name: id, version: nanoid(), table, notes: [] },
      origin: "drawn",
      lineage: once(lineage),
      unmatched,
    };
    this.#derived.set(id, new WeakRef(entry));
    return entry;
  }

  /** The catalog's datasets, and the derived ones that code still holds. */
  known(): Entry[] {
    const held = [...this.#derived.values()].flatMap((entry) => entry.deref() ?? []);
    return [...this.catalog.list(), ...held.filter(({ id }) => !this.catalog.find(id))];
  }
}
