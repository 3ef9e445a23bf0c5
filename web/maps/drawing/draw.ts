/** Changes the specifications, and keeps the map in step with them. Loaded when first needed. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { omit } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { toFact } from "../../library/runtime/facts.ts";
import { validOptions } from "../../library/runtime/options.ts";
import { columnOf, countLocated } from "../../tables/columns/table.ts";
import { Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { counted, quoted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Style } from "../adapter/style.ts";
import { isBuiltIn } from "../basemap/built-in.ts";
import { fact } from "../codes.ts";
import { breaksIn } from "../colors/expression.ts";
import { styleOf } from "../style/live.ts";
import { arrange } from "./arrange.ts";
import { compute, filesOf, versionsOf } from "./compute.ts";
import { editsAfterCall, editsForNewData, withoutWording } from "./edits.ts";
import { noteEdits, restyle } from "./live.ts";
import {
  amended,
  type Chosen,
  DRAW_RULES,
  type DrawOptions,
  isOnSheet,
  isSized,
  PLACING,
  stillResolved,
  withColumns,
} from "./options.ts";
import {
  type Computed,
  colorPropertyOf,
  layerOf,
  restated,
  type Specification,
  specificationsIn,
} from "./stored.ts";
import type { View } from "./view.ts";

export { shown } from "./shown.ts";

const MOST_KEYS = 30;

/** For the app to choose a projection, and to move the view. */
export interface Drawn {
  layer: string;
  chosen: Chosen;
  isFirst: boolean;
  /** Left out where the view should stay. */
  view: View | undefined;
}

export interface Host {
  workspace: Workspace;
  map: MapLibre;
  present(drawn: Drawn): Promise<void>;
  /** By drawing: what `geo.expect` has said in this run. */
  expected: Map<string, DrawOptions>;
}

const STREETS =
  'At this size the basemap is nearly blank. await basemap.use("positron") adds streets, if the person allows its host.';
const CITY_DEGREES = 0.8;

const lacksStreets = ({ sources }: Style, { bounds: [west, south, east, north] }: View): boolean =>
  Math.max(east - west, north - south) < CITY_DEGREES && Object.values(sources).some(isBuiltIn);

const isBehind = (workspace: Workspace, dataset: string, old: Computed): boolean =>
  old.dataset !== dataset || !equal(old.versions, versionsOf(workspace, Object.keys(old.versions)));

/** The table's columns that its legend tells of. */
function subjectOf({ shows, asked }: Partial<Computed> = {}): DrawOptions {
  const { color, size } = shows?.chosen ?? {};
  return { color: color && (asked?.color || color), size };
}

/** Another header line or encoding gives the same columns other names. Another file has other columns. */
function renamed(options: DrawOptions, workspace: Workspace, ds: Dataset, old?: Computed) {
  if (old?.files !== filesOf(workspace, entryOf(ds))) return options;
  const [olds, names] = [old.columns, tableOf(ds).columns.map(({ name }) => name)];
  return withColumns(options, (name) => {
    const other = names.length === olds.length && names[olds.indexOf(name)];
    return other && !names.includes(name) && !olds.includes(other) ? other : name;
  });
}

/** After a correction all is proposed anew, and the old choices serve where that would ask. */
async function recomputed(host: Host, id: string, ds: Dataset, specification: Specification) {
  const { workspace, map } = host;
  const old = specification.computed;
  const follow = (options: DrawOptions) => renamed(options, workspace, ds, old);
  const asked = follow(validOptions(DRAW_RULES, specification.asked));
  // A column such as "white" that has gone must not pass for a colour.
  if (asked.color && old?.columns.includes(asked.color) && Color.parse(asked.color))
    columnOf(tableOf(ds), asked.color);
  const kept = old ? follow(stillResolved(old.resolved, old.asked, specification.asked)) : {};
  const using = async (kept: DrawOptions) =>
    (await compute(workspace, styleOf(map), { id, ds, asked, kept })).computed;
  if (!old || !isBehind(workspace, ds.id, old)) return using(kept);
  return using({}).catch((error) => using(kept).catch(() => Promise.reject(error)));
}

/** Where another file lacks a column that was only proposed, the next is proposed in its place. */
function tellOfLostSubject(workspace: Workspace, id: string, old: Computed, now: Computed): void {
  const lost = [old.resolved.color, old.resolved.size].find(
    (name) => typeof name === "string" && old.columns.includes(name) && !now.columns.includes(name),
  );
  if (lost && now.shows && old.files !== now.files)
    workspace.problem(fact("drawing-changed", { id, column: quoted(String(lost)) }));
}

