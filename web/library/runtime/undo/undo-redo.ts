/** Undo and redo: makes steps' changes, or their opposites, in the app as it is now. */

import { omit, pick } from "es-toolkit";
import { differ, equal } from "../compare.ts";
import type { Exposed } from "../exposed.ts";
import { bounded } from "../report.ts";
import type { Scope, State } from "../scope.ts";
import { replayed } from "./exclusive.ts";
import { merge } from "./merge.ts";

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
  leftovers: string[];
}

/** A step in one of the app's own histories. */
export interface AppStep {
  name: string;
  undo?: (() => unknown) | undefined;
  redo?: (() => unknown) | undefined;
}

async function cross(exposed: Exposed, move: Move, present: unknown) {
  const { name, viewKeys } = exposed;
  const work = (snapshot: unknown) =>
    viewKeys.length > 0 ? omit(snapshot as State, viewKeys) : snapshot;
  const conflicts: string[] = [];
  let [value, view] = [work(present), viewKeys.length > 0 ? pick(present as State, viewKeys) : {}];
  for (const { from, to } of move.crossings) {
    if (!(name in from && name in to) || !(await differ(from[name], to[name]))) continue;
    await differ(from[name], value);
    const three: [unknown, unknown, unknown] = [work(from[name]), work(to[name]), value];
    const merged = merge(name, three, Array.isArray(move.overwrite));
    value = merged.value;
    conflicts.push(...merged.conflicts);
    const moved = viewKeys.filter((key) => !equal(Object(from[name])[key], Object(to[name])[key]));
    if (moved.length > 0) view = { ...view, ...pick(to[name] as State, moved) };
  }
  return { value: viewKeys.length > 0 ? { ...(value as State), ...view } : value, conflicts };
}

/** The person may have gone on since `before`, while another object's adapter took its time. */
async function restore(exposed: Exposed, before: State, wanted: unknown, leaving?: State) {
  const { name, adapter } = exposed;
  const now = adapter.exclusive === true ? undefined : [await exposed.snapshot()];
  const hasGoneOn = now && (await differ(before[name], now[0]));
  const value = hasGoneOn ? merge(name, [before[name], wanted, now[0]]).value : wanted;
  await exposed.call("restore", (it) => it.restore?.(value, leaving?.[name]));
  return value;
}

export class Moves {
  private readonly appSteps = new Map<string, AppStep[]>();

  constructor(private readonly scope: Scope) {}

  remember(id: string, steps: AppStep[]): void {
    if (steps.length > 0) this.appSteps.set(id, steps);
    const [oldest] = this.appSteps.keys();
    if (oldest && this.appSteps.size > REMEMBERED_STEPS) this.appSteps.delete(oldest);
  }

  /** `decided` is called once it is sure that the move goes ahead, and gives leftovers. */
  async make(move: Move, decided: () => string[]): Promise<Moved> {
    const calls = move.crossings.flatMap((crossing) => this.callsFor(crossing));
    const before = await this.scope.snapshot();
    const wanted = new Map<Exposed, unknown>();
    const conflicts: string[] = [];
    for (const exposed of this.scope.exposed.filter(({ isRestorable }) => isRestorable)) {
      const { name, adapter } = exposed;
      const isCrossed = ({ from, to }: Crossing): boolean => !equal(from[name], to[name]);
      if (adapter.exclusive === true && move.replays) {
        const ways = move.replays.filter(({ from, to }) => name in from && name in to);
        wanted.set(
          exposed,
          ways.reduce((is, { from, to }) => replayed(from[name], to[name], is), before[name]),
        );
      } else if (adapter.exclusive === true) {
        if (name in move.state) wanted.set(exposed, move.state[name]);
      } else if (move.crossings.some(isCrossed)) {
        const crossed = await cross(exposed, move, before[name]);
        conflicts.push(...crossed.conflicts);
        if (!equal(crossed.value, before[name])) wanted.set(exposed, crossed.value);
      }
    }
    const { overwrite = [] } = move;
    const given = new Set(overwrite === "keep" ? conflicts : overwrite);
    if (conflicts.some((line) => !given.has(line))) return { conflicts, leftovers: [] };

    const kept = overwrite === "keep" ? conflicts : [];
    const left = [...decided(), ...kept.map((line) => `a later edit was kept, so not ${line}`)];
    const after = { ...before };
    const failures: unknown[] = [];
    for (const [exposed, value] of wanted) {
      try {
        after[exposed.name] = await restore(exposed, before, value, move.leaving);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
    for (const { undo } of calls) {
      const said = await undo?.();
      if (Array.isArray(said)) left.push(...said.map(String));
    }
    if (move.becomes) this.remember(move.becomes, calls.map(reversed).reverse());
    const isMoved = (exposed: Exposed): boolean =>
      wanted.has(exposed) || calls.some(({ name }) => name === exposed.name);
    await this.scope
      .frozen((exposed, error) => {
        if (isMoved(exposed)) throw error;
      })
      .settle();
    for (const exposed of wanted.keys()) {
      const { name, adapter } = exposed;
      if (adapter.exclusive !== true) {
        if (!(await differ(before[name], await adapter.snapshot?.())))
          left.push(`"${name}", whose restore() changed nothing`);
      } else if (move.replays) {
        // A state that has never been may have had something to catch up with.
        after[name] = await exposed.snapshot();
      }
    }
    return {
      step: { before, after },
      conflicts: [],
      leftovers: bounded([...new Set(left)], 20, 560),
    };
  }

  /** Each one's `undo` crosses it in the wanted direction. */
  private callsFor({ id, way, ownHistories = [] }: Crossing): AppStep[] {
    const steps = this.appSteps.get(id) ?? [];
    const calls = way === "undo" ? steps.toReversed() : steps.map(reversed);
    const lost = ownHistories.find((name) => !calls.some((it) => it.name === name && it.undo));
    if (!lost) return calls;
    throw new Error(`Only "${lost}" itself can ${way} that step now. Use the app's own ${way}.`);
  }
}

const reversed = ({ name, undo, redo }: AppStep): AppStep => ({ name, undo: redo, redo: undo });
