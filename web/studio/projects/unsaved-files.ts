/** Notes which files are being opened, so that the next visit can name those that were never saved. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { nanoid } from "nanoid";
import type { Database } from "./database.ts";
import type { Head } from "./project.ts";

interface Schema extends DBSchema {
  /** By the id of the step that opens the file. */
  steps: { key: string; value: { step: string; project: string; label: string } };
}

export interface FileNote {
  /** For the step that opens the file. A project that holds this step has saved the file. */
  step: string;
  /** Resolves once the note would outlast the browser, or has failed to be written. */
  written: Promise<void>;
  remove(): void;
}

const lockOf = (step: string): string => `tabwire.saving:${step}`;

/** A database of its own, since a note in that of the projects would wait for a save in progress. */
async function withNotes<T>(work: (notes: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const notes = await openDB<Schema>("tabwire-saving", 1, {
    upgrade: (database) => void database.createObjectStore("steps", { keyPath: "step" }),
  });
  return work(notes).finally(() => notes.close());
}

/** The note's lock goes with the tab, and the note stays. */
export function noteFile(project: string, label: string): FileNote {
  const step = nanoid();
  const [written, removed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const keep = () =>
    withNotes(async (notes) => {
      const { store, done } = notes.transaction("steps", "readwrite", { durability: "strict" });
      await Promise.all([store.put({ step, project, label }), done]);
      written.resolve();
      await removed.promise;
      await notes.delete("steps", step);
    });
  // Storage that is blocked is reported by the save itself.
  (navigator.locks?.request(lockOf(step), keep) ?? keep()).catch(() => written.resolve());
  return { step, written: written.promise, remove: removed.resolve };
}

const holds = (head: Head | undefined, step: string): boolean =>
  [head, ...(head?.branches ?? [])].some((line) => line?.steps.some(({ id }) => id === step));

/** The labels of the steps whose tab ended before they were saved. Each is given once. */
export function takeLost(database: Database): Promise<string[]> {
  return withNotes(async (notes) => {
    const all = await notes.getAll("steps");
    const { held = [] } = (await navigator.locks?.query()) ?? {};
    const lost: string[] = [];
    for (const { step, project, label } of all) {
      if (held.some(({ name }) => name === lockOf(step))) continue;
      if (!holds(await database.head(project), step)) lost.push(label);
      await notes.delete("steps", step);
    }
    return lost;
  });
}
