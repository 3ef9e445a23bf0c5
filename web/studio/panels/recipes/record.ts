/** Makes a recipe of the history that is in force. No I/O. */

import { omit, omitBy } from "es-toolkit";
import type { HistoryStep, Report, State } from "tabwire";
import type { DatasetInfo } from "tabwire/datasets";
import type { Fact } from "tabwire/facts";
import type { MapSnapshot } from "tabwire/maplibre";
import { type Bounds, builtInStyle, equal, specificationsIn, themeIn } from "tabwire/maps/style";
import { fact } from "../../codes.ts";
import { call } from "../../edit-code.ts";
import { YEAR } from "./annotation-texts.ts";
import type { Input, Recipe, RecipeStep } from "./format.ts";
import { names, savedIn } from "./inputs.ts";
import { isLink, styleCode } from "./style-code.ts";

type Past = Pick<HistoryStep, "id" | "label" | "code" | "before" | "after">;

/** Runs in their order, with those that changed nothing and so are no steps of the history. */
export interface Sequence {
  /** The app as it was before the first. */
  state?: State | undefined;
  runs: readonly {
    id?: string;
    code: string;
    report?: Pick<Report, "ok" | "changes" | "checks">;
  }[];
}

export interface Work {
  title: string;
  steps: Past[];
  now: State;
  sequences: Sequence[];
  datasets: DatasetInfo[];
}

const BLANK = { style: builtInStyle(), data: {} };
const READS_VIEW =
  /geo\.bin|map\.(get(Zoom|Center|Bounds)|query|zoom|pan|easeTo|flyTo|set(Zoom|Center))/;

const mapOf = (state: State): MapSnapshot => state.map as MapSnapshot;
const idsIn = (state: State, ...origins: string[]): string[] =>
  savedIn(state.datasets).flatMap(({ id, origin }) => (origins.includes(origin) ? id : []));
const imagesOf = (state: State): string => Object.keys(mapOf(state).images).sort().join();
const isBlank = (state: State): boolean =>
  !styleCode(BLANK, mapOf(state)) && !imagesOf(state) && !idsIn(state, "added", "drawn")[0];

function corrects(before: State, after: State): boolean {
  const files = (state: State) => savedIn(state.datasets).filter(({ origin }) => origin === "file");
  const versions = new Map(files(before).map(({ id, version }) => [id, version]));
  return files(after).some(({ id, version }) => (versions.get(id) ?? version) !== version);
}

const prints = new WeakMap<State, string>();

/** Equal for two states that differ at most in the view. Assets count by their ids. */
function printOf(state: State): string {
  const { style, data } = mapOf(state);
  const print = prints.get(state) ?? JSON.stringify([style, data, state.datasets]);
  prints.set(state, print);
  return print;
}

/** Without what was taken back by going to an earlier state, or by starting on a blank map. */
function inForce(steps: Past[]): Past[] {
  let kept: Past[] = [];
  for (const step of steps) {
    const isAction = step.code === undefined;
    const returnsTo = ({ before }: Past): boolean =>
      printOf(before) === printOf(step.after) && imagesOf(before) === imagesOf(step.after);
    const back = isAction ? kept.findLastIndex(returnsTo) : -1;
    if (back >= 0) kept = kept.slice(0, back);
    else kept = isAction && isBlank(step.after) ? [] : [...kept, step];
  }
  return kept;
}

/** The runs that only checked or only filled `scratch`, by the index of the step that they precede. */
function asidesOf(steps: Past[], sequences: Sequence[], now: State): RecipeStep[][] {
  const asides = Array.from({ length: steps.length + 1 }, (): RecipeStep[] => []);
  const states = [...steps.map(({ before }) => before), now];
  for (const { state, runs } of sequences) {
    const indexOf = (id?: string): number => steps.findIndex((step) => step.id === id);
    const [first] = runs.filter(({ report }) => report?.ok && report.changes.length > 0);
    let at = steps.length;
    if (first && indexOf(first.id) >= 0) at = indexOf(first.id);
    else if (state) at = states.findLastIndex((other) => printOf(other) === printOf(state));
    else if (first) at = -1;
    const done = runs.filter(({ report }) => report?.ok);
    for (const [index, { id, code, report }] of done.entries()) {
      // What followed a step that is no longer in force went with it.
      if (report?.changes.length) at = indexOf(id) < 0 ? -1 : indexOf(id) + 1;
      else if (report?.checks[0])
        asides[at]?.push({ label: `Check: ${report.checks[0].label}`, code });
      else if (/\bscratch\b/.test(code) || done[index + 1]?.code.includes("scratch.last")) {
        asides[at]?.push({ label: "Work out what later steps use", code });
      }
    }
  }
  return asides;
}

/** What an action brought in that no code in a recipe can bring again. */
function gapsOf(label: string, before: State | undefined, after: State): Fact[] {
  const [was, is] = [before && mapOf(before), mapOf(after)];
  const isNew = (old: unknown, now: unknown): boolean =>
    JSON.stringify(old ?? {}) !== JSON.stringify(now ?? {});
  const inline = Object.entries(is.data).filter(
    ([id, data]) => !isLink(data) && isNew(was?.data[id], data),
  );
  const derived = idsIn(after, "added", "drawn").filter(
    (id) => !before || !idsIn(before, "added", "drawn").includes(id),
  );
  const archives = Object.keys(Object(after.basemap).files ?? {});
  const parts = [
    ...inline.map(([id]) => `the inline data of "${id}"`),
    ...derived.map((id) => `the dataset "${id}"`),
    ...Object.keys(is.images).flatMap((id) => (was?.images[id] ? [] : `the image "${id}"`)),
    ...archives.flatMap((name) =>
      Object(before?.basemap).files?.[name] ? [] : `the tile file ${name}`,
    ),
  ];
  return parts.length > 0 ? [fact("recipe-cannot-hold", { label, parts })] : [];
}