/** Computes each drawing again whose options or data have changed, and puts all in the style. */
export async function catchUp(host: Host, isRestored: boolean): Promise<void> {
  const { workspace, map } = host;
  for (const [id, specification] of Object.entries(specificationsIn(styleOf(map)))) {
    const { dataset, computed: old } = specification;
    const entry = workspace.catalog.find(dataset);
    if (!entry || specification.changes.length === 0) {
      restyle(map, (style) => arrange(style, id));
      continue;
    }
    let next = specification;
    const isAskedAnew = !equal(old?.asked, specification.asked);
    if (!old || isAskedAnew || isBehind(workspace, dataset, old)) {
      const ds = new Dataset(workspace, entry);
      const computed = await recomputed(host, id, ds, specification).catch((cause): Computed => {
        if (!isRestored && isAskedAnew) throw cause;
        workspace.problem(fact("drawing-failed", { id, cause: toFact(cause) }));
        const { asked } = specification;
        const { resolved = {}, columns = [], files } = old ?? {};
        const versions = versionsOf(workspace, [dataset, resolved.join, asked.within]);
        const problem = toFact(cause);
        return { dataset, asked, versions, columns, files, resolved, parts: [], problem };
      });
      if (old && !isRestored) tellOfLostSubject(workspace, id, old, computed);
      let edits = old ? editsForNewData(specification.edits, old, computed) : specification.edits;
      const subject = renamed(subjectOf(old), workspace, ds, old);
      if (!isRestored && old?.shows && computed.shows && !equal(subject, subjectOf(computed)))
        edits = withoutWording(edits);
      next = { ...specification, asked: computed.asked, edits, computed };
    }
    restyle(map, (style) => arrange(style, id, next));
  }
}

/** Without what was said of other columns, for another table or one that no longer has them. */
function carriedOver({ dataset, asked }: Specification, ds: Dataset): DrawOptions {
  const { columns, places } = tableOf(ds);
  const has = (name: string) => columns.some((it) => it.name === name) || Color.parse(name);
  const kept = withColumns(asked, (name) => (has(name) ? name : undefined));
  const isElsewhere = places || dataset === ds.id || !equal(kept.on, asked.on);
  return omit(kept, [
    ...(isElsewhere ? ([...PLACING, "kind"] as const) : []),
    ...(dataset === ds.id ? [] : (["filter"] as const)),
    ...(["within", "per", "tooltip", "breaks", "title"] as const),
  ]);
}

export async function draw(host: Host, ds: Dataset, options: unknown) {
  const { workspace, map, present, expected } = host;
  const stillRuns = workspace.guard();
  // Only a call fetches. The drawing is stated by what came, so computing it again does not.
  const fetched = await Dataset.fetched(ds, Object(options).join, Object(options));
  const given = fetched ? { ...fetched.options, join: fetched.id } : options;
  const { id = ds.id.replace(/~.*/, ""), fit, ...changes } = amended({}, given);
  const earlier = specificationsIn(styleOf(map))[id];
  const old = earlier?.computed;
  const isSame = earlier?.dataset === ds.id && old?.shows !== undefined;
  const before = isSame ? earlier.asked : earlier && carriedOver(earlier, ds);
  const asked = omit(amended(validOptions(DRAW_RULES, before), given), ["id", "fit"]);
  const { filter, ...others } = expected.get(id) ?? {};
  const kept: DrawOptions = {
    ...(isSame && stillResolved(old.resolved, old.asked, asked)),
    ...omit(others, Object.keys(asked) as never[]),
  };
  if (filter) kept.filter = { ...filter, ...asked.filter };
  const { plan, computed } = await compute(workspace, styleOf(map), { id, ds, asked, kept });
  stillRuns();

  const { chosen } = computed.shows ?? plan;
  restyle(map, (style) => {
    noteEdits(style);
    const all = specificationsIn(style);
    // Shapes that were drawn only because their file was opened give way to a table on them.
    for (const [other, one] of Object.entries(all)) {
      const isBackdrop =
        equal([one.asked, one.edits], [{}, {}]) && (isOnSheet(chosen) || !isSized(chosen.kind));
      if (isBackdrop && [chosen.join, asked.within].includes(one.dataset)) arrange(style, other);
    }
    let { edits = {} } = all[id] ?? {};
    if (old) edits = editsAfterCall(edits, old, computed, changes);
    if (!equal(subjectOf(old), subjectOf(computed))) edits = withoutWording(edits);
    arrange(style, id, restated(all[id], { dataset: computed.dataset, asked, edits, computed }));
  });

  const style = styleOf(map);
  const layers = computed.parts.flatMap(({ part }) => layerOf(style, id, part)?.id ?? []);
  const isElsewhere =
    !isSame ||
    chosen.join !== old.shows?.chosen.join ||
    !equal(computed.shows?.sheet, old.shows?.sheet);
  const view = (fit ?? isElsewhere) ? plan.view : undefined;
  await present({ layer: layers[0] ?? id, chosen, isFirst: !earlier, view });

  const { unmatched, assumed, lost, hints, meaning } = plan;
  if (lost > 0) {
    const code = unmatched.length > 0 ? "rows-unplaced" : "rows-of-other-levels";
    workspace.problem(fact(code, { rows: counted(lost, "row"), count: lost }));
  }
  if (plan.inDoubt > 0) workspace.problem(fact("rows-disagree", { count: plan.inDoubt }));
  const [main] = computed.parts;
  const breaks = breaksIn(main?.values[`paint.${colorPropertyOf(main.values.type)}`]);
  return {
    ...{ id, layers, meaning: meaning.message },
    ...omit(chosen, ["shadesCounts", "hidden", "sizeTitle"]),
    ...(breaks && { breaks }),
    ...{ drawn: countLocated(tableOf(plan.all)), unmatched: unmatched.slice(0, MOST_KEYS) },
    ...(unmatched.length > MOST_KEYS && { unmatchedCount: unmatched.length }),
    ...(assumed.length > 0 && { assumed: assumed.slice(0, MOST_KEYS) }),
    ...(plan.absent && { noData: plan.absent.length }),
    hints: lacksStreets(style, plan.view) ? [...hints, STREETS] : hints,
  };
}
