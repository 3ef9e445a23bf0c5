/** `charts` and `show`, as run code sees them. A chart on the map is an annotation with a spec. */

import { adapt } from "../../library/runtime/adapter.ts";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Style } from "../adapter/style.ts";
import { fact } from "../codes.ts";
import type { createObjects } from "../overlay/objects.ts";
import { LIGHT, themeOf } from "../overlay/pen.ts";
import { type Annotation, settingsOf } from "../overlay/settings.ts";
import type { MapParts } from "../parts.ts";
import { styleOf } from "../style/live.ts";
import { chartPictures, loadChart } from "./box.ts";
import docs from "./docs.txt?raw";
import { drawChart, isDataset, plainSpec } from "./drawing.ts";
import type { Exhibit, ShownTable } from "./exhibit.ts";
import { namedData, type Spec } from "./spec.ts";

export function createCharts(
  { adapted, data }: MapParts,
  { annotations }: ReturnType<typeof createObjects>,
) {
  const datasets = data.datasets.object;
  const [chartsDocs, showDocs] = docs.split("\n");
  const pending = new Set<Promise<unknown>>();
  const drawnFrom = new Map<string, string>();
  const { currentRun } = adapted;

  /** Code often forgets to await, so the run waits for these. */
  function tracked<Result>(work: Promise<Result>): Promise<Result> {
    pending.add(work.catch(() => {}));
    return work.then((result) => result);
  }

  function keyOf(spec: Spec | undefined, style: Style): string {
    const versions = namedData(spec ?? {}).map(
      ({ name }) => data.files.list().find(({ id }) => id === name)?.version,
    );
    return JSON.stringify([spec, versions, themeOf(style).ink]);
  }

  /** Draws each chart whose spec, rows or theme is new. One that cannot be drawn is left out. */
  async function refresh(style: Style): Promise<void> {
    const charts = settingsOf(style).annotations.filter(({ type }) => type === "chart");
    for (const id of drawnFrom.keys()) {
      if (!charts.some((chart) => chart.id === id) && drawnFrom.delete(id))
        chartPictures.delete(id);
    }
    for (const { id, spec = {} } of charts) {
      const key = keyOf(spec, style);
      if (drawnFrom.get(id) === key) continue;
      drawnFrom.set(id, key);
      try {
        await loadChart(id, (await drawChart(spec, datasets, themeOf(style))).svg);
      } catch (error) {
        chartPictures.delete(id);
        currentRun()?.problem(fact("chart-failed", { id, cause: messageOf(error) }));
      }
    }
  }

  /** A chart outlives its run, so a query's result that it reads becomes a dataset, named after it. */
  function release(id: string, kept: Spec = {}): void {
    const names = namedData(kept).map(({ name }) => name);
    for (const info of data.files.list()) {
      if (info.origin === "added" && info.name === `chart ${id}` && !names.includes(info.id))
        data.files.remove(info.id);
    }
  }

  async function set(
    id: string,
    given: unknown,
    options: Pick<Annotation, "place">,
  ): Promise<void> {
    const [own, spec] = [currentRun(), plainSpec(given)];
    const held = new Map(namedData(spec).map(({ name }) => [name, datasets.get(name)]));
    const style = styleOf(adapted.object);
    const { svg, problems } = await drawChart(spec, datasets, themeOf(style));
    if (currentRun() !== own) return;
    release(id, spec);
    for (const [name, ds] of held) {
      const isLasting = data.files
        .list()
        .some((info) => info.id === ds.id && info.origin !== "drawn");
      const lasting = isLasting ? ds : datasets.add(`chart ${id}`, ds);
      for (const part of namedData(spec)) if (part.name === name) part.name = lasting.id;
    }
    annotations.set(id, { ...options, type: "chart", spec });
    for (const problem of problems) currentRun()?.problem(problem);
    drawnFrom.set(id, keyOf(spec, style));
    await loadChart(id, svg);
  }

  function tableOf(ds: ReturnType<typeof datasets.get>): ShownTable {
    const excerpt = data.files.excerpt(ds);
    const kept = excerpt.columns[0]?.cells.length ?? ds.length;
    if (kept < ds.length)
      currentRun()?.problem(
        `show() kept the first ${kept.toLocaleString("en")} rows, and says so.`,
      );
    return { kind: "table", name: ds.id.split("~")[0] ?? "table", ...excerpt };
  }

  function rowsTable(rows: unknown[]): ShownTable {
    const ds = datasets.add("table", rows);
    data.files.remove(ds.id);
    return tableOf(ds);
  }

  async function show(given: unknown): Promise<string> {
    const [own, what] = [currentRun(), await given];
    if (!own) throw new Error("show() works only during a run.");
    let exhibit: Exhibit;
    if (Array.isArray(what)) exhibit = rowsTable(what);
    else if (isDataset(what)) exhibit = tableOf(what);
    else {
      const { svg, problems } = await drawChart(plainSpec(what), datasets, LIGHT);
      for (const problem of problems) own.problem(problem);
      exhibit = { kind: "chart", name: "chart", svg };
    }
    own.show(JSON.stringify(exhibit));
    if (exhibit.kind === "chart") return "A chart is shown.";
    return `A table of ${exhibit.rows} rows and ${exhibit.columns.length} columns is shown.`;
  }

  const charts = {
    set: (id: string, spec: unknown, options = {}) => tracked(set(String(id), spec, options)),
    remove(id: string): void {
      if (!annotations.list().some((one) => one.id === String(id) && one.type === "chart"))
        throw new Error(`There is no chart "${id}". annotations.list() gives their ids.`);
      annotations.remove(id);
      release(String(id));
    },
  };
  const objects = { charts, show: (what: unknown) => tracked(show(what)) };
  const watch = () => () => pending.clear();
  const settle = async (): Promise<void> => void (await Promise.all(pending));
  const expose = {
    charts: adapt(charts, { docs: chartsDocs, stateless: true, watch, settle }),
    show: adapt(objects.show, { docs: showDocs, stateless: true }),
  };
  return { objects, expose, refresh };
}
