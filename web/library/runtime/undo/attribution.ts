/**
 * Tells a run's doing from everybody else's.
 *
 * A page does one task at a time, and nobody can type in the middle of one. So the run is acting
 * from when its code starts or resumes until that task's microtasks have died down, and likewise
 * when a timer or a request comes back that was started while it acted. Between those stretches it
 * waits, and what changes then may be anybody's. The accounts take a snapshot at each border.
 */

import { interceptCalls, observeCalls } from "../effects/intercept.ts";
import { isRunCode } from "../execution/instrument.ts";
import type { Account } from "./object-changes.ts";

/** The end of a task cannot be seen, so a stretch ends after this many microtasks in a row. */
const HOPS = 100;
const INPUT = ["keydown", "input", "pointerdown", "pointerup", "pointermove", "wheel", "drop"];
const BODY_READERS = ["json", "text", "blob", "arrayBuffer", "bytes", "formData"];
const SOON = Promise.resolve();

type Callback = (this: unknown, ...args: unknown[]) => unknown;

export class Attribution {
  isActing = false;
  /** How often the person has used the keys or the pointer while the run waited. */
  inputs = 0;
  /** The app's timers and requests that the run set off, and that have yet to come back. */
  readonly unfinished = new Set<unknown>();
  private hops = 0;
  private stops: (() => void)[] | undefined;

  constructor(private readonly accounts: Account[]) {}

  /** Call when the accounts are open. */
  start(): void {
    const isShared = this.accounts.some(
      ({ span, step, isExclusive }) => (span || step) && !isExclusive,
    );
    this.stops = isShared
      ? [this.watchInput(), ...this.followTimers(), ...this.followRequests()]
      : [];
    this.enter([]);
  }

  /** Says that the run's own work goes on. It must wait for the result, if there is one. */
  resume(): Promise<void> | undefined {
    if (!this.stops) return undefined;
    const slow = this.isActing ? [] : this.accounts.filter(({ isSlow }) => isSlow);
    if (slow.length === 0) return void this.enter();
    const others = this.accounts.filter((account) => !slow.includes(account));
    return Promise.all(slow.map((account) => account.mark(false))).then(() => this.enter(others));
  }

  /** Brings the accounts up to the present. */
  async end(): Promise<void> {
    const byRun = this.isActing;
    for (const stop of this.stops?.reverse() ?? []) stop();
    [this.isActing, this.stops] = [false, undefined];
    await Promise.all(this.accounts.map((account) => account.close(byRun)));
  }

  private enter(unmarked = this.accounts): void {
    this.hops = HOPS;
    if (this.isActing || !this.stops) return;
    for (const account of unmarked) void account.mark(false);
    this.isActing = true;
    void SOON.then(this.hop);
  }

  private readonly hop = (): void => {
    if (!this.isActing) return;
    if (--this.hops > 0) return void SOON.then(this.hop);
    this.isActing = false;
    for (const account of this.accounts) void account.mark(true);
  };

  private readonly acts = (): boolean => this.isActing;

  private watchInput(): () => void {
    const hear = (event: Event): void => {
      const hovers = event.type === "pointermove" && !(event as PointerEvent).buttons;
      if (!this.isActing && !hovers) this.inputs++;
    };
    const options = { capture: true, passive: true };
    for (const type of INPUT) globalThis.addEventListener?.(type, hear, options);
    return () => {
      for (const type of INPUT) globalThis.removeEventListener?.(type, hear, options);
    };
  }

  private followTimers(): (() => void)[] {
    const follow = (name: string): (() => void) =>
      interceptCalls(globalThis, name, this.acts, (start, [callback, ...rest]) => {
        if (typeof callback !== "function") return start(callback, ...rest);
        const [inputs, isOwn] = [this.inputs, isRunCode(callback)];
        // The app's interval may as well bring a peer's edits.
        if (name === "setInterval" && !isOwn) return start(callback, ...rest);
        const id = start(
          (...args: unknown[]) => {
            if (name === "setTimeout") this.unfinished.delete(id);
            // The app's timer may be a debounce, which by now also carries what the person typed.
            if (isOwn || inputs === this.inputs) this.enter();
            callback(...args);
          },
          ...rest,
        );
        if (name === "setTimeout" && !isOwn) this.unfinished.add(id);
        return id;
      });
    return [
      ...["setTimeout", "setInterval", "requestAnimationFrame"].map(follow),
      observeCalls(globalThis, "clearTimeout", (_, [id]) => this.unfinished.delete(id)),
    ];
  }

  private followRequests(): (() => void)[] {
    const follow = (owner: object, name: string): (() => void) =>
      interceptCalls(owner, name, this.acts, (call, args) => {
        const answer = call(...args);
        if (!(answer instanceof Promise)) return answer;
        this.unfinished.add(answer);
        return answer.finally(() => {
          this.unfinished.delete(answer);
          return this.resume();
        });
      });
    const { XMLHttpRequest: Request } = globalThis;
    return [
      follow(globalThis, "fetch"),
      ...BODY_READERS.map((name) => follow(Response.prototype, name)),
      interceptCalls(Request?.prototype, "send", this.acts, (send, args, request) => {
        const handlers = request as Record<string, Callback | null>;
        for (const name of ["onload", "onloadend", "onreadystatechange"]) {
          const handler = handlers[name];
          if (!handler) continue;
          handlers[name] = (...events) => {
            this.enter();
            return handler.apply(request, events);
          };
        }
        return send(...args);
      }),
    ];
  }
}
