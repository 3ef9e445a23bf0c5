/** Which rows and cells of one source the reader can get to see, and its layers without the rest. */

import { isUndefined, mapValues, memoize, omit, omitBy, pickBy, range } from "es-toolkit";
import { isRecord } from "../../../library/runtime/compare.ts";
import { freeName } from "../../../library/runtime/free-name.ts";
import type { Cell } from "../../../tables/columns/column.ts";
import type { Layer, Source } from "../../adapter/style.ts";
import type { ColumnFacts } from "../../legend/column-facts.ts";
import {
  columnsIn,
  GEOMETRY,
  isNode,
  LAST_ZOOM,
  looksOf,
  type State,
  stateRead,
  turnsOf,
  uses,
} from "../../style/expressions.ts";
import { SINCE, timedFilter, UNTIL } from "../../timeline/time.ts";
import { SELECTIVE, withStoredParts } from "./labels.ts";
import { literalsIn, withoutHidden } from "./literals.ts";
import {
  inReach,
  isLive,
  partsOf,
  type Reader,
  readsCluster,
  type Shown,
  shownBy,
} from "./shown-rows.ts";
import { evaluator, stateIdOf, type Table, typesAt } from "./table.ts";

const MOST_VALUES = 100;

interface Use extends Shown {
  layer: Layer;
  /** The columns that it needs of the rows that it shows, and those of them that it paints by. */
  columns: string[];
  painted: string[];
  layout: Layer["layout"];
}

/** Rows that the same layers show, at the same zooms. */
interface Group {
  /** One for each use. */
  zooms: number[];
  isKept: boolean;
  columns: Set<string>;
}

/** Numbers the different combinations, in the order in which they first appear. */
function grouped(length: number, masks: Uint32Array[]): { of: Uint32Array; firsts: number[] } {
  const of = new Uint32Array(length);
  let firsts = [0];
  for (const mask of masks) {
    const numbers = new Map<number, number>();
    firsts = [];
    for (let row = 0; row < length; row++) {
      const key = (of[row] ?? 0) * 2 ** (LAST_ZOOM + 1) + (mask[row] ?? 0);
      if (!numbers.has(key)) numbers.set(key, firsts.push(row) - 1);
      of[row] = numbers.get(key) ?? 0;
    }
  }
  return { of, firsts };
}

export class VisibleSource {
  /** Otherwise the kept rows are numbered anew. */
  readonly keepsIds: boolean;
  /** The values that were taken out of its layers, as text. */
  readonly withheld = new Set<string>();
  /** The column that says which layers show a row, once a filter has been replaced by it. */
  private marker: string | undefined;
  /** The columns that hold labels which were worked out. */
  private readonly labels = new Map<string, (row: number) => unknown>();
  private readonly uses: Use[];
  private readonly groups: Group[];
  private readonly groupOf: Uint32Array;
  private readonly sums: Record<string, unknown>;

  /** `layers` are those that are on. The filters of those in `untouched` stay as they are. */
  constructor(
    readonly table: Table,
    readonly source: Source,
    layers: Layer[],
    private readonly reader: Reader,
    private readonly untouched: Layer[] = [],
  ) {
    this.uses = layers.map((layer) => this.useOf(layer));
    const asIs = this.uses.filter(({ layer }) => untouched.includes(layer));
    const needed = [
      ...this.uses.map(({ layer, open }) => [layer.paint, layer.layout, open]),
      ...asIs.map(({ conditions }) => conditions),
    ];
    this.keepsIds = uses(needed, "id") || (asIs.length > 0 && uses(needed, "feature-state"));
    this.sums = pickBy(
      Object(source.clusterProperties),
      (_, name) =>
        untouched.length > 0 || this.uses.some(({ columns }) => columns.includes(String(name))),
    );
    const { promoteId } = source;
    const common = this.columnsIn([
      Object.values(this.sums).map((sum) => Object(sum)[1]),
      asIs.map(({ conditions, ink }) => [conditions, ink]),
      untouched[0] && source.filter,
      this.keepsIds && ["get", isRecord(promoteId) ? promoteId.data : promoteId],
    ]);

    const masks = this.uses.map(({ zooms }) => zooms);
    // A point counts in a cluster, and moves it, also where no layer shows the point itself.
    const isCounted = table.cluster && masks.some((mask) => mask.some(Boolean));
    const counted = isCounted
      ? new Uint32Array(table.length).map((_, row) => typesAt(table, row).length)
      : undefined;
    const { of, firsts } = grouped(table.length, counted ? [...masks, counted] : masks);
    this.groupOf = of;
    this.groups = firsts.map((row) => {
      const zooms = masks.map((mask) => mask[row] ?? 0);
      const isKept = zooms.some(Boolean) || Boolean(counted?.[row]);
      const own = this.uses.flatMap(({ columns }, at) => (zooms[at] ? columns : []));
      return { zooms, isKept, columns: new Set(isKept ? [...own, ...common] : []) };
    });
  }

