/** One run's calls of the server's functions. They are kept in the shell, which a rebuild spares. */

import type { Fact } from "../../runtime/facts.ts";
import { callEffect, type PrepareCall } from "../../runtime/server-functions.ts";

export class RunCalls {
  /** Those that were made and may have changed something, as a report names them. */
  readonly made: Fact[] = [];
  /** How many wait for the person's answer, or for the shell. */
  asking = 0;
  private readonly permitted = new Map<unknown, () => Promise<unknown>>();
  private readonly running = new AbortController();
  private count = 0;

  constructor(private readonly prepare: PrepareCall) {}

  /** The time that `work` takes does not count against the run, whose end calls it off. */
  waitFor<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.asking++;
    return work(this.running.signal).finally(() => this.asking--);
  }

  /** Gives a ticket that is good for just this call, with these arguments, once. */
  async permit(name: string, args: unknown[], isReadOnly: boolean): Promise<number> {
    const call = await this.waitFor((signal) => this.prepare(name, args, signal));
    this.permitted.set(++this.count, () => {
      if (!isReadOnly) this.made.push(callEffect(name));
      return call();
    });
    return this.count;
  }

  make(ticket: unknown): Promise<unknown> {
    const call = this.permitted.get(ticket);
    this.permitted.delete(ticket);
    if (!call) throw new Error("That call was not permitted in this run.");
    return call();
  }

  /** Takes away the questions that are still open. */
  end(): void {
    if (this.asking > 0) this.running.abort();
  }
}
