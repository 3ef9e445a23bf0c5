/** The outside of the isolated mode: a link to a stage that is rebuilt when it hangs or leaves. */

import type { ServerFunction } from "../../protocol.generated.ts";
import { fact } from "../../runtime/codes.ts";
import { namedError, stoppedError, toSentError } from "../../runtime/errors.ts";
import { timeoutError } from "../../runtime/execution/guard.ts";
import type { Fact } from "../../runtime/facts.ts";
import { errorOf, failedReport, linesOf } from "../../runtime/report.ts";
import type { Job, Outcome, Overview, Restoration, RuntimeLink } from "../../runtime/runtime.ts";
import type { State } from "../../runtime/scope.ts";
import type { PrepareCall } from "../../runtime/server-functions.ts";
import { after } from "../../runtime/timers.ts";
import type { Move, Moved } from "../../runtime/undo/undo-redo.ts";
import { FrameLoader, type FrameOptions } from "./frame-loader.ts";
import type { Hosts } from "./hosts.ts";
import { Rpc } from "./rpc.ts";
import { RunCalls } from "./run-calls.ts";
import {
  toFacts,
  toMoved,
  toNames,
  toOutcome,
  toOverview,
  toState,
  withoutTemplates,
} from "./untrusted.ts";

const PING_MS = 250;
/** How long code that is out of time, or stopped, may keep the stage from answering. */
const GRACE_MS = 2000;
/** How long the app's own work may do so. */
const SILENCE_MS = 30_000;
/** A new frame shares the hung one's process unless the browser has had time to end that. */
const COOL_DOWN_MS = 600;
const LOAD_MS = [15_000, 30_000, 60_000];

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export class FrameLink implements RuntimeLink {
  /** The state to put into a rebuilt stage. */
  latest: () => State | undefined = () => undefined;
  onRebuild = (): void => {};
  private readonly loader: FrameLoader;
  private rpc: Rpc | undefined;
  private ready: Promise<Rpc>;
  private stoppedAt = Number.POSITIVE_INFINITY;
  private closed = false;
  private functions: ServerFunction[] = [];
  private calls: RunCalls | undefined;

  constructor(
    private readonly options: FrameOptions,
    private readonly hosts: Hosts,
    private readonly prepareCall: PrepareCall,
  ) {
    this.loader = new FrameLoader(options, () => {
      if (this.rpc)
        this.rebuild(this.rpc, namedError("NavigationError", "The code left the app's page."));
    });
    this.ready = this.build();
  }

  /** Whether the browser keeps the stage from all other hosts. It is known once that has started. */
  get isSealed(): boolean {
    return this.loader.isSealed;
  }

  async started(): Promise<void> {
    await this.ready.catch(() => {});
  }

  async run(job: Job): Promise<Outcome> {
    this.stoppedAt = Number.POSITIVE_INFINITY;
    const rpc = await this.ready;
    const started = performance.now();
    const calls = new RunCalls(this.prepareCall);
    this.calls = calls;
    try {
      if (this.stoppedAt < started) throw stoppedError();
      const seconds = "seconds" in job ? job.seconds : undefined;
      const outcome = toOutcome(await this.watched(rpc, rpc.call("run", job), seconds));
      const cause = errorOf(outcome.report);
      if (!outcome.spoiled || !cause) return outcome;
      this.rebuild(rpc, cause);
      await this.ready;
      const { error, facts } = failedReport(cause.name, fact("rebuilt", { cause }));
      const report = { ...outcome.report, facts, rolledBack: true };
      report.leftovers = linesOf(report, calls.made, 20);
      const line = report.error?.line ?? null;
      return { report: { ...report, error: error && { ...error, line } } };
    } catch (error) {
      const rebuilt = rpc !== (await this.ready);
      const cause = toSentError(error);
      const report = failedReport(cause.name, rebuilt ? fact("rebuilt", { cause }) : cause);
      const ms = Math.round(performance.now() - started);
      const leftovers = linesOf(report, calls.made, 20);
      return { report: { ...report, rolledBack: rebuilt, leftovers, ms } };
    } finally {
      calls.end();
      this.calls = undefined;
    }
  }

  stop(): void {
    this.stoppedAt = performance.now();
    this.rpc?.tell("stop");
  }

  async persist(): Promise<Fact[]> {
    return toFacts(await this.ask("persist"));
  }

  async restore(restoration: Restoration): Promise<void> {
    await this.ask("restore", restoration);
  }

  async move(move: Move): Promise<Moved> {
    return toMoved(await this.ask("move", move));
  }

  async irreversible(code: string): Promise<string[]> {
    return toNames(await this.ask("irreversible", code));
  }

  offer(functions: ServerFunction[]): void {
    this.functions = functions;
    // A stage that has yet to start is told then.
    this.rpc?.tell("offer", functions);
  }

  async snapshot(): Promise<State> {
    return toState(await this.ask("snapshot"));
  }

  async overview(): Promise<Overview> {
    return toOverview(await this.ask("overview"));
  }

  call(action: string, args: unknown[]): Promise<unknown> {
    return this.ask("call", action, args);
  }

  close(): void {
    this.closed = true;
    this.discard(new Error("The session was closed."));
  }

  private async ask(method: string, ...args: unknown[]): Promise<unknown> {
    const rpc = await this.ready;
    return this.watched(rpc, rpc.call(method, ...args));
  }

  /** Waits for `answer`, and gives the stage up if it stops responding meanwhile. */
  private async watched<T>(rpc: Rpc, answer: Promise<T>, seconds?: number): Promise<T> {
    let lookedAt = performance.now();
    let deadline = lookedAt + (seconds ?? Number.POSITIVE_INFINITY) * 1000;
    let executing = seconds !== undefined;
    let pingedAt: number | undefined;
    const look = (): void => {
      cancel = after(PING_MS, look);
      const now = performance.now();
      if (this.calls?.asking) deadline += now - lookedAt;
      lookedAt = now;
      if (pingedAt === undefined) {
        pingedAt = now;
        rpc.call("ping").then(
          (busy) => {
            pingedAt = undefined;
            executing &&= busy === true;
          },
          () => {},
        );
      }
      // Counted from the ping, so that a sleeping laptop is not taken for a hang.
      const silence = now - Math.max(pingedAt, rpc.heardAt);
      const stuck = executing && silence > GRACE_MS;
      if (stuck && now > this.stoppedAt) this.rebuild(rpc, stoppedError());
      else if ((stuck && now > deadline + GRACE_MS) || now > deadline + 3 * SILENCE_MS) {
        this.rebuild(rpc, timeoutError(seconds ?? 0));
      } else if (!executing && silence > SILENCE_MS) {
        this.rebuild(rpc, namedError("TimeoutError", fact("not-responding")));
      }
    };
    let cancel = after(PING_MS, look);
    try {
      return withoutTemplates(await answer);
    } finally {
      cancel();
    }
  }

  private rebuild(broken: Rpc, cause: Error): void {
    if (broken !== this.rpc || this.closed) return;
    this.discard(cause);
    this.onRebuild();
    this.ready = sleep(COOL_DOWN_MS).then(async () => {
      const rpc = await this.build();
      const state = this.latest();
      if (state) await rpc.call("restore", { state });
      this.options.onEvent?.("rebuilt", undefined);
      return rpc;
    });
  }

  private discard(cause: Error): void {
    this.rpc?.close(cause);
    this.rpc = undefined;
    this.loader.remove();
  }

  private async build(): Promise<Rpc> {
    const advice =
      `The frame ${this.options.src} did not start. Check that it loads and calls stage(), from a ` +
      "script that is not inline and is served with Access-Control-Allow-Origin: *.";
    const calls = (): RunCalls => {
      if (!this.calls) throw new Error("That can be called only during a run.");
      return this.calls;
    };
    for (const patience of LOAD_MS) {
      if (this.closed) throw new Error("The session was closed.");
      const port = await this.loader.load(patience);
      if (port) {
        const rpc = new Rpc(port, {
          fetch: (url: unknown, range: unknown) => this.hosts.fetch(String(url), range),
          permit: (name: unknown, args: unknown) => {
            const isReadOnly = this.functions.some((it) => it.name === name && it.readOnly);
            return calls().permit(String(name), Array.isArray(args) ? args : [], isReadOnly);
          },
          server: (ticket: unknown) => calls().make(ticket),
          request: (name: unknown, detail: unknown) =>
            calls().waitFor(async (signal) =>
              this.options.onRequest?.(String(name), withoutTemplates(detail), signal),
            ),
          event: (name: unknown, detail: unknown) =>
            this.options.onEvent?.(String(name), withoutTemplates(detail)),
        });
        this.rpc = rpc;
        await rpc.call("start");
        rpc.tell("offer", this.functions);
        return rpc;
      }
      console.warn(`Tabwire: ${advice}`);
      this.loader.remove();
      await sleep(COOL_DOWN_MS * 2);
    }
    throw new Error(advice);
  }
}
