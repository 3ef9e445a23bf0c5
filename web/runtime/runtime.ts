/** Runs code against the exposed objects. It knows no map, socket or UI. */

import type { ServerFunction } from "../protocol.generated.ts";
import { execute } from "./execute.ts";
import { Clock, Guard } from "./guard.ts";
import { hintFor } from "./hints.ts";
import { type Instrumented, instrument, SCRIPT } from "./instrument.ts";
import { type Move, type Moved, Moves } from "./moves.ts";
import { Reach, ScratchWords } from "./reach.ts";
import type { Report } from "./report.ts";
import { Scope, type State } from "./scope.ts";
import { serialize } from "./serialize.ts";
import { type CallServer, SERVER, serverFunctions } from "./server-functions.ts";
import { Stop } from "./stop.ts";
import { Transaction, type Transition } from "./transaction.ts";

/** How many runs back undo still removes markers, timers and handlers. */
const REMEMBERED_RUNS = 200;

/** One of the app's own functions, called by its UI. Run code does not see these. */
export type Action = (...args: never[]) => unknown;

export type Work = { code: string; seconds: number } | { action: string; args: unknown[] };
/** A job on `trial` may yet be discarded, so its outcome says what would stay of it. */
export type Job = Work & { id: string; trial?: boolean };

export interface Outcome {
  report: Report;
  step?: Transition;
  /** What an action returned, whole. */
  result?: unknown;
  lasting?: string[];
  /** The adapters could not put the app back, as when code has broken a built-in that they use. */
  spoiled?: boolean;
}

export interface Restoration {
  state: State;
  /** The jobs that this undoes. */
  undone?: string[];
}

/** What the model is told about the app: `docs` stay the same, `context` is the present state. */
export interface Overview {
  docs: string;
  context: string;
}

/** All that a client needs of a runtime, whether or not a frame lies between them. */
export interface RuntimeLink {
  /** The caller sends one job or restoration at a time. */
  run(job: Job): Promise<Outcome>;
  stop(): void;
  /** Brings back whole snapshots, whatever has happened since. */
  restore(restoration: Restoration): Promise<void>;
  move(move: Move): Promise<Moved>;
  /** The names of the objects that stand in the way of running `code` first and asking afterwards. */
  irreversible(code: string): Promise<string[]>;
  /** Puts the server's functions in scope, in the place of any earlier ones. */
  offer(functions: ServerFunction[]): void;
  snapshot(): Promise<State>;
  overview(): Promise<Overview>;
  /** Calls an action outside any transaction, to read something. */
  call(action: string, args: unknown[]): Promise<unknown>;
}

export interface RuntimeOptions {
  actions?: Record<string, Action> | undefined;
  callServer?: CallServer;
  /** Whether it is in a frame, which its snapshots have to leave and which can be rebuilt. */
  framed?: boolean;
}

export class Runtime implements RuntimeLink {
  readonly scope: Scope;
  /** Whether a job's code has yet to end. After it, only the app's own work is left. */
  executing = false;
  private readonly clock = new Clock();
  private readonly scratch: Record<string, unknown> = {};
  private readonly withdrawals = new Map<string, () => string[]>();
  private readonly scratchWords = new ScratchWords();
  private readonly moves: Moves;
  private withdrawServer: (() => void) | undefined;
  private running: Stop | undefined;
  private count = 0;

  constructor(private readonly options: RuntimeOptions = {}) {
    this.scope = new Scope(options.framed);
    this.moves = new Moves(this.scope);
    // The default of 10 frames loses the code's line when an error arises deep in a library.
    Object.assign(Error, { stackTraceLimit: 60 });
  }

