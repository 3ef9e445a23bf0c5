/** A table as run code sees it. Whatever it hands out is a copy. */

import { once } from "es-toolkit";
import { nanoid } from "nanoid";
import { messageOf } from "../library/runtime/errors.ts";
import type { Entry } from "./catalog.ts";
import { fact } from "./codes.ts";
import { type Cell, cellAt } from "./columns/column.ts";
import { isObject } from "./columns/objects.ts";
import { type Stats, statsOf } from "./columns/stats.ts";
import {
  columnOf,
  copyGeometryAt,
  inUtc,
  objectAt,
  rowsWhere,
  type Table,
  takeRows,
} from "./columns/table.ts";
import docs from "./dataset.txt?raw";
import { type Geometry, joinTables, type Outcome, readingFor } from "./join/join.ts";
import {
  type Asked,
  checkedJoin,
  isAtHand,
  type Other,
  otherNamed,
  shapesOf,
} from "./join/sides.ts";
import { storedTest } from "./lineage/filters.ts";
import { type Lineage, type LineageStep, rootsOf } from "./lineage/lineage.ts";
import { type Row, rowViews } from "./row-view.ts";
import { summaryOf } from "./summary.ts";
import { lineageOf, type TileSource, type Workspace } from "./workspace.ts";

export interface Provenance {
  outcome?: Outcome;
  nearest?: () => Record<string, string[]>;
  /** What an earlier join took the rows' places from. Joining to it again makes arcs. */
  placedBy?: string | undefined;
}

const entries = new WeakMap<object, Entry>();

export const tableOf = (ds: unknown): Table => entryOf(ds).table;

export function entryOf(ds: unknown): Entry {
  const entry = entries.get(ds as object);
  if (entry) return entry;
  if (ds instanceof Promise) throw new Error("That is a promise. Put await before ds.join(…).");
  throw new Error(
    "That is no dataset. Pass one from datasets.get(id) or datasets.add(name, rows).",
  );
}

export const otherOf = (workspace: Workspace, other: Dataset | string): Other =>
  typeof other === "string" ? otherNamed(workspace, other) : entryOf(other);

/** Another dataset, or built-in places, as a lineage names them. */
export const lineageOfOther = (other: Other) =>
  typeof other === "string" ? other : lineageOf(other);

/** The dataset that one step makes of `ds`. */
export function derived(
  workspace: Workspace,
  ds: Dataset,
  table: Table,
  step: LineageStep,
): Dataset {
  const lineage = () => ({ ...step, of: lineageOf(entryOf(ds)) });
  const [name, unmatched] = "step" in step ? [step.step.step, entryOf(ds).unmatched] : [step.how];
  return new Dataset(workspace, workspace.derive(ds.id, name, table, lineage, unmatched));
}

function arrayOf<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

export class Dataset {
  readonly id: string;
  readonly name: string;
  readonly length: number;
  declare readonly matched?: Outcome["matched"];
  declare readonly unmatched?: Outcome["unmatched"];
  declare readonly ambiguous?: Outcome["ambiguous"];
  declare readonly assumed?: Outcome["assumed"];
  readonly #workspace: Workspace;
  readonly #entry: Entry;
  readonly #placedBy: string | undefined;
  readonly #nearest: Provenance["nearest"];

  constructor(workspace: Workspace, entry: Entry, { outcome, placedBy, nearest }: Provenance = {}) {
    this.id = entry.id;
    this.name = entry.name;
    this.length = entry.table.length;
    this.#workspace = workspace;
    this.#entry = entry;
    this.#placedBy = placedBy;
    this.#nearest = nearest;
    entries.set(this, entry);
    Object.freeze(Object.assign(this, outcome));
  }

