/** Follows the work that the page has yet to do, and tells the answers to it from peers' messages. */

import { noop } from "es-toolkit";
import {
  type Around,
  type Call,
  interceptCalls,
  observeAccess,
  observeCalls,
  ownSockets,
  type Stop,
  together,
} from "../effects/intercept.ts";
import { after, nextTask } from "../timers.ts";

export const QUIET_MS = 2000;
/** Work that starts so soon after a change may be due to it. Later work is the app's routine. */
const WARM_MS = 150;
const CALM_FRAMES = 3;
const ANSWER_MS = 500;
const READERS = ["json", "text", "blob", "arrayBuffer", "bytes", "formData"];

const { setTimeout, requestAnimationFrame } = globalThis;
const listen = EventTarget.prototype.addEventListener;

let [ownTimers, ownFrames] = [0, 0];
/** How many frames the page had asked for when it last let one pass without asking for another. */
let framesAtRest = 0;

/** Ids count up, so they also show the timers of a library that has kept its own `setTimeout`. */
export function timersAsked(): number {
  if (!requestAnimationFrame) return 0;
  const id = Number(setTimeout(noop));
  clearTimeout(id);
  return id - ++ownTimers;
}

function framesAsked(): number {
  if (!requestAnimationFrame) return 0;
  const id = requestAnimationFrame(noop);
  cancelAnimationFrame(id);
  return id - ++ownFrames;
}

const isDrawn = (): boolean => globalThis.document?.hidden === false;
const animations = (): Animation[] => globalThis.document?.getAnimations() ?? [];

export type Cause = "run" | "restore";

export class Activity {
  /** What has led to the present task, by way of timers, frames, messages and answers. */
  cause: Cause | undefined;
  private tasks = 0;
  private warmUntil = 0;
  private hasPosted = false;
  private asked = timersAsked() + framesAsked();
  /** Taken now, as a stage has its own, and before `watch` follows it. */
  private readonly requestFrame = globalThis.requestAnimationFrame?.bind(globalThis);
  /** When each is due. An answer is due at once. */
  private readonly pending = new Map<unknown, number>();
  /** The workers, ports and requests from which a message is an answer. */
  private readonly causes = new WeakMap<object, Cause | undefined>();
  private readonly earlier = new Set(animations());

  /** A drawing loop picks up an edit without asking for anything, so it counts if `mayEdit`. */
  constructor(private readonly mayEdit: boolean) {}

  enter(cause: Cause | undefined): void {
    if (!cause) return;
    const task = ++this.tasks;
    this.cause = cause;
    this.warm();
    void nextTask().then(() => {
      if (task === this.tasks) this.cause = undefined;
    });
  }

  /**
   * `hear` is told of a peer's message before the app has acted on it, unless it `isLate`. A
   * worker's message, or an answer to `fetch`, `mayBeLoad`: a part of what is shown, and no edit.
   */
  watch(hear: (how?: { isLate?: boolean; mayBeLoad?: boolean }) => void): Stop {
    const answered = (isLate: boolean): Around => {
      return (call, args) => {
        if (!this.cause) hear({ isLate, mayBeLoad: true });
        return this.request(call, args);
      };
    };
    const received = (self: unknown): void => {
      const from = (self instanceof Event ? self.target : self) ?? {};
      const isNear = from instanceof MessagePort || Object(self).source === globalThis;
      if (this.causes.has(from)) this.end(from);
      else if (!ownSockets.has(from) && !(isNear && this.cause))
        hear({ mayBeLoad: from instanceof MessagePort || "terminate" in Object(from) });
    };
    const timed = (name: string) =>
      interceptCalls(globalThis, name, (call, args) => this.timer(name, call, args));
    return together(
      ...["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"].map(timed),
      observeCalls(globalThis, ["clearTimeout", "clearInterval"], (_, [id]) =>
        this.pending.delete(id),
      ),
      ...[globalThis, "MessagePort", "Worker"].map((it) =>
        observeCalls(it, "postMessage", this.posted),
      ),
      interceptCalls(globalThis, "fetch", this.request),
      interceptCalls("Scheduler", "postTask", this.request),
      interceptCalls("Response", READERS, answered(false)),
      // A stream is read again only once its last piece has been used.
      interceptCalls("ReadableStreamDefaultReader", "read", answered(true)),
      observeCalls("FileReader", ["readAsText", "readAsDataURL"], this.until("loadend")),
      observeCalls("XMLHttpRequest", "send", this.until("loadend")),
      observeCalls("IDBFactory", "open", this.until("success", "error")),
      observeCalls("IDBDatabase", "transaction", this.until("complete", "abort")),
      observeAccess("HTMLImageElement", "src", "set", (image) => {
        this.expect(Object(image));
        for (const type of ["load", "error"])
          listen.call(image, type, () => this.end(Object(image)), { once: true });
      }),
      observeAccess("MessageEvent", "data", "get", received),
      observeAccess("XMLHttpRequest", "response", "get", received),
      observeAccess("XMLHttpRequest", "responseText", "get", received),
    );
  }

