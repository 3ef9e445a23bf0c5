/** What runs leave beside their snapshots, such as markers and timers. It comes and goes with them. */

import type { RedoHooks } from "../adapter.ts";
import { fact } from "../codes.ts";
import { messageOf } from "../errors.ts";
import { SCRIPT } from "../execution/instrument.ts";
import { type Message, toFact } from "../facts.ts";

/** For how many steps that left nothing in sight a late callback can still be stopped. */
const REMEMBERED_RUNS = 200;
/** A handler may open a popup at each click. Beyond this many, those that have closed are forgotten. */
const MANY = 100;

interface Effect extends Partial<RedoHooks> {
  name: Message;
  remove?: (() => void) | undefined;
}

/** The effects of one run. */
export class Effects {
  /** "off" may end with a redo. "over" is after a failure, and final. */
  state: "on" | "off" | "over" = "on";
  private all: Effect[] = [];

  // An arrow function, because adapters may take it off the watcher.
  readonly effect = (name: Message, remove?: () => void, redo?: RedoHooks): void => {
    if (this.all.length % MANY === MANY - 1) this.all = this.all.filter(isThere);
    this.all.push({ name, remove, ...redo });
  };

  /** Those that are there now, and that undo and redo can treat like all else. */
  reversible(): string[] {
    const present = this.all.filter((effect) => effect.restore && isThere(effect));
    return [...new Set(present.map(({ name }) => messageOf(name)))];
  }

  irreversible(): Message[] {
    return this.all.filter(({ remove }) => !remove).map(({ name }) => name);
  }

  /** Gives the names of those that cannot be removed. */
  remove(state: "off" | "over"): Message[] {
    if (this.state !== "on") return [];
    this.state = state;
    const present = this.all.filter(isThere);
    const left = this.irreversible();
    for (const { name, remove } of this.all.toReversed()) {
      try {
        remove?.();
      } catch (error) {
        left.push(fact("not-removed", { name, cause: toFact(error) }));
      }
    }
    this.all = present.filter(({ remove, restore }) => restore || !remove);
    return left;
  }

  restore(): void {
    if (this.state !== "off") return;
    this.state = "on";
    for (const { restore } of this.all) {
      try {
        restore?.();
      } catch (error) {
        console.warn(error);
      }
    }
  }
}

const isThere = ({ isPresent }: Effect): boolean => isPresent?.() ?? true;

const byScript = new Map<string, Effects>();

/**
 * The run whose code is executing, be it a handler that is called long after the run. A function of
 * one run that another calls works for the caller, which lies deeper in the stack.
 */
export function ownerOfCall(): Effects | undefined {
  if (byScript.size === 0) return undefined;
  const scripts = new Error().stack?.match(new RegExp(`${SCRIPT}\\d+\\.js`, "g"));
  return byScript.get(scripts?.at(-1) ?? "");
}

interface Run {
  script: string;
  effects: Effects;
  guard: { revoke(): void; reinstate(): void };
}

/** The runs of one runtime, by the ids of their steps. */
export class SideEffects {
  private readonly runs = new Map<string, Run>();
  private readonly forgettable = new Set<string>();

  begin(id: string, run: Run): void {
    this.runs.set(id, run);
    byScript.set(run.script, run.effects);
  }

  keep(id: string): void {
    if (!this.runs.get(id)?.effects.reversible().length) this.forgettable.add(id);
    const [oldest] = this.forgettable;
    if (oldest !== undefined && this.forgettable.size > REMEMBERED_RUNS) this.forget(oldest);
  }

  /** Without `ids`, of all runs. Gives what stays of them all the same. */
  turnOff(ids = [...this.runs.keys()]): Message[] {
    return ids.toReversed().flatMap((id) => {
      const run = this.runs.get(id);
      run?.guard.revoke();
      return run?.effects.remove("off") ?? [];
    });
  }

  turnOn(ids: string[]): void {
    for (const id of ids) {
      this.runs.get(id)?.guard.reinstate();
      this.runs.get(id)?.effects.restore();
    }
  }

  /** A run holds on to its snapshots, so one that made no step is let go at once. */
  forget(id: string): void {
    byScript.delete(this.runs.get(id)?.script ?? "");
    this.runs.delete(id);
    this.forgettable.delete(id);
  }
}
