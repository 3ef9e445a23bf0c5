/** The recipe of the map that is open. */

import { nanoid } from "nanoid";
import type { Report, Turn } from "tabwire";
import { parsedOrNothing } from "tabwire/maps/style";
import { projectsOf } from "../../projects/projects.ts";
import type { Studio } from "../../studio.ts";
import { titleOf } from "../export/files.ts";
import type { Recipe } from "./format.ts";
import { recorded, type Sequence } from "./record.ts";

/** Runs from the console and from recipes. The history has only those that changed something. */
const ownRuns = new WeakMap<AbortSignal, Sequence[]>();

export interface OwnRun {
  code: string;
  label?: string;
  turn?: string;
  stop?: AbortSignal;
  /** The `leaving` of the project that it belongs to. It never runs in another. */
  signal?: AbortSignal;
}

export async function runAndNote(
  studio: Studio,
  { code, label, turn, stop, signal = projectsOf(studio).leaving }: OwnRun,
): Promise<Report> {
  const { session } = studio;
  const [id, state] = [nanoid(), await session.refresh()];
  const ending = stop ? AbortSignal.any([signal, stop]) : signal;
  const report = await session.run(code, { id, label, turn, signal: ending });
  const sequences = ownRuns.get(signal) ?? [];
  const last = sequences.at(-1);
  const run = {
    id,
    code,
    report: { ok: report.ok, changes: report.changes, checks: report.checks },
  };
  if (last && code.includes("scratch.last")) last.runs = [...last.runs, run];
  else ownRuns.set(signal, [...sequences, { state, runs: [run] }]);
  return report;
}

const codeOf = (item: Record<string, unknown> | undefined): string =>
  String(Object(parsedOrNothing(String(item?.arguments))).code ?? "");

function sequenceOf({ id, entries, state }: Turn): Sequence {
  let calls: Record<string, unknown>[] = [];
  const runs = entries.flatMap((entry, at) => {
    if (entry.kind === "response")
      calls = entry.items.filter(({ type }) => type === "function_call");
    if (entry.kind !== "call") return [];
    return { id: `${id}:${at}`, code: codeOf(calls.shift()), report: entry.report };
  });
  return { state, runs };
}

export async function currentRecipe(studio: Studio): Promise<Recipe> {
  const { session } = studio;
  const projects = projectsOf(studio);
  const turns = projects.talks().flatMap((talk) => talk.turns);
  const [now, datasets] = [await session.refresh(), await studio.call("listDatasets")];
  // The first may have been made on top of a step that has been taken back since.
  const start = session.history.steps[0]?.before;
  const steps = session.stepsInForce.map((step, at) =>
    at === 0 && start ? { ...step, before: start } : step,
  );
  const prompts = new Map(
    turns.map(({ id, entries: [first] }) => [id, first?.kind === "prompt" && first.text]),
  );
  const labelled = steps.map((step, at) => {
    const prompt = step.turn !== steps[at - 1]?.turn && prompts.get(step.turn ?? "");
    return prompt ? { ...step, label: prompt.slice(0, 120) } : step;
  });
  const sequences = [
    ...turns.map(sequenceOf),
    { runs: session.agentRuns },
    ...(ownRuns.get(projects.leaving) ?? []),
  ];
  return recorded({ title: titleOf(studio), steps: labelled, now, sequences, datasets });
}