  async run(job: Job): Promise<Outcome> {
    const started = performance.now();
    const stop = new Stop();
    this.running = stop;
    const script = `${SCRIPT}${++this.count}.js`;
    const reach = "code" in job ? this.scratchWords.reachOf(job.code) : undefined;
    const transaction = new Transaction(this.scope, script, stop, reach);
    const { scope, report, fail, attribution } = transaction;
    const guard = new Guard(this.clock, attribution);
    this.clock.attribution = attribution;

    let result: unknown;
    let step: Transition | undefined;
    if ("action" in job) {
      step = await transaction.perform(async () => {
        await attribution.resume();
        result = await this.call(job.action, job.args);
      });
    } else {
      let code: Instrumented;
      try {
        code = instrument(job.code);
      } catch (error) {
        fail(error);
        return { report };
      }
      const { clock, scratch } = this;
      const { seconds } = job;
      const run = { code, script, seconds, scope, clock, guard, stop, scratch, report, fail };
      let value: unknown;
      this.executing = true;
      step = await transaction.perform(async () => {
        try {
          await scope.prepare(job.code);
          await attribution.resume();
          value = await execute(run);
          ({ value: report.value, cut: report.truncated } = serialize(value));
        } catch (error) {
          fail(error);
        }
        if (!report.ok) guard.revoke();
        this.executing = false;
      });
      this.executing = false;
      if (report.ok) {
        scratch.last = value;
        this.scratchWords.noteResult(job.code, value);
      } else {
        guard.revoke();
        Object.assign(report, { value: null, truncated: false });
        const { error } = report;
        if (error) error.message += hintFor(error.message, job.code, scope.objects());
      }
    }

    this.clock.attribution = undefined;
    const lasting = job.trial && report.ok ? transaction.lasting() : undefined;
    if (step || lasting) {
      this.moves.remember(job.id, transaction.appSteps);
      this.remember(job.id, () => {
        guard.revoke();
        return [...transaction.removeEffects(), ...transaction.unknowns()];
      });
    }
    report.ms = Math.round(performance.now() - started);
    return { report, step, result, lasting, spoiled: transaction.spoiled };
  }

  stop(): void {
    this.running?.request();
  }

  async restore({ state, undone = [] }: Restoration): Promise<void> {
    this.withdraw(undone);
    await this.scope.restore(state);
    await this.scope.settle();
  }

  move(move: Move): Promise<Moved> {
    // What becomes a step can be undone in turn, so the timers and handlers of its runs stay.
    const undone = move.crossings.filter(({ way }) => way === "undo" && !move.becomes);
    return this.moves.make(move, () => this.withdraw(undone.map(({ id }) => id)));
  }

  async irreversible(code: string): Promise<string[]> {
    const reach = new Reach(code);
    const names = this.scope.exposed
      .filter((exposed) => {
        const { adapter, isRestorable, canRollBack } = exposed;
        const canUndo = isRestorable || (canRollBack && adapter.undo);
        return !adapter.stateless && (!canUndo || reach.unseenIn(exposed).length > 0);
      })
      .map(({ name }) => name);
    return this.withdrawServer ? [...names, SERVER] : names;
  }

  offer(functions: ServerFunction[]): void {
    const { callServer } = this.options;
    this.withdrawServer?.();
    this.withdrawServer = undefined;
    if (!callServer || functions.length === 0) return;
    if (SERVER in this.scope.objects())
      console.warn(`Tabwire: the app's "${SERVER}" hides the server's functions. Rename it.`);
    else this.withdrawServer = this.scope.expose(SERVER, serverFunctions(functions, callServer));
  }

  snapshot(): Promise<State> {
    return this.scope.snapshot();
  }

  async overview(): Promise<Overview> {
    return { docs: this.scope.docs(), context: await this.scope.context() };
  }

  async call(action: string, args: unknown[]): Promise<unknown> {
    const { actions = {} } = this.options;
    const found = Object.hasOwn(actions, action) ? actions[action] : undefined;
    if (!found) throw new Error(`The app has no action named ${JSON.stringify(action)}.`);
    return found(...(args as never[]));
  }

  /** Gives what stays of those runs all the same. */
  private withdraw(ids: string[]): string[] {
    const withdrawals = ids.map((id) => this.withdrawals.get(id));
    for (const id of ids) this.withdrawals.delete(id);
    return withdrawals.flatMap((withdraw) => withdraw?.() ?? []);
  }

  private remember(id: string, withdraw: () => string[]): void {
    this.withdrawals.set(id, withdraw);
    const [oldest] = this.withdrawals.keys();
    if (oldest && this.withdrawals.size > REMEMBERED_RUNS) this.withdrawals.delete(oldest);
  }
}