  readonly keeps = (row: number): boolean => this.groups[this.groupOf[row] ?? 0]?.isKept ?? false;

  /** Whether a layer is on, within the reader's zooms. One that shows no row still has its legend. */
  draws(layer: Layer): boolean {
    return this.uses.some((use) => use.layer === layer && use.range !== 0);
  }

  /** The columns that some row keeps, each without its hidden cells. Ask for the layers first. */
  columns(): [name: string, cellAt: (row: number) => unknown][] {
    const { marker, groups, groupOf } = this;
    const own = [...this.table.columns, ...this.labels]
      .filter(([name]) => groups.some(({ columns }) => columns.has(name)))
      .map(([name, cellAt]): [string, typeof cellAt] => {
        const holds = this.rowsWhere(({ columns }) => columns.has(name));
        return [name, (row) => (holds(row) ? cellAt(row) : undefined)];
      });
    return marker ? [...own, [marker, (row) => groupOf[row]]] : own;
  }

  /** By the ids in the export, what the layers that show each row read of its state. */
  featureState(): Record<string, State> {
    const { table, groups, groupOf } = this;
    const paints = groups.map(({ zooms }) =>
      this.uses.flatMap((use, at) => (zooms[at] ? [use.layer.paint] : [])),
    );
    const entries = range(table.length)
      .filter(this.keeps)
      .flatMap((row, at) => {
        const state = table.stateAt?.(row);
        const id = this.keepsIds ? stateIdOf(table, this.source, row) : at;
        return state ? [[id, stateRead(paints[groupOf[row] ?? 0], state)]] : [];
      });
    return Object.fromEntries(entries);
  }

  /** The facts of the cells that show, from those of the whole column. */
  readonly factsOf = (name: string, whole: ColumnFacts): ColumnFacts => {
    const paints = ({ zooms }: Group): boolean =>
      this.uses.some(({ painted }, at) => zooms[at] && painted.includes(name));
    if (this.groups.every(paints)) return whole;
    const [holds, isPainted] = [
      this.rowsWhere((one) => one.columns.has(name)),
      this.rowsWhere(paints),
    ];
    const [cellAt, values] = [this.table.columns.get(name), new Set<Cell>()];
    const texts = new Set<string>();
    let [min, max, missing] = [Infinity, -Infinity, 0];
    for (let row = 0; row < this.table.length; row++) {
      if (!holds(row)) continue;
      const cell = cellAt?.(row) as Cell | undefined;
      if (cell === undefined) missing += Number(isPainted(row));
      else if (values.size <= MOST_VALUES) values.add(cell);
      if (whole.bounds && typeof cell === "string") texts.add(cell);
      if (typeof cell !== "number") continue;
      min = Math.min(min, cell);
      max = Math.max(max, cell);
    }
    return {
      ...{ type: whole.type, min: min <= max ? min : null, max: min <= max ? max : null, missing },
      ...{ isWhole: whole.isWhole, ownName: whole.ownName },
      bounds: whole.bounds?.filter(({ text }) => texts.has(text)),
      values: values.size > MOST_VALUES ? undefined : [...values],
    };
  };

  readonly hides = (input: unknown, value: unknown): boolean => {
    const isCell = typeof value === "string" || typeof value === "number";
    const hides =
      isCell && Array.isArray(input) && this.hiddenResults(JSON.stringify(input)).has(value);
    if (hides) this.withheld.add(String(value));
    return hides;
  };

