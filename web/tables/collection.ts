/** The `datasets` object that run code sees. */

import { uniqBy } from "es-toolkit";
import type { FeatureCollection } from "geojson";
import { nanoid } from "nanoid";
import { equal } from "../library/runtime/compare.ts";
import type { Message } from "../library/runtime/facts.ts";
import { suggestion } from "../library/runtime/nearest.ts";
import { checkOptions } from "../library/runtime/options.ts";
import type { Entry } from "./catalog.ts";
import { fact, factError } from "./codes.ts";
import type { Column } from "./columns/column.ts";
import { columnFrom, gather, rowsIn } from "./columns/objects.ts";
import { cached, type Table, toFeatures } from "./columns/table.ts";
import { Dataset, entryOf, tableOf } from "./dataset.ts";
import type { Files } from "./files.ts";
import { idFor } from "./ids.ts";
import type { Corrections } from "./lineage/corrections.ts";
import { type Lineage, rootsOf } from "./lineage/lineage.ts";
import { checkShape } from "./read/limits.ts";
import type { Location, ReadOptions } from "./read/options.ts";
import { READ_RULES } from "./read/options.ts";
import { locate, placesAt } from "./read/place/location.ts";
import type { Reader } from "./read/reader.ts";
import { parseTime } from "./read/values/dates.ts";
import { fits, scanDates } from "./read/values/scan.ts";
import { queried, tablesIn } from "./sql/query.ts";
import { counted, quoted } from "./wording.ts";
import { lineageOf, type Workspace } from "./workspace.ts";

export type Mapping =
  | { type: "Point"; coordinates: [lon: string, lat: string] }
  | { type: "LineString"; coordinates: [from: [string, string], to: [string, string]] };

const ISO = /^\d{4}-\d\d(-\d\d([T ]\d\d:.*)?)?$/;

/** Dates written in ISO 8601 become dates, as they do in a file. */
function withDates(column: Column): Column {
  if (column.type !== "text" || !/^\d{4}-/.test(column.text)) return column;
  const parse = (cell: string) => (ISO.test(cell) ? parseTime(cell, "day-first") : undefined);
  const { values, offsets, ...scan } = scanDates(column, parse, false, true);
  return fits(scan)
    ? { name: column.name, type: "date", values, ...(offsets && { offsets }) }
    : column;
}

function tableFrom(data: unknown, notes: Message[]): Table {
  if (data instanceof Dataset || data instanceof Promise) return tableOf(data);
  const rows = rowsIn(data);
  if (!rows) {
    throw new Error("datasets.add(name, data) takes an array of objects, GeoJSON or a dataset.");
  }
  const { length, values, geometries } = gather(rows, (count) => checkShape(rows.length, count));
  const columns = [...values].map(([name, list]) => withDates(columnFrom(name, list)));
  // The code may go on to change its own geometries. Points are copied into columns anyway.
  const copies = geometries?.map((one) => (one?.type === "Point" ? one : structuredClone(one)));
  return { length, columns, places: locate(columns, length, notes, copies) };
}

function locationOf(mapping: Mapping): Location {
  const [first, second] = Array.isArray(mapping.coordinates) ? mapping.coordinates : [];
  if (typeof first === "string" && typeof second === "string") {
    return { kind: "point", lon: first, lat: second };
  }
  if (Array.isArray(first) && Array.isArray(second)) {
    const pair = ([lon, lat]: [string, string]) => ({ lon, lat });
    return { kind: "flow", from: pair(first), to: pair(second) };
  }
  throw new Error('A mapping is {type: "Point", coordinates: [lonColumn, latColumn]}, by name.');
}