  get data(): { columns: string[]; readonly rows: Cell[][] } {
    const { columns, length } = this.#read();
    return this.#workspace.copyFor(this, () => {
      const rows = once(() =>
        arrayOf(length, (row) => columns.map((column) => cellAt(inUtc(column), row))),
      );
      return {
        columns: columns.map(({ name }) => name),
        get rows() {
          return rows();
        },
      };
    });
  }

  /** How its file was read, then the file's own titles, footnotes and flags. */
  get notes(): string[] {
    return [...this.#entry.notes, ...(this.#entry.captions ?? [])].map(messageOf);
  }

  column(name: string): Cell[] {
    const column = inUtc(columnOf(this.#read(), name));
    return arrayOf(this.length, (row) => cellAt(column, row));
  }

  /** Rows as plain objects, each with its `geometry` if it has one. */
  objects(): Record<string, unknown>[] {
    const table = this.#read();
    return arrayOf(this.length, (row) => {
      const geometry = copyGeometryAt(table.places, row);
      return Object.assign(objectAt(table, row), geometry && { geometry });
    });
  }

  stats(name: string): Stats {
    return structuredClone(statsOf(inUtc(columnOf(this.#entry.table, name))));
  }

  filter(keep: (row: Row, index: number) => unknown): Dataset {
    if (typeof keep !== "function") {
      throw new Error("filter takes a function, as in ds.filter(row => row.value > 0).");
    }
    const { table } = this.#entry;
    const read = new Set<string>();
    const view = rowViews(table, read);
    const rows = rowsWhere(table.length, (row) => keep(view(row), row));
    const entry = this.#workspace.derive(
      this.id,
      "filter",
      takeRows(table, rows),
      () => ({
        how: "filter",
        of: lineageOf(this.#entry),
        test: storedTest(keep, table, rows, read),
      }),
      this.#entry.unmatched,
    );
    return new Dataset(this.#workspace, entry, { placedBy: this.#placedBy });
  }

  source(): TileSource {
    const entry = this.#entry;
    const workspace = this.#workspace;
    if (!entry.table.places) {
      throw new Error(
        `"${this.id}" has no locations; see ds.notes. Join it, as in await ds.join("countries"), or use ` +
          'datasets.add(name, datasets.csv.toGeoJSON(ds, {type: "Point", coordinates: [lon, lat]})).',
      );
    }
    const source = workspace.sourceOf(workspace.list(entry), entry.table);
    return { ...source, ...workspace.creditFor(entry) };
  }

  async join(other: Dataset | string, options: object = {}): Promise<Dataset> {
    const fetched = await Dataset.fetched(this, other, options);
    const asked = fetched?.options ?? options;
    const { joined, problems } = await Dataset.joined(this, fetched?.id ?? other, asked);
    for (const problem of problems) this.#workspace.problem(problem);
    return joined;
  }

  /** If `other` names places on another host, it fetches them, and says how to join to those. */
  static async fetched(ds: Dataset, other: unknown, options: object) {
    const workspace = ds.#workspace;
    if (typeof other !== "string" || isAtHand(workspace, other)) return undefined;
    const { fetchPlaces } = await import("./remote/places.ts");
    return fetchPlaces(workspace, ds.#entry.table, other, options, ds.#settled());
  }

  /** A join whose problems are left to the caller. */
  static async joined(ds: Dataset, other: Dataset | string, options: object) {
    const asked = checkedJoin(options);
    const workspace = ds.#workspace;
    const theirs = otherOf(workspace, other);
    const id = typeof theirs === "string" ? theirs : theirs.id;
    const { table, problem, warning, ...provenance } = asked.by
      ? await ds.#joinByPlace(id, theirs, asked, asked.by)
      : await ds.#joinByKeys(id, theirs, asked);
    const lineage = (): Lineage => ({
      how: "join",
      of: lineageOf(ds.#entry),
      other: lineageOfOther(theirs),
      options: asked,
    });
    const unmatched = provenance.outcome.unmatched.filter((key) => key !== null).length;
    const entry = workspace.derive(ds.id, "join", table, lineage, unmatched || ds.#entry.unmatched);
    return {
      joined: new Dataset(workspace, entry, provenance),
      problems: [warning, problem].filter((one) => one !== undefined),
    };
  }

  /** What a join took the rows' places from. */
  static placedBy = (ds: Dataset): string | undefined => ds.#placedBy;

  /** For each key that this join left out, the names that it may have meant. */
  nearest(): Record<string, string[]> {
    return this.#nearest?.() ?? {};
  }

  /** Says what keys that match nothing stand for, in every join of this table. Null takes that back. */
  settle(keys: Record<string, string | null>): void {
    const [source] = this.#sources();
    if (!isObject(keys) || !source)
      throw new Error('Call it on an open dataset, as in ds.settle({"Bavria": "Bayern"}).');
    const all = Object.entries({ ...source.settled, ...keys }).filter(([, meant]) => meant);
    const settled = Object.fromEntries(all.map(([key, meant]) => [key, String(meant)]));
    const firstVersion = source.firstVersion ?? (source.file ? undefined : source.version);
    this.#workspace.catalog.put({ ...source, settled, firstVersion, version: nanoid() });
  }

  #sources(): Entry[] {
    const own = this.#workspace.catalog.find(this.id);
    const roots = own && !own.lineage ? [own] : rootsOf(lineageOf(this.#entry));
    return roots.flatMap(({ id }) => this.#workspace.catalog.find(id) ?? []);
  }

  #settled(): Record<string, string> {
    return Object.fromEntries(this.#sources().flatMap((one) => Object.entries(one.settled ?? {})));
  }

  async #joinByPlace(
    id: string,
    other: Other,
    { country, prefix }: Asked,
    by: "within" | "nearest",
  ) {
    const { joinByPlace } = await import("./geometry/by-place.ts");
    const table = await shapesOf(this.#workspace, other, country);
    return {
      ...joinByPlace(this.#entry.table, { id, table }, by, prefix),
      placedBy: this.#placedBy,
    };
  }

  async #joinByKeys(id: string, other: Other, { on, to, country, prefix }: Asked) {
    const ours = this.#entry.table;
    let geometry: Geometry = ours.places && typeof other !== "string" ? "ours" : "theirs";
    if (id === this.#placedBy && ours.places?.kind === "points") geometry = "flow";
    const reading = await readingFor(this.#workspace, ours, other, { on, to, country });
    const settled = this.#settled();
    const { sharesShapes, ...joined } = joinTables(ours, reading, { geometry, prefix, settled });
    const hides = sharesShapes && geometry === "theirs" && joined.table.places?.kind === "shapes";
    const warning = hides ? fact("shapes-shared", { id }) : undefined;
    return { ...joined, warning, placedBy: geometry === "ours" ? this.#placedBy : id };
  }

  /** Its table, for code that may work out rows of its own from the cells. */
  #read(): Table {
    this.#workspace.justRead.add(this.#entry);
    return this.#entry.table;
  }

  [Symbol.for("tabwire.summary")](): string {
    const joined = this.unmatched
      ? `\n  ${this.unmatched.length} unmatched keys in .unmatched`
      : "";
    return summaryOf(this.#entry) + joined;
  }
}

Object.defineProperty(Dataset.prototype, Symbol.for("tabwire.docs"), { value: docs });