  /** What an expression gives for the rows that a layer shows. Undefined if that cannot be told. */
  resultsOf({ id }: Layer, expression: unknown, type: string): Set<string> | undefined {
    const { table, reader } = this;
    const evaluate = evaluator(table, expression, reader.state, type);
    if (!evaluate || isLive(expression, table, reader) || readsCluster(expression, table))
      return undefined;
    const [results, turns] = [new Set<string>(), turnsOf(expression)];
    this.uses
      .find(({ layer }) => layer.id === id)
      ?.zooms.forEach((zooms, row) => {
        for (const zoom of zooms ? turns : [])
          for (const one of evaluate(row, zoom)) results.add(`${one}`);
      });
    return results;
  }

  /** One of its layers, on or off, which draws the same from the kept cells and names no other. */
  layerFor(layer: Layer): Layer {
    if (this.untouched.includes(layer)) return layer;
    const use = this.uses.find((one) => one.layer === layer);
    const { paint, layout } = withoutHiddenLooks(
      { ...layer, layout: (use ?? layer).layout },
      this.hides,
    );
    const filter = use ? this.filterFor(use) : layer.filter;
    return omitBy({ ...layer, filter, paint, layout }, isUndefined) as Layer;
  }

  /** Its settings for the kept rows, which have been filtered and numbered already. */
  sourceFor(): Source {
    const { source, sums, keepsIds } = this;
    const dropped = [
      ...(keepsIds ? ["generateId"] : []),
      ...(this.untouched[0] ? [] : ["filter"]),
      ...(keepsIds || (this.untouched[0] && !this.table.stateAt) ? [] : ["promoteId"]),
    ];
    return {
      ...(omit(source, dropped) as Source),
      ...(source.clusterProperties !== undefined && { clusterProperties: sums }),
    };
  }

  private columnsIn(expression: unknown): string[] {
    const { state, slider } = this.reader;
    const fixed = slider ? omit(state, [SINCE, UNTIL]) : state;
    return columnsIn(expression, [...this.table.columns.keys(), ...this.labels.keys()], fixed);
  }

  private rowsWhere(test: (group: Group) => boolean): (row: number) => boolean {
    const [passes, { groupOf }] = [this.groups.map(test), this];
    return (row) => passes[groupOf[row] ?? 0] ?? false;
  }

  private useOf(layer: Layer): Use {
    const shown = shownBy(layer, this.table, this.reader);
    const painted = this.columnsIn(Object.values(looksOf(layer, "paint")));
    const layout = this.layoutOf(layer);
    const columns = [
      ...painted,
      ...this.columnsIn([Object.values(looksOf({ ...layer, layout }, "layout")), shown.open]),
      ...(this.reader.tooltips.find((tooltip) => tooltip.layer === layer.id)?.columns ?? []),
      ...(shown.timed === undefined ? [] : [shown.timed]),
    ];
    return { ...shown, layer, columns, painted, layout };
  }

  private layoutOf(layer: Layer): Layer["layout"] {
    const { table, labels } = this;
    const field = looksOf(layer, "layout")["text-field"];
    if (!isNode(field) || table.cluster || this.untouched.includes(layer)) return layer.layout;
    const { text = [] } = partsOf(layer, table, this.reader);
    if (text.length === 0 && !uses(field, ...SELECTIVE)) return layer.layout;
    const inkAt = evaluator(table, ["*", 1, 1, ...text], this.reader.state);
    const stored = (part: unknown[]): unknown => {
      const evaluate = evaluator(table, part, this.reader.state);
      if (!evaluate || this.columnsIn(part).length === 0) return part;
      const name = freeName("_label", (it) => table.columns.has(it) || labels.has(it));
      labels.set(name, (row) =>
        inkAt?.(row)[0] === 0 ? undefined : (evaluate(row)[0] ?? undefined),
      );
      return ["get", name];
    };
    return {
      ...layer.layout,
      "text-field": withStoredParts(inReach(field, layer, this.reader), stored),
    };
  }

