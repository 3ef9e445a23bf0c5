/** What a run leaves beside its snapshots, such as markers and timers. It comes and goes with them. */

import { attempt } from "es-toolkit";
import type { RedoHooks } from "../adapter.ts";
import { fact } from "../codes.ts";
import { messageOf } from "../errors.ts";
import { type Message, toFact } from "../facts.ts";

/** How the name of each run's code begins, in stack traces. */
export const SCRIPT = "tabwire-run-";
/** A handler may open a popup at each click. Beyond this many, those that have closed are forgotten. */
const MANY = 100;

interface Effect extends Partial<RedoHooks> {
  name: Message;
  remove?: (() => void) | undefined;
}

const isThere = ({ isPresent }: Effect): boolean => isPresent?.() ?? true;

/** Across runtimes, since a script's name in a stack trace says whose code it is. */
const byScript = new Map<string, Effects>();
let count = 0;

export class Effects {
  readonly script = `${SCRIPT}${++count}.js`;
  /** The run's code goes on only while this is "on". "off" may end with a redo; "over" is final. */
  state: "on" | "halted" | "off" | "over" = "on";
  onHalt = (): void => {};
  /** What came due while the code could not go on. A redo calls these. */
  readonly held: (() => void)[] = [];
  private all: Effect[] = [];

  constructor() {
    byScript.set(this.script, this);
  }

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

  /** From now on, what the code awaits does not resume, and its callbacks refuse. */
  halt(state: "halted" | "off" | "over"): void {
    this.state = state;
    this.onHalt();
  }

  /** Gives the names of those that cannot be removed. */
  remove(state: "off" | "over"): Message[] {
    if (this.state === "off") return [];
    this.halt(state);
    const present = this.all.filter(isThere);
    const left = this.irreversible();
    for (const { name, remove } of this.all.toReversed()) {
      const [error] = attempt(() => remove?.());
      if (error) left.push(fact("not-removed", { name, cause: toFact(error) }));
    }
    this.all = present.filter(({ remove, restore }) => restore || !remove);
    return left;
  }

  restore(): void {
    if (this.state !== "off") return;
    this.state = "on";
    for (const resume of this.held.splice(0)) queueMicrotask(resume);
    for (const { restore } of this.all) {
      const [error] = attempt(() => restore?.());
      if (error) console.warn(error);
    }
  }

  /** Its code may hold on to the run's snapshots. */
  forget(): void {
    byScript.delete(this.script);
  }
}

/**
 * The run whose code is executing, be it a handler that is called long after the run. A function of
 * one run that another calls works for the caller, which lies deeper in the stack.
 */
export function ownerOfCall(): Effects | undefined {
  if (byScript.size === 0) return undefined;
  const scripts = new Error().stack?.match(new RegExp(`${SCRIPT}\\d+\\.js`, "g"));
  return byScript.get(scripts?.at(-1) ?? "");
}
