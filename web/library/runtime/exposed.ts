/** One object in scope, and the calls to its adapter, each of which names it if it throws. */

import { attempt, cloneDeepWith, pick } from "es-toolkit";
import type { Adapter } from "./adapter.ts";
import { fact } from "./codes.ts";
import { equal, isRecord } from "./compare.ts";
import { messageOf, namedError } from "./errors.ts";
import { wordsOf } from "./execution/scratch.ts";
import type { Fact, Message } from "./facts.ts";
import { clip } from "./report.ts";
import { differences } from "./undo/differences.ts";
import { type Merged, merge, type Three } from "./undo/merge.ts";

/** The members of an adapter that are functions. */
export type Methods = Omit<Required<Adapter>, "docs" | "exclusive" | "loads" | "stateless">;

export class Exposed {
  /** Whether its snapshots were found to hold the app's live data, so that they have to be copied. */
  isLive = false;
  /** Fixed when first asked for, so that requests keep one prefix for caching. */
  docs: string | undefined;
  /** Stands in for a snapshot that cannot be taken, so that a stored state keeps the object. */
  lastGood: { snapshot: unknown } | undefined;

  /** A snapshot that is `framed` has to cross to the shell. Elsewhere it may hold anything. */
  constructor(
    readonly name: string,
    readonly object: unknown,
    readonly adapter: Adapter,
    private readonly framed: boolean,
  ) {}

  get hasOwnHistory(): boolean {
    return Boolean(this.adapter.begin);
  }

  get isExclusive(): boolean {
    return this.adapter.exclusive === true;
  }

  get isRestorable(): boolean {
    return !this.hasOwnHistory && Boolean(this.adapter.snapshot && this.adapter.restore);
  }

  get canRollBack(): boolean {
    return this.hasOwnHistory ? Boolean(this.adapter.abort) : this.isRestorable;
  }

  isNamedIn(code: string): boolean {
    return wordsOf(code).includes(this.name);
  }

  /** What `code` may have done to the object, of which the adapter knows that it is blind to it. */
  unseenIn(code: string): Fact[] {
    const { name, adapter } = this;
    if (!this.isNamedIn(code)) return [];
    const [, parts] = attempt(() => [...new Set(adapter.unseen?.(code))].slice(0, 8));
    if (!parts) return [fact("no-rollback", { name })];
    return parts.length > 0 ? [fact("unseen-parts", { name, parts })] : [];
  }

  /** Where the change moves a view, it does so unasked. */
  merge([from, to, present]: Three, overwrite = false): Merged {
    const moved = this.viewKeys.filter((key) => !equal(Object(from)[key], Object(to)[key]));
    const is = moved.length > 0 ? { ...Object(present), ...pick(Object(from), moved) } : present;
    return merge(this.name, [from, to, is], overwrite);
  }

  /** The keys of its snapshots that hold a view, and no work. */
  get viewKeys(): string[] {
    return Array.isArray(this.adapter.exclusive) ? this.adapter.exclusive : [];
  }

  /** It gives a promise only if the adapter does, since a wait would let others edit meanwhile. */
  call<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>) {
    const method = this.adapter[name] as (...args: unknown[]) => ReturnType<Methods[Name]>;
    return this.blamed(name, () => method?.apply(this.adapter, args));
  }

  private blamed<T>(member: keyof Methods, action: () => T): T | undefined {
    const blame = (error: unknown): never => {
      const message = clip(messageOf(error), 300).replace(/\.$/, "");
      const advice =
        (error as Error)?.name === "DataCloneError"
          ? "The snapshot cannot be cloned: it must hold plain data, without functions, proxies or DOM nodes."
          : "Unless the code left the app in a state that it cannot show, the developer must mend the adapter.";
      throw namedError(
        "AdapterError",
        `The adapter of "${this.name}" threw in ${member}(): ${message}. ${advice}`,
      );
    };
    try {
      const result = action();
      return isPending(result) ? (Promise.resolve(result).catch(blame) as T) : result;
    } catch (error) {
      return blame(error);
    }
  }

  snapshot(): unknown {
    const accept = (taken: unknown): unknown => {
      const snapshot = this.isLive ? this.copyOf(taken) : taken;
      if (this.framed && snapshot !== this.lastGood?.snapshot) structuredClone(snapshot);
      this.lastGood = { snapshot };
      return snapshot;
    };
    return this.blamed("snapshot", () => {
      const taken = this.adapter.snapshot?.();
      return isPending(taken) ? taken.then(accept) : accept(taken);
    });
  }

  /** Any other instance in it is not copied, since it may lead to the whole app. */
  copyOf(snapshot: unknown): unknown {
    return cloneDeepWith(snapshot, (part) => {
      const isData = isRecord(part) || [Array, Map, Set, Date].some((kind) => part instanceof kind);
      return isData || part === this.object ? undefined : part;
    });
  }

  restore(snapshot: unknown, leaving?: unknown): Promise<void> | void {
    return this.call("restore", this.isLive ? this.copyOf(snapshot) : snapshot, leaving);
  }

  /** The first differences from what it should be, after a rollback or an undo. */
  differences(wanted: unknown, now: unknown, hasDoubt: boolean): Fact[] {
    const changes = this.changes(wanted, now).slice(0, 3);
    if (changes.length === 0 && !equal(wanted, now)) changes.push("…");
    const code = hasDoubt ? "edit-kept" : "not-restored";
    return changes.map((change) => fact(code, { name: this.name, change }));
  }

  /** If the adapter cannot word them, `complain` is told and the generic comparison does. */
  changes(before: unknown, after: unknown, complain?: (message: string) => void): Message[] {
    if (equal(before, after)) return [];
    const [error, words] = attempt(() => this.call("changes", before, after));
    if (error) complain?.(messageOf(error));
    return words ?? differences(this.name, before, after);
  }
}

const isPending = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