function inputsOf(steps: RecipeStep[], { datasets }: Work): Input[] {
  const code = steps.map((step) => step.code).join("\n");
  const isUsed = ({ id, name }: DatasetInfo): boolean =>
    names(code, id) || names(code, name) || code.includes(`dataset/${encodeURIComponent(id)}/`);
  const isOpenedByCode = ({ address }: DatasetInfo) => address && code.includes(address);
  const files = datasets.filter((it) => it.origin === "file" && !isOpenedByCode(it));
  const used = code.includes("datasets.list(") ? files : files.filter(isUsed);
  return used.map(({ id, name, columns, geometry, bounds, options, guesses }) => ({
    id,
    file: name,
    columns: Object.fromEntries(
      columns.flatMap(({ name, type }) => (names(code, name) ? [[name, type]] : [])),
    ),
    ...(geometry && { located: true }),
    ...(bounds && { extent: bounds.map((edge) => Number(edge.toFixed(1))) as Bounds }),
    ...(Object.keys(options).length > 0 && { options }),
    ...(guesses && { guesses }),
  }));
}

/**
 * States what a step's drawings guessed, so that another table gets the same map or an error. The
 * period is left open, since a newer table has a later one.
 */
function withChoices({ code = "", before, after }: Past): string {
  const olds = specificationsIn(mapOf(before).style);
  const lines = Object.entries(specificationsIn(mapOf(after).style)).flatMap(([id, drawing]) => {
    const { asked, computed } = drawing;
    const isKnown = code.includes(`geo.expect(${JSON.stringify(id)}`);
    if (!computed || isKnown || equal(computed.resolved, olds[id]?.computed?.resolved)) return [];
    const { filter = {}, ...resolved } = omit(computed.resolved, [
      "title",
      "tooltip",
      "breaks",
      "method",
    ]);
    const guessed = omitBy(resolved, (_, name) => name in asked && name !== "op");
    const slice = omitBy(
      filter,
      (cell, name) => name in { ...asked.filter } || YEAR.test(`${cell}`),
    );
    return call("geo.expect", id, { ...guessed, filter: equal(slice, {}) ? undefined : slice });
  });
  // The house style that a new map took from this browser.
  const [was, is = {}] = [before, after].map((state) => themeIn(mapOf(state).style));
  const house =
    was || equal(is, {}) || code.startsWith(call("theme.set", is)) ? [] : [call("theme.set", is)];
  return [...house, ...lines, code].join("\n");
}

function viewStep({ camera }: MapSnapshot): RecipeStep {
  const { center, zoom, bearing, pitch } = camera;
  const short = (_: string, value: unknown) =>
    typeof value === "number" ? Number(value.toFixed(5)) : value;
  return {
    label: "Set the view",
    code: `map.jumpTo(${JSON.stringify({ center, zoom, bearing, pitch }, short)});`,
  };
}

export function recorded(work: Work): Recipe {
  const past = inForce(work.steps);
  const asides = asidesOf(past, work.sequences, work.now);
  const steps: RecipeStep[] = [];
  const gaps: Fact[] = [];
  const start = past[0]?.before ?? work.now;
  const beginning = styleCode(BLANK, mapOf(start));
  if (beginning) {
    const label = "The map as it was before its history begins";
    steps.push({ label, code: beginning });
    gaps.push(...gapsOf(label, undefined, start));
  }

  // Moving the map by hand is no step, so the view is written wherever it matters and is unknown.
  let known: string | undefined;
  const look = (state: State): void => {
    const step = viewStep(mapOf(state));
    if (step.code !== known) steps.push(step);
    known = step.code;
  };
  for (const [index, step] of past.entries()) {
    const { label, code, before, after } = step;
    steps.push(...(asides[index] ?? []));
    // A recipe's input is read with the correction from the start, and its classes follow from that.
    if (code === undefined && corrects(before, after)) continue;
    if (code === undefined) {
      const redone = styleCode(mapOf(before), mapOf(after));
      if (redone) steps.push({ label, code: redone });
      gaps.push(...gapsOf(label, before, after));
      continue;
    }
    const isFitted = /map\.(fitBounds|jumpTo)/.test(code);
    if (READS_VIEW.test(code) && !isFitted) look(before);
    const makes = idsIn(after, "drawn").filter((id) => !idsIn(before, "drawn").includes(id));
    const isNamedLater = past
      .slice(index + 1)
      .some((later) => makes.some((id) => later.code?.includes(id)));
    steps.push({ label, code: withChoices(step), ...(isNamedLater && { makes }) });
    const view = viewStep(mapOf(after)).code;
    if (view !== viewStep(mapOf(before)).code) known = view;
  }
  if (steps.length > 0) look(work.now);
  steps.push(...(asides.at(-1) ?? []));

  const files = new Set(past.flatMap(({ before }) => idsIn(before, "file")));
  for (const id of files) {
    if (!idsIn(work.now, "file").includes(id) && steps.some(({ code }) => names(code, id))) {
      gaps.push(fact("recipe-table-removed", { id }));
    }
  }
  return { title: work.title, inputs: inputsOf(steps, work), gaps, steps };
}
