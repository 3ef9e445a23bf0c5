/** Runs code against the exposed objects. It knows no map, socket or UI. */

import type { ServerFunction } from "../protocol.generated.ts";
import { serialize } from "./describe/serialize.ts";
import { Reach, ScratchWords } from "./effects/mentioned-objects.ts";
import { SideEffects } from "./effects/side-effects.ts";
import { execute } from "./execution/execute.ts";
import { Clock, Guard } from "./execution/guard.ts";
import { hintFor } from "./execution/hints.ts";
import { type Instrumented, instrument, SCRIPT } from "./execution/instrument.ts";
import { loadParser } from "./execution/parser.ts";
import { Stop } from "./execution/stop.ts";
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
export interface RuntimeLink {
  /** The caller sends one job or restoration at a time. */
  run(job: Job): Promise<Outcome>;
  stop(): void;
  /** Saves what the last job changed, once its trial is over. Gives the failures. */
  persist(): Promise<Message[]>;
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
  prepareCall?: PrepareCall;
  /** Whether it is in a frame, which its snapshots have to leave and which can be rebuilt. */
  framed?: boolean;
  /** With false, the adapters are taken at their word: nothing is waited for or looked at again. */
  checksRuns?: boolean | undefined;
}

/** What the code itself has put there is not replaced by its result. */
const STORES_LAST = /\bscratch\.last\s*=[^=]/;

/** Across runtimes, since a script's name in a stack trace says whose code it is. */
let count = 0;

export class Runtime implements RuntimeLink {
  readonly scope: Scope;
  /** Whether a job's code has yet to end. After it, only the app's own work is left. */
  executing = false;
  private readonly clock = new Clock();
  private readonly scratch: Record<string, unknown> = {};
  private readonly sideEffects = new SideEffects();
  private readonly scratchWords = new ScratchWords();
  private readonly moves: Moves;
  private withdrawServer: (() => void) | undefined;
  private serverWrites = false;
  private running: Stop | undefined;
  private unsaved: Exposed[] = [];

  constructor(private readonly options: RuntimeOptions = {}) {
    this.scope = new Scope(options.framed, options.checksRuns);
    if (this.scope.isChecked) followInput();
    this.moves = new Moves(this.scope);
    // The default of 10 frames loses the code's line when an error arises deep in a library.
    Object.assign(Error, { stackTraceLimit: 60 });
  }

  async run(job: Job): Promise<Outcome> {
    const stop = new Stop();
    this.running = stop;
    if ("code" in job) await loadParser();
    const started = performance.now();
    const script = `${SCRIPT}${++count}.js`;
    const reach = "code" in job ? this.scratchWords.reachOf(job.code) : undefined;
    const transaction = new Transaction(this.scope, script, stop, reach);
    const { scope, report, fail } = transaction;
    const { attribution } = transaction.witness;
    const guard = new Guard(this.clock, attribution);
    this.clock.attribution = attribution;
    this.sideEffects.begin(job.id, { script, guard, effects: transaction.effects });

    let result: unknown;
    let step: Transition | undefined;
    if ("action" in job) {
      step = await transaction.perform(async () => {
        result = await attribution.during(() => this.call(job.action, job.args));
      });
    } else {
      let code: Instrumented;
      try {
        code = instrument(job.code);
      } catch (error) {
        fail(error);
        this.sideEffects.forget(job.id);
        return { report };
      }
      const { clock, scratch } = this;
      const [{ seconds }, { last }] = [job, scratch];
      const settle = () => transaction.witness.settle();
      const hooks = { scope, scratch, report, fail, settle };
      const run = { ...hooks, code, script, seconds, clock, guard, stop };
      let value: unknown;
      this.executing = true;
      step = await transaction.perform(async () => {
        try {
          await scope.prepare(job.code);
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
        if (scratch.last === last && !STORES_LAST.test(job.code)) scratch.last = value;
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
      this.moves.remember(job.id, transaction.memory());
      this.sideEffects.keep(job.id);
    } else this.sideEffects.forget(job.id);
    this.unsaved = report.ok ? [...transaction.changed.keys()] : [];
    if (!job.trial) report.problems.push(...linesOf(report, await this.persist(), 4));
    report.ms = Math.round(performance.now() - started);
    return { report, step, result, lasting, spoiled: transaction.spoiled };
  }

  persist(): Promise<Message[]> {
    return persist(this.unsaved.splice(0));
  }

  stop(): void {
    this.running?.request();
  }

  async restore({ state, inForce }: Restoration): Promise<void> {
    if (inForce) {
      this.sideEffects.turnOff();
      for (const key of Object.keys(this.scratch)) delete this.scratch[key];
    }
    await this.scope.restore(state);
    this.sideEffects.turnOn(inForce ?? []);
    await this.scope.settle();
  }

  async move(move: Move): Promise<Moved> {
    const { off = [], on = [] } = move;
    const moved = await this.moves
      .make(move, () => this.sideEffects.turnOff(off))
      .catch((error) => {
        this.sideEffects.turnOn(off);
        throw error;
      });
    if (moved.step) this.sideEffects.turnOn(on);
    return moved;
  }

  async irreversible(code: string): Promise<string[]> {
    await loadParser();
    const reach = new Reach(code);
    const names = this.scope.exposed
      .filter((exposed) => {
        const { adapter, isRestorable, canRollBack } = exposed;
        const canUndo = isRestorable || (canRollBack && adapter.undo);
        return !adapter.stateless && (!canUndo || reach.unseenIn(exposed).length > 0);
      })
      .map(({ name }) => name);
    return this.serverWrites ? [...names, SERVER] : names;
  }

  offer(functions: ServerFunction[]): void {
    const { prepareCall } = this.options;
    this.withdrawServer?.();
    this.withdrawServer = undefined;
    this.serverWrites = functions.some(({ readOnly }) => !readOnly);
    if (!prepareCall || functions.length === 0) return;
    const prepare: PrepareCall = (name, args) =>
      this.clock.budget().pauseFor(prepareCall(name, args));
    if (SERVER in this.scope.objects())
      console.warn(`Tabwire: the app's "${SERVER}" hides the server's functions. Rename it.`);
    else this.withdrawServer = this.scope.expose(SERVER, serverFunctions(functions, prepare));
  }

  snapshot(): Promise<State> {
    return this.scope.snapshot();
  }

  async overview(): Promise<Overview> {
    await loadParser();
    return { docs: this.scope.docs(), context: await this.scope.context() };
  }

  async call(action: string, args: unknown[]): Promise<unknown> {
    const { actions = {} } = this.options;
    const found = Object.hasOwn(actions, action) ? actions[action] : undefined;
    if (!found) throw new Error(`The app has no action named ${JSON.stringify(action)}.`);
    return found(...(args as never[]));
  }
}
