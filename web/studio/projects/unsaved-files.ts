/** Notes which files are being saved, so that the next visit can name those that never were. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { HistoryStep } from "tabwire";
import type { Database } from "./database.ts";
import type { Head } from "./project.ts";

interface Schema extends DBSchema {
  /** By the id of the step that opened the file. */
  steps: { key: string; value: { step: string; project: string; label: string } };
}

const lockOf = (step: string): string => `tabwire.saving:${step}`;

/** A database of its own, since a note in that of the projects would wait for the very save. */
async function withNotes<T>(work: (notes: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const notes = await openDB<Schema>("tabwire-saving", 1, {
    upgrade: (database) => void database.createObjectStore("steps", { keyPath: "step" }),
  });
  return work(notes).finally(() => notes.close());
}

/** Keeps a note of the step until `saved` resolves. Its lock goes with the tab, and the note stays. */
export function noteUntil(saved: Promise<void>, project: string, { id, label }: HistoryStep): void {
  const keep = () =>
    withNotes(async (notes) => {
      await notes.put("steps", { step: id, project, label });
      await saved;
      await notes.delete("steps", id);
    });
  // Storage that is blocked is reported by the save itself.
  (navigator.locks?.request(lockOf(id), keep) ?? keep()).catch(() => {});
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