  private readonly hiddenResults = memoize((json: string): Set<unknown> => {
    const [input, { table, reader }] = [JSON.parse(json), this];
    const [hidden, shown, names] = [new Set(), new Set(), this.columnsIn(input)];
    const shows = ({ isKept, columns }: Group) => isKept && names.every((one) => columns.has(one));
    const isOfRow = (names.length > 0 || uses(input, "id")) && !uses(input, "zoom", "typeof");
    if (!isOfRow || this.groups.every(shows)) return hidden;
    if (isLive(input, table, reader) || readsCluster(input, table)) return hidden;
    const [evaluate, isShown] = [evaluator(table, input, reader.state), this.rowsWhere(shows)];
    for (let row = 0; evaluate && row < table.length; row++)
      for (const result of evaluate(row)) (isShown(row) ? shown : hidden).add(result);
    for (const result of shown) hidden.delete(result);
    return hidden;
  });

  /** Whether a condition works on the kept cells alone, and spells out nothing but those. */
  private isHarmless(condition: unknown): boolean {
    if (uses(condition, "id", "global-state", ...GEOMETRY)) return false;
    const names = this.columnsIn(condition);
    const isOfView = !uses(condition, "get", "has", "properties");
    const literals = new Set(isOfView ? [] : literalsIn(condition));
    const [shown, hidden] = [new Set(), new Set()];
    for (const name of names) {
      const [cellAt, holds] = [
        this.table.columns.get(name),
        this.rowsWhere((it) => it.columns.has(name)),
      ];
      for (let row = 0; row < this.table.length; row++) {
        const cell = row === this.table.cluster?.row ? undefined : cellAt?.(row);
        if (cell !== undefined && this.keeps(row) && !holds(row)) return false;
        if (literals.has(cell)) (holds(row) ? shown : hidden).add(cell);
      }
    }
    const isUsed = (name: string) =>
      this.table.cluster?.names.includes(name) ||
      this.groups.some(({ columns }) => columns.has(name));
    const isPlain = (one: unknown) =>
      shown.has(one) || (typeof one === "number" && !hidden.has(one));
    return names.every(isUsed) && [...literals].every(isPlain);
  }

  private filterFor(use: Use): unknown {
    const { layer, conditions, open, ink, timed } = use;
    const harmless = conditions.filter((one) => this.isHarmless(one));
    const isSettled = harmless.length === conditions.length;
    const resolved = isSettled && !ink ? [] : this.resolved(use);
    if (isSettled && resolved.length === 0) return layer.filter;
    const parts = [
      ...conditions.flatMap((one) =>
        harmless.includes(one) ? [one] : open.includes(one) ? [withoutHidden(one, this.hides)] : [],
      ),
      ...resolved,
    ];
    const own = parts.length > 1 ? ["all", ...parts] : parts[0];
    return timed === undefined ? own : timedFilter(own, timed);
  }

  /** A condition that picks a layer's rows by their group. None if it shows all that are kept. */
  private resolved(use: Use): unknown[] {
    const at = this.uses.indexOf(use);
    const kept = [...this.groups.entries()].filter(([, { isKept }]) => isKept);
    if (kept.every(([, { zooms }]) => zooms[at] === use.range)) return [];
    const { cluster, columns } = this.table;
    this.marker ??= freeName("_group", (name) => columns.has(name));
    const cell = ["get", this.marker];
    const input = cluster ? ["coalesce", cell, this.groupOf[cluster.row]] : cell;
    const steps: unknown[] = [];
    for (const zoom of range(LAST_ZOOM + 1).filter((one) => use.range & (1 << one))) {
      const shown = kept.flatMap(([number, { zooms }]) =>
        (zooms[at] ?? 0) & (1 << zoom) ? number : [],
      );
      const test = ["in", input, ["literal", shown]];
      if (JSON.stringify(test) !== JSON.stringify(steps.at(-1))) steps.push(zoom, test);
    }
    return [steps.length > 2 ? ["step", ["zoom"], ...steps.slice(1)] : steps[1]];
  }
}

export function withoutHiddenLooks(layer: Layer, hides: VisibleSource["hides"]): Layer {
  const without = (looks: Layer["paint"]) =>
    looks &&
    omitBy(
      mapValues(looks, (value) => withoutHidden(value, hides)),
      isUndefined,
    );
  return { ...layer, paint: without(layer.paint), layout: without(layer.layout) };
}
