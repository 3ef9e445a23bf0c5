/** Runs code against the exposed objects. It knows no map, socket or UI. */

import type { ServerFunction } from "../protocol.generated.ts";
import { stoppedError } from "./errors.ts";
import { execute } from "./execution/execute.ts";
import { Clock } from "./execution/guard.ts";
import { hintFor } from "./execution/hints.ts";
import { type Instrumented, instrument, unparsedReport } from "./execution/instrument.ts";
import { loadParser } from "./execution/parser.ts";
import { Scratch } from "./execution/scratch.ts";
import type { Exposed } from "./exposed.ts";
import type { Message } from "./facts.ts";
import { linesOf, type Report } from "./report.ts";
import { persist, Scope, type State } from "./scope.ts";
import { type PrepareCall, SERVER, serverFunctions } from "./server-functions.ts";
import { Transaction, type Transition } from "./transaction.ts";
import { followInput } from "./undo/attribution.ts";
import { type Move, type Moved, Moves } from "./undo/undo-redo.ts";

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
  lasting?: Message[];
  /** The adapters could not put the app back, as when code has broken a built-in that they use. */
  spoiled?: boolean;
}

export interface Restoration {
  state: State;
  /** Given with other work altogether: the steps in force in it. What all others left goes. */
  inForce?: string[];
}

/** What the model is told about the app: `docs` stay the same, `context` is the present state. */
export interface Overview {
  docs: string;
  context: string;
}

/** All that a client needs of a runtime, whether or not a frame lies between them. */
export type RuntimeLink = Omit<Runtime, "scope" | "executing" | "pauseFor">;

export interface RuntimeOptions {
  actions?: Record<string, Action> | undefined;
  prepareCall?: PrepareCall;
  /** Whether it is in a frame, which its snapshots have to leave and which can be rebuilt. */
  framed?: boolean;
  /** With false, the adapters are taken at their word: nothing is waited for or looked at again. */
  checksRuns?: boolean | undefined;
}

/** The caller sends one job, move or restoration at a time. */
export class Runtime {
  readonly scope: Scope;
  /** Whether a job's code has yet to end. After it, only the app's own work is left. */
  executing = false;
  private readonly clock = new Clock();
  private readonly scratch = new Scratch();
  private readonly moves: Moves;
  private withdrawServer: (() => void) | undefined;
  private serverWrites = false;
  private running: AbortController | undefined;
  private unsaved: Exposed[] = [];

  constructor(private readonly options: RuntimeOptions = {}) {
    this.scope = new Scope(options.framed, options.checksRuns);
    if (this.scope.isChecked) followInput();
    this.moves = new Moves(this.scope);
    // The default of 10 frames loses the code's line when an error arises deep in a library.
    Object.assign(Error, { stackTraceLimit: 60 });
  }

  async run(job: Job): Promise<Outcome> {
    this.running = new AbortController();
    const { signal } = this.running;
    if ("action" in job) {
      const run = new Transaction(this.scope, signal);
      const act = () => this.call(job.action, job.args);
      return this.perform(job, run, () => run.witness.attribution.during(act));
    }

    await loadParser();
    let code: Instrumented;
    try {
      code = instrument(job.code);
    } catch (error) {
      return { report: unparsedReport(error) };
    }
    const { clock, scratch } = this;
    const { last } = scratch.values;
    const run = new Transaction(this.scope, signal, scratch.reachOf(job.code));
    this.executing = true;
    const { result, ...outcome } = await this.perform(job, run, async () => {
      await run.scope.prepare(job.code);
      return execute(run, code, { seconds: job.seconds, clock, scratch: scratch.values });
    });
    const { error } = run.report;
    if (error) error.message += hintFor(error.message, job.code, run.scope.objects());
    else scratch.keepResult(job.code, result, last);
    return outcome;
  }

  /** Saves what the last job changed, once its trial is over. Gives the failures. */
  persist(): Promise<Message[]> {
    return persist(this.unsaved.splice(0));
  }

  stop(): void {
    this.running?.abort(stoppedError());
  }

  /** Brings back whole snapshots, whatever has happened since. */
  async restore({ state, inForce }: Restoration): Promise<void> {
    const { values } = this.scratch;
    if (inForce) {
      this.moves.turnOff();
      for (const key of Object.keys(values)) delete values[key];
    }
    await this.scope.restore(state);
    this.moves.turnOn(inForce ?? []);
    await this.scope.settle();
  }

  move(move: Move): Promise<Moved> {
    return this.moves.make(move);
  }

  /** The names of the objects that stand in the way of running `code` first and asking afterwards. */
  async irreversible(code: string): Promise<string[]> {
    await loadParser();
    const names = this.scope.exposed
      .filter((exposed) => {
        const { adapter, isRestorable, canRollBack } = exposed;
        const canUndo = isRestorable || (canRollBack && adapter.undo);
        return !adapter.stateless && (!canUndo || exposed.unseenIn(code).length > 0);
      })
      .map(({ name }) => name);
    return this.serverWrites ? [...names, SERVER] : names;
  }

  /** Puts the server's functions in scope, in the place of any earlier ones. */
  offer(functions: ServerFunction[]): void {
    const { prepareCall } = this.options;
    this.withdrawServer?.();
    this.withdrawServer = undefined;
    this.serverWrites = functions.some(({ readOnly }) => !readOnly);
    if (!prepareCall || functions.length === 0) return;
    const prepare: PrepareCall = (name, args) => this.pauseFor(prepareCall(name, args));
    if (SERVER in this.scope.objects())
      console.warn(`Tabwire: the app's "${SERVER}" hides the server's functions. Rename it.`);
    else this.withdrawServer = this.scope.expose(SERVER, serverFunctions(functions, prepare));
  }

  /** Stops the run's clock until `answer` has come. */
  pauseFor<T>(answer: Promise<T>): Promise<T> {
    return this.clock.budget().pauseFor(answer);
  }

  snapshot(): Promise<State> {
    return this.scope.snapshot();
  }

  async overview(): Promise<Overview> {
    await loadParser();
    return { docs: this.scope.docs(), context: await this.scope.context() };
  }

  /** Calls an action outside any transaction, to read something. */
  async call(action: string, args: unknown[]): Promise<unknown> {
    const { actions = {} } = this.options;
    const found = Object.hasOwn(actions, action) ? actions[action] : undefined;
    if (!found) throw new Error(`The app has no action named ${JSON.stringify(action)}.`);
    return found(...(args as never[]));
  }

  private async perform(job: Job, run: Transaction, work: () => unknown): Promise<Outcome> {
    const [{ report }, started] = [run, performance.now()];
    let result: unknown;
    this.clock.attribution = run.witness.attribution;
    const step = await run.perform(async () => {
      result = await work();
      this.executing = false;
    });
    [this.executing, this.clock.attribution] = [false, undefined];
    const lasting = job.trial && report.ok ? run.lasting() : undefined;
    if (step || lasting) this.moves.remember(job.id, run.memory());
    else run.effects.forget();
    this.unsaved = report.ok ? [...run.changed.keys()] : [];
    if (!job.trial) report.problems.push(...linesOf(report, await this.persist(), 4));
    report.ms = Math.round(performance.now() - started);
    return { report, step, result, lasting, spoiled: run.spoiled };
  }
}