  /**
   * Waits until some frames have passed with nothing pending and no change, and says whether that
   * came in time. If nothing was started, it waits for no frame.
   */
  async quiet(ms: number, hasChanged: () => Promise<boolean>, isStopped?: () => boolean) {
    const deadline = performance.now() + ms;
    const isBusy = (): boolean =>
      [...this.pending.values()].some((due) => due < deadline) || animations().some(this.isPassing);
    this.warm();
    await nextTask();
    const isIdle = () => timersAsked() + framesAsked() === this.asked && !this.hasPosted;
    if (isIdle() && this.mayEdit && isDrawn() && framesAsked() !== framesAtRest) await this.frame();
    if (isIdle() && !isBusy()) return true;
    for (let calm = 0; calm < CALM_FRAMES; calm++) {
      if (performance.now() > deadline || isStopped?.()) return false;
      this.hasPosted = false;
      // A hidden tab has no frames, and its timers are slow.
      if (!isDrawn() && isBusy()) await new Promise<void>((resolve) => after(10, resolve));
      await (isDrawn() ? this.frame() : nextTask());
      const isChanged = await hasChanged();
      if (isChanged) this.warm();
      if (isChanged || this.hasPosted || isBusy()) calm = -1;
    }
    this.asked = timersAsked() + framesAsked();
    return true;
  }

  /** Whether a request of the run's has yet to be answered. */
  get isUnanswered(): boolean {
    return [...this.pending.values()].includes(0);
  }

  private readonly isPassing = (animation: Animation): boolean =>
    !this.earlier.has(animation) &&
    animation.playState === "running" &&
    Number(animation.effect?.getComputedTiming().endTime) < QUIET_MS;

  private async frame(): Promise<void> {
    const before = framesAsked();
    ownFrames++;
    await new Promise<unknown>((resolve) => {
      after(1000, () => resolve(0));
      this.requestFrame(resolve);
    });
    await nextTask();
    if (framesAsked() === before) framesAtRest = before;
  }

  private warm(): void {
    this.warmUntil = performance.now() + WARM_MS;
  }

  private end(work: object): void {
    this.pending.delete(work);
    this.enter(this.causes.get(work));
  }

  /** For an answer that may never come. */
  private expect(from: object): void {
    if (!this.cause) return;
    this.pending.set(from, 1);
    after(ANSWER_MS, () => this.pending.delete(from));
  }

  private timer(name: string, start: Call, [callback, ...rest]: unknown[]): unknown {
    const { cause } = this;
    if (typeof callback !== "function" || (!cause && performance.now() > this.warmUntil))
      return start(callback, ...rest);
    const fire = (...args: unknown[]): void => {
      this.pending.delete(name === "setTimeout" ? id : fire);
      this.enter(cause);
      callback(...args);
    };
    const id = start(fire, ...rest);
    if (name === "requestIdleCallback") this.expect(fire);
    if (name.startsWith("set")) this.pending.set(id, performance.now() + (Number(rest[0]) || 0));
    return id;
  }

  private readonly posted = (self: unknown): void => {
    const [to, { cause }] = [Object(self), this];
    if (ownSockets.has(to)) return;
    this.causes.set(to, cause);
    this.hasPosted ||= cause !== undefined;
    // The task that takes the message now comes before the one that ends this cause.
    this.enter(cause);
    if ("terminate" in to) this.expect(to);
  };

  private readonly request = (call: Call, args: unknown[]): unknown => {
    const answer = call(...args);
    if (!this.cause || !(answer instanceof Promise)) return answer;
    this.pending.set(answer, 0);
    this.causes.set(answer, this.cause);
    return answer.finally(() => this.end(answer));
  };

  /** For work that ends with one of these events, at what the call gives or else at its owner. */
  private until(...types: string[]) {
    return (self: unknown, _: unknown, result: unknown): void => {
      const work = (result ?? self) as EventTarget;
      if (!this.cause) return;
      this.pending.set(work, 0);
      this.causes.set(work, this.cause);
      for (const type of types) listen.call(work, type, () => this.end(work));
    };
  }
}
