/** Projects in IndexedDB. Each save is one transaction, so a killed tab leaves the last whole one. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Head, Packed } from "./project.ts";

const NAME = "tabwire";
/** Version 2 added `drafts` and `deletedAt`, which an older studio would pass over. */
const VERSION = 2;

export interface Listing {
  id: string;
  name: string;
  /** Epoch milliseconds. */
  savedAt: number;
  /** Changes with each save of more than the view. It is how a tab notices another's work. */
  revision: string;
  /** The hosts that the person allowed for it. They stay in this browser. */
  hosts: string[];
  /** What was typed and not yet applied or run, by panel. It stays in this browser too. */
  drafts?: Readonly<Record<string, unknown>>;
  /** Epoch milliseconds, while it is in the trash. */
  deletedAt?: number;
}

/** A file is kept as a buffer where the browser takes no Blobs, as in Safari's private windows. */
type Part = string | Blob | ArrayBuffer;

interface Schema extends DBSchema {
  projects: { key: string; value: Listing };
  heads: { key: string; value: Head };
  parts: { key: [project: string, part: string]; value: Part };
}

const STORES = ["projects", "heads", "parts"] as const;
const partsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export class Database {
  private opening: Promise<IDBPDatabase<Schema>> | undefined;
  private refusesBlobs = false;

  /** The projects outside the trash, or those in it. The latest comes first. */
  async list(where?: "trash"): Promise<Listing[]> {
    const time = ({ deletedAt, savedAt }: Listing): number => deletedAt ?? savedAt;
    return (await (await this.open()).getAll("projects"))
      .filter(({ deletedAt }) => (deletedAt !== undefined) === (where === "trash"))
      .sort((a, b) => time(b) - time(a));
  }

  async head(id: string): Promise<Head | undefined> {
    return (await this.open()).get("heads", id);
  }

  async read(id: string): Promise<{ listing: Listing; packed: Packed } | undefined> {
    const transaction = (await this.open()).transaction(STORES);
    const [listing, head, keys, values] = await Promise.all([
      transaction.objectStore("projects").get(id),
      transaction.objectStore("heads").get(id),
      transaction.objectStore("parts").getAllKeys(partsOf(id)),
      transaction.objectStore("parts").getAll(partsOf(id)),
    ]);
    const read = (part: Part = "") => (part instanceof ArrayBuffer ? new Blob([part]) : part);
    const parts = new Map(keys.map(([, key], index) => [key, read(values[index])]));
    return listing && { listing, packed: { head: head as Head, parts } };
  }

  /** Saves, unless the stored one is in the trash or its revision is not `expected`. Says whether it did. */
  async write(listing: Listing, packed: Packed, expected: string | undefined): Promise<boolean> {
    const { head, parts } = packed;
    if (!this.refusesBlobs) {
      try {
        return await this.put(listing, head, parts, expected);
      } catch (error) {
        if (!/^(Unknown|DataClone)Error$/.test(Object(error).name)) throw error;
      }
    }
    const stored = await (await this.open()).getAllKeys("parts", partsOf(listing.id));
    const keys = new Set(stored.map(([, key]) => key));
    const buffers = new Map<string, Part>(parts);
    for (const [key, part] of parts)
      if (part instanceof Blob && !keys.has(key)) buffers.set(key, await part.arrayBuffer());
    const isWritten = await this.put(listing, head, buffers, expected);
    this.refusesBlobs = true;
    return isWritten;
  }

  private async put(
    listing: Listing,
    head: Head,
    parts: Map<string, Part>,
    expected: string | undefined,
  ): Promise<boolean> {
    const { id } = listing;
    const transaction = (await this.open()).transaction(STORES, "readwrite", {
      durability: "strict",
    });
    const store = transaction.objectStore("parts");
    const work = async (): Promise<boolean> => {
      const old = await transaction.objectStore("projects").get(id);
      if (old?.revision !== expected || old?.deletedAt !== undefined) return false;
      const stored = new Set((await store.getAllKeys(partsOf(id))).map(([, key]) => key));
      await Promise.all([
        ...[...stored].filter((key) => !parts.has(key)).map((key) => store.delete([id, key])),
        ...[...parts]
          .filter(([key]) => !stored.has(key))
          .map(([key, part]) => store.put(part, [id, key])),
        transaction.objectStore("heads").put(head, id),
        transaction.objectStore("projects").put(listing),
      ]);
      return true;
    };
    const guarded = work().catch((error) => {
      // A request that throws, unlike one that fails, would leave the rest to be committed.
      if (!transaction.error && error?.name !== "AbortError") transaction.abort();
      throw transaction.error ?? error;
    });
    const [written] = await Promise.all([guarded, transaction.done]);
    return written;
  }

  /** Puts a project in the trash, or with no time takes it out. */
  async setDeletedAt(id: string, deletedAt: number | undefined): Promise<void> {
    const { store, done } = (await this.open()).transaction("projects", "readwrite");
    const change = (listing?: Listing) => listing && store.put({ ...listing, deletedAt });
    await Promise.all([store.get(id).then(change), done]);
  }

  async erase(id: string): Promise<void> {
    const transaction = (await this.open()).transaction(STORES, "readwrite");
    await Promise.all([
      transaction.objectStore("projects").delete(id),
      transaction.objectStore("heads").delete(id),
      transaction.objectStore("parts").delete(partsOf(id)),
      transaction.done,
    ]);
  }

  private async open(): Promise<IDBPDatabase<Schema>> {
    const forget = (): void => {
      this.opening = undefined;
    };
    this.opening ??= openDB<Schema>(NAME, VERSION, {
      upgrade(database, oldVersion) {
        if (oldVersion > 0) return;
        database.createObjectStore("projects", { keyPath: "id" });
        database.createObjectStore("heads");
        database.createObjectStore("parts");
      },
      // A tab with a later version of the studio wants to upgrade the database.
      blocking(_, __, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
    this.opening.catch(forget);
    return this.opening;
  }
}
