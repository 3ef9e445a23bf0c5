/** DuckDB's life: it starts with the first query, and ends if a run ends in the middle of one. */

import type { Database } from "./database.ts";

export class Engine {
  #database: Promise<Database> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #pending = 0;
  #stop = new AbortController();

  constructor(private readonly loadAsset: (path: string) => Promise<ArrayBuffer>) {}

  /** Queries take turns, as they share one connection. */
  use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    const { signal } = this.#stop;
    const { promise: stopped, reject } = Promise.withResolvers<never>();
    const stop = () => reject(new Error("The query was stopped, as its run has ended."));
    signal.addEventListener("abort", stop);
    const result = this.#queue.then(async () => {
      signal.throwIfAborted();
      this.#database ??= import("./database.ts").then(({ Database }) =>
        Database.open(this.loadAsset, signal),
      );
      const database = await this.#database.catch((error) => {
        if (!signal.aborted) this.#database = undefined;
        throw error;
      });
      return work(database);
    });
    this.#pending++;
    this.#queue = result.catch(() => {});
    return Promise.race([result, stopped]).finally(() => {
      signal.removeEventListener("abort", stop);
      if (!signal.aborted) this.#pending--;
    });
  }

  /** A query cannot be asked to stop, so its worker is ended. */
  interrupt(): void {
    if (this.#pending === 0) return;
    this.#stop.abort();
    this.#stop = new AbortController();
    [this.#database, this.#queue, this.#pending] = [undefined, Promise.resolve(), 0];
  }
}
