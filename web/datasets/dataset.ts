/** A table as run code sees it. Whatever it hands out is a copy. */

import { once } from "es-toolkit";
import type { VectorSourceSpecification } from "maplibre-gl";
import { suggest } from "../runtime/nearest.ts";
import type { Entry } from "./catalog.ts";
import docs from "./dataset.txt?raw";
import { ATLAS_NAMES } from "./join/atlas.ts";
import { joinTables, type Outcome, type Side } from "./join/join.ts";
import { atlasTargets, tableTargets } from "./join/match.ts";
import { storedTest } from "./lineage/filters.ts";
import type { JoinOptions } from "./lineage/making.ts";
import { type Row, rowViews } from "./row-view.ts";
import { summaryOf, thinningNote } from "./summary.ts";
import { type Cell, cellAt } from "./table/column.ts";
import { type Stats, statsOf } from "./table/stats.ts";
import {
  columnOf,
  copyGeometryAt,
  objectAt,
  rowsWhere,
  type Table,
  takeRows,
} from "./table/table.ts";
import { sourceFor } from "./tiles/url.ts";
import { checkOptions, makingOf, type Workspace } from "./workspace.ts";

export interface Provenance {
  outcome?: Outcome;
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

  constructor(workspace: Workspace, entry: Entry, { outcome, placedBy }: Provenance = {}) {
    this.id = entry.id;
    this.name = entry.name;
    this.length = entry.table.length;
    this.#workspace = workspace;
    this.#entry = entry;
    this.#placedBy = placedBy;
    entries.set(this, entry);
    Object.freeze(Object.assign(this, outcome));
  }

  get data(): { columns: string[]; readonly rows: Cell[][] } {
    const { columns, length } = this.#read();
    return this.#workspace.copyFor(this, () => {
      const rows = once(() =>
        arrayOf(length, (row) => columns.map((column) => cellAt(column, row))),
      );
      return {
        columns: columns.map(({ name }) => name),
        get rows() {
          return rows();
        },
      };
    });
  }

  column(name: string): Cell[] {
    const column = columnOf(this.#read(), name);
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
    return structuredClone(statsOf(columnOf(this.#entry.table, name)));
  }

  filter(keep: (row: Row, index: number) => unknown): Dataset {
    if (typeof keep !== "function") {
      throw new Error("filter takes a function, as in ds.filter(row => row.value > 0).");
    }
    const { table } = this.#entry;
    const read = new Set<string>();
    const view = rowViews(table, read);
    const rows = rowsWhere(table.length, (row) => keep(view(row), row));
    const entry = this.#workspace.derive(this.id, "filter", takeRows(table, rows), () => ({
      how: "filter",
      of: makingOf(this.#entry),
      test: storedTest(keep, table, rows, read),
    }));
    return new Dataset(this.#workspace, entry, { placedBy: this.#placedBy });
  }

  source(): VectorSourceSpecification {
    const entry = this.#entry;
    const workspace = this.#workspace;
    if (!entry.table.places) {
      throw new Error(
        `"${this.id}" has no locations. Join it, as in await ds.join("countries"), or use ` +
          'datasets.add(name, datasets.csv.toGeoJSON(ds, {type: "Point", coordinates: [lon, lat]})).',
      );
    }
    // A dataset kept in `scratch` may have been undone, or its id taken, since.
    let { id } = entry;
    if (workspace.catalog.find(id)?.version !== entry.version) {
      id = workspace.catalog.freeId(id);
      workspace.catalog.put({ ...entry, id });
    }
    if (entry.origin === "drawn") workspace.justDrawn.add(id);
    const note = thinningNote(id, entry.table);
    if (note) workspace.problem(note);
    return sourceFor(id);
  }

  async join(other: Dataset | string, options: JoinOptions = {}): Promise<Dataset> {
    checkOptions("join", options, ["on", "to", "prefix"]);
    const [on, to] = [options.on, options.to].map((names) =>
      names === undefined ? undefined : [names].flat().map(String),
    );
    const side = await this.#sideOf(other, on, to);
    const { table, outcome, problem, sharesShapes } = joinTables(
      this.#entry.table,
      side,
      on,
      options.prefix,
    );
    if (problem) this.#workspace.problem(problem);
    if (sharesShapes && side.geometry === "theirs" && table.places?.kind === "shapes") {
      this.#workspace.problem(
        `Several rows joined to the same shape of "${side.id}" and will hide each other. ` +
          "Filter or aggregate to one row for each.",
      );
    }
    const placedBy = side.geometry === "ours" ? this.#placedBy : side.id;
    const theirs = side.entry;
    const asked = { ...(on && { on }), ...(to && { to }), prefix: String(options.prefix ?? "") };
    const entry = this.#workspace.derive(this.id, "join", table, () => ({
      how: "join",
      of: makingOf(this.#entry),
      other: theirs ? makingOf(theirs) : side.id,
      options: asked,
    }));
    return new Dataset(this.#workspace, entry, { outcome, placedBy });
  }

  /** Its table, for code that may work out rows of its own from the cells. */
  #read(): Table {
    this.#workspace.justRead.add(this.#entry);
    return this.#entry.table;
  }

  async #sideOf(
    other: Dataset | string,
    on?: string[],
    to?: string[],
  ): Promise<Side & { entry?: Entry }> {
    const { catalog, atlases } = this.#workspace;
    const { places } = this.#entry.table;
    const geometryFrom = (id: string, otherwise: Side["geometry"]) =>
      id === this.#placedBy && places?.kind === "points" ? "flow" : otherwise;
    const builtIn = ATLAS_NAMES.find((name) => name === other);
    if (builtIn) {
      const atlas = await atlases.load(builtIn);
      const geometry = geometryFrom(builtIn, "theirs");
      return { id: builtIn, table: atlas.table, targets: atlasTargets(atlas, on, to), geometry };
    }
    const id = typeof other === "string" ? other : other?.id;
    const entry = typeof other === "string" ? catalog.find(other) : entryOf(other);
    if (!entry) {
      const known = [...ATLAS_NAMES, ...catalog.list().map((one) => one.id)];
      throw new Error(`There is nothing called "${id}" to join to. ${suggest(id, known)}`);
    }
    const geometry = geometryFrom(id, places ? "ours" : "theirs");
    const { table } = entry;
    return { id, entry, table, targets: tableTargets(table, on, to), geometry };
  }

  [Symbol.for("tabwire.summary")](): string {
    const joined = this.unmatched
      ? `\n  ${this.unmatched.length} unmatched keys in .unmatched`
      : "";
    return summaryOf(this.#entry) + joined;
  }
}

Object.defineProperty(Dataset.prototype, Symbol.for("tabwire.docs"), { value: docs });
