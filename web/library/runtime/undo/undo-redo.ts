/** Undo and redo: makes steps' changes, or their opposites, in the app as it is now. */

import { fact } from "../codes.ts";
import { differ, equal } from "../compare.ts";
import type { Effects } from "../effects/side-effects.ts";
import type { Exposed } from "../exposed.ts";
import type { Fact, Message } from "../facts.ts";
import type { Scope, State } from "../scope.ts";
import { alike } from "../witness/page.ts";
import { isStored, type Trace, Witness } from "../witness/witness.ts";
import { replayed } from "./exclusive.ts";

/** As many steps as the history holds. */
const REMEMBERED_STEPS = 500;

/** One step, crossed in one direction. */
export interface Crossing {
  id: string;
  way: "undo" | "redo";
  from: State;
  to: State;
  ownHistories?: string[];
}

export interface Move {
  /** In the order in which they are crossed. */
  crossings: Crossing[];
  /** Where the exclusive objects go, whole, and the other end of their way. */
  state: State;
  leaving?: State;
  /** In place of `state`, where the history holds none that fits: their way from where they are. */
  replays?: Crossing[];
  /** The steps whose effects go, and those whose effects come back. */
  off?: string[];
  on?: string[];
  /** The conflicts whose edits the person gives up. With "keep", all edits stay unasked. */
  overwrite?: string[] | "keep";
  /** The id of the step that the move becomes, if it is not a move within the history. */
  becomes?: string;
}

/** Without a `step`, nothing was touched, and the person has to decide on the `conflicts`. */
export interface Moved {
  step?: { before: State; after: State };
  conflicts: string[];
  /** What the move could not take back, or left alone for the sake of later edits. */
  leftovers: Message[];
}

/** A step in one of the app's own histories, and the call that makes its change. */
export interface AppStep {
  exposed: Exposed;
  /** What the adapter's `begin` gave. */
  given: unknown;
  way: Crossing["way"];
}

/** What the runtime keeps of a step, which its snapshots do not hold. */
export interface Memory {
  appSteps: AppStep[];
  effects?: Effects;
  traces?: Trace[];
  sent?: Map<string, Fact>;
  /** What it may have changed unseen. */
  unknowns?: Message[];
}

/** The person may have gone on since `before`, while another object's adapter took its time. */
async function restore(exposed: Exposed, before: State, wanted: unknown, leaving?: State) {
  const { name } = exposed;
  const now = exposed.isExclusive ? before[name] : await exposed.snapshot();
  const hasGoneOn = await differ(before[name], now);
  const value = hasGoneOn ? exposed.merge([before[name], wanted, now]).value : wanted;
  await exposed.restore(value, leaving?.[name]);
  return value;
}

export class Moves {
  private readonly memories = new Map<string, Memory>();

  constructor(private readonly scope: Scope) {}

  remember(id: string, memory: Memory): void {
    this.memories.set(id, memory);
    for (const [old, { effects }] of [...this.memories].slice(0, -REMEMBERED_STEPS)) {
      // Loading other work has to switch off even the oldest timer.
      if (effects?.reversible().length) continue;
      effects?.forget();
      this.memories.delete(old);
    }
  }

  /** Switches off the effects of these steps, or of all. Gives what stays of them all the same. */
  turnOff(ids = [...this.memories.keys()]): Message[] {
    return ids.toReversed().flatMap((id) => this.memories.get(id)?.effects?.remove("off") ?? []);
  }

  turnOn(ids: string[]): void {
    for (const id of ids) this.memories.get(id)?.effects?.restore();
  }

