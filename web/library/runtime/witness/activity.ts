/** Follows the work that the page has yet to do, and tells the answers to it from peers' messages. */

import {
  type Around,
  accessorsOf,
  type Call,
  interceptCalls,
  ownSockets,
  prototypeOf,
} from "../effects/intercept.ts";
import { after, nextTask } from "../timers.ts";

export const QUIET_MS = 2000;
/** Work that starts so soon after a change may be due to it. Later work is the app's routine. */
const WARM_MS = 150;
const CALM_FRAMES = 3;
const WORKER_MS = 500;
const READERS = ["json", "text", "blob", "arrayBuffer", "bytes", "formData"];

const { setTimeout, requestAnimationFrame } = globalThis;
const listen = EventTarget.prototype.addEventListener;
const always = () => true;

/**
 * How many timers and frames the page has asked for. Their ids count up, so this also shows those
 * of a library that has kept its own reference to the function.
 */
let asked = 0;
export function scheduled(): number {
  if (!requestAnimationFrame) return 0;
  const [timer, frame] = [Number(setTimeout(always)), requestAnimationFrame(always)];
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  asked += 2;
  return timer + frame - asked;
}

/** That count, when the page was last seen to be at rest. */
let atRest = 0;

async function nextFrame(): Promise<void> {
  const isDrawn = globalThis.document?.hidden === false;
  await new Promise<unknown>((resolve) => {
    after(isDrawn ? 1000 : 10, () => resolve(0));
    if (isDrawn && ++asked) requestAnimationFrame(resolve);
  });
  await nextTask();
}

const animations = (): Animation[] => globalThis.document?.getAnimations() ?? [];

export type Cause = "run" | "restore";

export class Activity {
  /** What has led to the present task, by way of timers, frames, messages and answers. */
  cause: Cause | undefined;
  private tasks = 0;
  private warmUntil = 0;
  private hasPosted = false;
  private count: number;
  /** When each is due. An answer is due at once. */
  private readonly pending = new Map<unknown, number>();
  /** The workers, ports and requests from which a message is an answer. */
  private readonly asked = new WeakMap<object, Cause | undefined>();
  private readonly earlier = new Set(animations());

  /** A loop that is already going may pick up an edit to an object, so it counts if `mayEdit`. */
  constructor(mayEdit: boolean) {
    this.count = mayEdit ? atRest : scheduled();
  }

  enter(cause: Cause | undefined): void {
    if (!cause) return;
    const task = ++this.tasks;
    this.cause = cause;
    this.warm();
    void nextTask().then(() => {
      if (task === this.tasks) this.cause = undefined;
    });
  }

  /** `hear` is told of a peer's message before the app has acted on it, unless it `isLate`. */
  watch(hear: (isLate?: boolean) => void): (() => void)[] {
    const on = (owner: object | undefined, names: string[], around: Around) =>
      names.map((name) => interceptCalls(owner, name, always, around));
    const answered = (isLate: boolean): Around => {
      return (call, args) => {
        if (!this.cause) hear(isLate);
        return this.request(call, args);
      };
    };
    const received: Around = (get, _, self) => {
      const from = (self instanceof Event ? self.target : self) ?? {};
      const isNear = from instanceof MessagePort || Object(self).source === globalThis;
      if (this.asked.has(from)) this.end(from);
      else if (!ownSockets.has(from) && !(isNear && this.cause)) hear();
      return get();
    };
    return [
      ...on(globalThis, ["setTimeout"], (call, args) => this.timer(call, args, Number(args[1]))),
      ...on(globalThis, ["requestAnimationFrame"], (call, args) => this.timer(call, args)),
      ...on(globalThis, ["clearTimeout", "clearInterval"], (call, [id]) => {
        this.pending.delete(id);
        return call(id);
      }),
      ...[globalThis, prototypeOf("MessagePort"), prototypeOf("Worker")].flatMap((owner) =>
        on(owner, ["postMessage"], this.post),
      ),
      ...on(globalThis, ["fetch"], this.request),
      ...on(Response.prototype, READERS, answered(false)),
      // A stream is read again only once its last piece has been used.
      ...on(prototypeOf("ReadableStreamDefaultReader"), ["read"], answered(true)),
      ...on(prototypeOf("XMLHttpRequest"), ["send"], this.until("loadend")),
      ...on(prototypeOf("IDBDatabase"), ["transaction"], this.until("complete", "abort")),
      ...[
        accessorsOf("MessageEvent", "data"),
        accessorsOf("XMLHttpRequest", "response"),
        accessorsOf("XMLHttpRequest", "responseText"),
      ].flatMap((owner) => on(owner, ["get"], received)),
    ];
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
    if (scheduled() === this.count && !this.hasPosted && !isBusy()) return true;
    for (let calm = 0; calm < CALM_FRAMES; calm++) {
      if (performance.now() > deadline || isStopped?.()) return false;
      [this.count, this.hasPosted] = [scheduled(), false];
      await nextFrame();
      const isChanged = await hasChanged();
      if (isChanged) this.warm();
      if (isChanged || this.hasPosted || isBusy()) calm = -1;
    }
    if (scheduled() === this.count) atRest = this.count;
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

  private warm(): void {
    this.warmUntil = performance.now() + WARM_MS;
  }

  private end(work: object): void {
    this.pending.delete(work);
    this.enter(this.asked.get(work));
  }

  /** A frame has no `ms`. */
  private timer(start: Call, [callback, ...rest]: unknown[], ms?: number): unknown {
    const { cause } = this;
    if (typeof callback !== "function" || (!cause && performance.now() > this.warmUntil))
      return start(callback, ...rest);
    const fire = (...args: unknown[]): void => {
      if (ms !== undefined) this.pending.delete(id);
      this.enter(cause);
      callback(...args);
    };
    const id = start(fire, ...rest);
    if (ms !== undefined) this.pending.set(id, performance.now() + (ms || 0));
    return id;
  }

  private readonly post: Around = (send, args, self) => {
    const [result, to, { cause }] = [send(...args), Object(self), this];
    if (ownSockets.has(to)) return result;
    this.asked.set(to, cause);
    this.hasPosted ||= cause !== undefined;
    // The task that takes the message now comes before the one that ends this cause.
    this.enter(cause);
    if (cause && "terminate" in to) {
      this.pending.set(to, 1);
      after(WORKER_MS, () => this.pending.delete(to));
    }
    return result;
  };

  private readonly request = (call: Call, args: unknown[]): unknown => {
    const answer = call(...args);
    if (!this.cause || !(answer instanceof Promise)) return answer;
    this.pending.set(answer, 0);
    this.asked.set(answer, this.cause);
    return answer.finally(() => this.end(answer));
  };

  /** For work that ends with one of these events, at what the call gives or else at its owner. */
  private until(...types: string[]): Around {
    return (call, args, self) => {
      const result = call(...args);
      const work = (result ?? self) as EventTarget;
      if (!this.cause) return result;
      this.pending.set(work, 0);
      this.asked.set(work, this.cause);
      for (const type of types) listen.call(work, type, () => this.end(work));
      return result;
    };
  }
}