export function createCollection(
  workspace: Workspace,
  files: Files,
  parts: { read: Reader; corrections: Corrections },
) {
  const { catalog } = workspace;
  const open = cached((entry: Entry) => new Dataset(workspace, entry));

  function get(idOrName: string): Dataset {
    const entries = catalog.list();
    const entry =
      catalog.find(idOrName) ??
      entries.findLast(({ name }) => name === idOrName) ??
      workspace.known().find(({ id }) => id === idOrName);
    if (entry) return open(entry);
    const ids = entries.map(({ id }) => id);
    throw factError("no-dataset", {
      name: String(idOrName),
      hint: suggestion(String(idOrName), ids),
    });
  }

  function withDoubts(id: string, doubts: readonly Message[]): Dataset {
    for (const note of doubts) workspace.problem(fact("table-note", { id: quoted(id), note }));
    return get(id);
  }

  async function refresh(ds: Dataset | string): Promise<Dataset> {
    const old = entryOf(get(typeof ds === "string" ? ds : entryOf(ds).id));
    await (await import("./remote/refresh.ts")).refresh(workspace, parts, old);
    const { id, version, notes } = entryOf(get(old.id));
    return withDoubts(id, version === old.version ? [] : notes);
  }

  function lineageFor(data: unknown): Lineage | undefined {
    if (data instanceof Dataset) return lineageOf(entryOf(data));
    const roots = [...workspace.justRead].flatMap((entry) => rootsOf(lineageOf(entry)));
    const from = uniqBy(roots, ({ id }) => id).filter(({ file }) => file);
    return from.length > 0 ? { how: "code", from } : undefined;
  }

  return {
    list: (): Dataset[] => catalog.list().map(open),
    get,

    add(name: string, data: unknown): Dataset {
      if (typeof name !== "string") throw new Error("datasets.add(name, data) takes a name first.");
      const notes: Message[] = [];
      const table = tableFrom(data, notes);
      const id = catalog.freeId(idFor(name));
      for (const note of notes) workspace.problem(fact("table-note", { id: quoted(id), note }));
      const made = lineageFor(data);
      const unmatched = data instanceof Dataset ? entryOf(data).unmatched : undefined;
      const lineage = made && (() => made);
      const entry = { id, name, version: nanoid(), table, notes: [], lineage, unmatched };
      return open(catalog.put({ ...entry, origin: "added" }));
    },

    async sql(text: string): Promise<Dataset> {
      if (typeof text !== "string" || !text.trim())
        throw new Error('datasets.sql takes a query, as in "SELECT * FROM sales".');
      return queried(workspace, text, tablesIn(workspace, text));
    },

    /** As the fields of the table view do, it adds to the choices made before. */
    async reread(ds: Dataset | string, given: ReadOptions = {}): Promise<Dataset> {
      const options = checkOptions("reread", READ_RULES, given);
      const { id } = get(typeof ds === "string" ? ds : entryOf(ds).id);
      const before = catalog.find(id)?.file?.options;
      const types = options.types && { types: { ...before?.types, ...options.types } };
      const { doubts } = await files.reread(id, { ...before, ...options, ...types });
      return withDoubts(id, doubts);
    },

    /** Gives the first of its tables. An address that is open already is refreshed. */
    async open(address: string, given: ReadOptions = {}): Promise<Dataset> {
      if (typeof address !== "string") throw factError("not-an-address");
      const options = checkOptions("datasets.open", READ_RULES, given);
      const twin = catalog
        .list()
        .find((it) => it.address?.url === address && equal(it.file?.options, options));
      if (twin) return refresh(twin.id);
      const stillRuns = workspace.guard();
      const brought = await workspace.services.download(address);
      stillRuns();
      const { opened, skipped } = await files.openAll(brought, options, {}, address);
      for (const note of skipped) workspace.problem(note);
      return opened.map(({ id, doubts }) => withDoubts(id, doubts))[0] as Dataset;
    },

    refresh,

    csv: {
      toGeoJSON(ds: Dataset | string, mapping?: Mapping): FeatureCollection {
        const entry = entryOf(typeof ds === "string" ? get(ds) : ds);
        const { table } = entry;
        workspace.justRead.add(entry);
        const places = mapping ? placesAt(table.columns, locationOf(mapping)) : table.places;
        if (!places) {
          throw new Error(
            'No location was detected. Pass {type: "Point", coordinates: [lonColumn, latColumn]}, ' +
              'or join first, as in await ds.join("countries").',
          );
        }
        const collection = toFeatures({ ...table, places });
        const left = table.length - collection.features.length;
        if (left > 0) {
          const hint = mapping ? " The order is [longitude, latitude]." : "";
          workspace.problem(
            fact("rows-unlocated", { rows: counted(left, "row"), count: left, hint }),
          );
        }
        return collection;
      },
    },
  };
}