  async make(move: Move): Promise<Moved> {
    const calls = move.crossings.flatMap((crossing) => this.callsFor(crossing));
    const before = await this.scope.snapshot();
    const { wanted, conflicts } = await this.plan(move, before);
    const { overwrite = [], off = [], on = [] } = move;
    const yielded = new Set(overwrite === "keep" ? conflicts : overwrite);
    if (conflicts.some((line) => !yielded.has(line))) return { conflicts, leftovers: [] };

    const moved = this.scope.exposed.filter(
      (exposed) => wanted.has(exposed) || calls.some((it) => it.exposed === exposed),
    );
    const scope = this.scope.frozen((exposed, error) => {
      if (moved.includes(exposed)) throw error;
    });
    const witness = new Witness(scope, moved);
    witness.look();
    const check = this.checkOf(move, witness);
    const leftovers = this.turnOff(off);
    if (overwrite === "keep")
      leftovers.push(...conflicts.map((change) => fact("conflict-kept", { change })));
    const after = { ...before };
    const stop = witness.watch();
    const travel = async (): Promise<void> => {
      const failures: unknown[] = [];
      for (const [exposed, value] of wanted) {
        const restoring = restore(exposed, before, value, move.leaving);
        after[exposed.name] = await restoring.catch((error) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
      for (const { exposed, given, way } of calls) {
        const said = await exposed.call(way, given);
        if (Array.isArray(said)) leftovers.push(...said);
      }
      if (move.becomes) this.remember(move.becomes, { appSteps: calls });
      await witness.settle();
      // A state that has never been may have had something to catch up with.
      for (const exposed of scope.isChecked || move.replays ? wanted.keys() : []) {
        const [{ name }, now] = [exposed, await exposed.snapshot()];
        if (scope.isChecked && (await differ(after[name], now)))
          leftovers.push(...exposed.differences(after[name], now, witness.attribution.hasDoubt));
        after[name] = now;
      }
      const changed = moved.filter(
        (it) => it.hasOwnHistory || !equal(before[it.name], after[it.name]),
      );
      leftovers.push(...(await witness.persist(changed)));
    };
    try {
      await witness.restoring(travel).finally(stop);
    } catch (error) {
      this.turnOn(off);
      throw error;
    }
    leftovers.push(...check(leftovers.length > 0));
    this.turnOn(on);
    return { step: { before, after }, conflicts: [], leftovers };
  }

  /** The snapshot that each object is to be given. */
  private async plan(move: Move, before: State) {
    const wanted = new Map<Exposed, unknown>();
    const conflicts: string[] = [];
    for (const exposed of this.scope.exposed.filter(({ isRestorable }) => isRestorable)) {
      const { name, isExclusive } = exposed;
      const ways = (isExclusive ? (move.replays ?? []) : move.crossings).filter(
        ({ from, to }) => name in from && name in to,
      );
      let value = before[name];
      for (const [from, to] of ways.map((way) => [way.from[name], way.to[name]])) {
        if (isExclusive) value = replayed(from, to, value);
        else if (await differ(from, to)) {
          await differ(from, value);
          const merged = exposed.merge([from, to, value], Array.isArray(move.overwrite));
          value = merged.value;
          conflicts.push(...merged.conflicts);
        }
      }
      if (isExclusive ? move.replays : !equal(value, before[name])) wanted.set(exposed, value);
      else if (isExclusive && name in move.state) wanted.set(exposed, move.state[name]);
    }
    return { wanted, conflicts };
  }

  /**
   * Gives the function that names, after the move, what is left outside the snapshots. What the
   * screen should show is known only if it is as the steps left it.
   */
  private checkOf({ crossings, off = [] }: Move, witness: Witness) {
    const known = new Map<unknown, boolean>();
    for (const { id, way } of crossings) {
      for (const { part, before, after } of this.memories.get(id)?.traces ?? []) {
        const was = witness.expect(part, way === "undo" ? before : after);
        const isAsLeft = isStored(part) || alike(was, way === "undo" ? after : before);
        known.set(part.key, isAsLeft && known.get(part.key) !== false);
      }
    }
    const undone = off.flatMap((id) => this.memories.get(id) ?? []);
    for (const { sent = [] } of undone) for (const entry of sent) witness.sent.set(...entry);
    return (isExplained: boolean): Message[] => {
      const isJudged = !isExplained && !witness.attribution.hasDoubt;
      const seen = witness.evidence((part) => known.get(part.key) && (isJudged || isStored(part)));
      return [...seen, ...undone.flatMap(({ unknowns = [] }) => unknowns)];
    };
  }

  private callsFor({ id, way, ownHistories = [] }: Crossing): AppStep[] {
    const steps = this.memories.get(id)?.appSteps ?? [];
    const calls = way === "undo" ? steps.map(opposite).reverse() : steps;
    const possible = calls.filter((it) => it.exposed.adapter[it.way]).map((it) => it.exposed.name);
    const lost = ownHistories.find((name) => !possible.includes(name));
    if (!lost) return calls;
    throw new Error(`Only "${lost}" itself can ${way} that step now. Use the app's own ${way}.`);
  }
}

const opposite = (it: AppStep): AppStep => ({ ...it, way: it.way === "undo" ? "redo" : "undo" });
