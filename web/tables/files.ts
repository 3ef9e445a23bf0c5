/** Datasets for a user interface. Arguments and results are structured-cloneable. */

import { nanoid } from "nanoid";
import type { Asset } from "../library/runtime/adapter.ts";
import { messageOf, namedError } from "../library/runtime/errors.ts";
import { type Fact, toFact } from "../library/runtime/facts.ts";
import type { Catalog, Entry, Origin, Saved } from "./catalog.ts";
import { fact, factError } from "./codes.ts";
import { type Bound, type Cell, type Column, type ColumnType, shownAt } from "./columns/column.ts";
import { type GeometryKind, kindOf } from "./columns/geometry.ts";
import { orderBy, type Sort } from "./columns/order.ts";
import { boundsIn, histogramOf, type Range, rangeOf } from "./columns/stats.ts";
import { cached, columnOf, countLocated, geometryAt } from "./columns/table.ts";
import { cellsOf, createExcerpts, shortened } from "./excerpts.ts";
import { type Bounds, boundsOf } from "./geometry/bounds.ts";
import { idFor } from "./ids.ts";
import type { Corrections } from "./lineage/corrections.ts";
import { rootsOf } from "./lineage/lineage.ts";
import type { Guesses, NamedBlob, Reading, ReadOptions } from "./read/options.ts";
import { searchSystems } from "./read/place/systems.ts";
import type { ReadControls, Reader } from "./read/reader.ts";
import { withTable } from "./stored.ts";
import { listed } from "./wording.ts";

export interface ColumnInfo extends Range {
  name: string;
  type: ColumnType;
  /** Its different open-ended values, such as `<5`, each with its count. */
  bounds: (Bound & { count: number })[];
}

export interface DatasetInfo {
  id: string;
  name: string;
  origin: Origin;
  /** Differs whenever the rows may. */
  version: string;
  rows: number;
  columns: ColumnInfo[];
  geometry: GeometryKind | null;
  /** How many rows have a location. */
  located: number;
  /** For `fitBounds`: east goes beyond 180 when the rows straddle the antimeridian. */
  bounds: Bounds | null;
  /** How a file was read, and which of that the person chose. Null if it came from code. */
  guesses: Guesses | null;
  options: ReadOptions;
  notes: string[];
  /** The same notes, to be worded for the person. */
  doubts: Fact[];
  /** The file's own titles, footnotes and flags. */
  captions: string[];
  captionFacts: Fact[];
  /** Why it could not follow a correction of the file that it was made from. */
  outdated: string | null;
  /** How many keys a join in its lineage has left out. */
  unmatched: number;
  /** What the person has said that its keys stand for. */
  settled: Record<string, string>;
  /** Where its file was fetched from. */
  address: string | null;
  /** If it holds places that were fetched for joins, "addresses" or the name of their source. */
  fetched: string | null;
}

/** A block of cells: rows `start` up to `end`, of columns `left` up to `right`. */
export interface BlockRequest {
  start: number;
  end: number;
  left?: number;
  right?: number;
  sort?: Sort | undefined;
}

export interface Block {
  /** Each row's number in the dataset, from 0. */
  numbers: number[];
  cells: Cell[][];
}

const LONGEST_SHOWN_TEXT = 300;

const infoOf = cached(
  ({ id, name, origin, version, table, file, ...entry }: Entry): DatasetInfo => ({
    ...{ id, name, origin, version },
    rows: table.length,
    columns: table.columns.map((one) => ({
      name: one.name,
      type: one.type,
      ...rangeOf(one),
      bounds: boundsIn(one),
    })),
    geometry: kindOf(table.places),
    located: countLocated(table),
    bounds: boundsOf(table.places),
    guesses: file?.guesses ?? null,
    options: file?.options ?? {},
    notes: entry.notes.map(messageOf),
    doubts: entry.notes.map((note) => toFact(note)),
    captions: entry.captions?.map(messageOf) ?? [],
    captionFacts: entry.captions?.map((caption) => toFact(caption)) ?? [],
    outdated: entry.outdated ?? null,
    unmatched: entry.unmatched ?? 0,
    settled: { ...entry.settled },
    address: entry.address?.url ?? null,
    fetched: entry.fetched?.source ?? null,
  }),
);

interface Parts {
  read: Reader;
  loadAsset(path: string): Promise<ArrayBuffer>;
  /** Is called just before a dataset is removed. */
  onRemove(id: string): void;
  corrections: Corrections;
}

/** The part of an entry that comes from reading its file. */
export function contentOf(
  data: Asset,
  options: ReadOptions,
  { guesses, title, ...content }: Reading,
) {
  const file = { data, options: structuredClone(options), guesses };
  return { ...content, file, version: nanoid() };
}

/** A dataset stays the layer or table that it was opened as, unless the options name another. */
export function partOf(
  { guesses, options: before }: NonNullable<Entry["file"]>,
  options: ReadOptions,
) {
  const { sheet, table } = guesses;
  const isOther =
    options.sheet === undefined ? before.sheet !== undefined : options.sheet !== sheet;
  if (isOther || options.wholeSheet || before.wholeSheet) return {};
  const isSplitAnew = options.delimiter !== before.delimiter || options.headerRow === 0;
  return {
    sheet: options.sheet ?? sheet,
    table: options.table ?? (isSplitAnew ? undefined : table),
  };
}

export function createFiles(
  catalog: Catalog,
  { read: reader, loadAsset, onRemove, corrections }: Parts,
) {
  const assets = { loadAsset };
  let sorted: { column: WeakRef<Column>; descending: boolean; rows: Uint32Array } | undefined;

  function entryOf(id: string): Entry {
    const entry = catalog.find(id);
    if (!entry) throw factError("dataset-closed", { id });
    return entry;
  }

  async function read(name: string, blob: Blob, options: ReadOptions, controls: ReadControls = {}) {
    try {
      return await reader.one(blob, options, controls);
    } catch (cause) {
      if (!(cause instanceof Error) || cause.name === "AbortError") throw cause;
      throw namedError(cause.name, fact("unreadable", { name, cause }));
    }
  }

  function add(name: string, content: ReturnType<typeof contentOf>, address?: Entry["address"]) {
    const id = catalog.freeId(idFor(name));
    return infoOf(
      catalog.put({ id, name, origin: "file", ...content, ...(address && { address }) }),
    );
  }

  function orderOf(column: Column, descending: boolean): Uint32Array {
    if (sorted?.column.deref() !== column || sorted.descending !== descending) {
      sorted = { column: new WeakRef(column), descending, rows: orderBy(column, descending) };
    }
    return sorted.rows;
  }

  return {
    list: (): DatasetInfo[] => catalog.list().map(infoOf),

    async open(blob: Blob, name: string, options: ReadOptions = {}, controls?: ReadControls) {
      const reading = await read(name, blob, options, controls);
      return add(name, contentOf({ asset: nanoid(), blob }, options, reading));
    },

    /** Opens every table of some files. A name with slashes is a path, as in a folder. `url` is their address. */
    async openAll(
      files: NamedBlob[],
      options: ReadOptions = {},
      controls: ReadControls = {},
      url?: string,
    ) {
      const result = await reader.all(files, options, controls);
      const opened = result.files.flatMap((file) => {
        const data = { asset: nanoid(), blob: file.blob };
        return file.readings.map((reading) => {
          // A title speaks for itself. A layer's name, such as "tracks", needs its file's.
          const { title, guesses } = reading;
          const standsAlone = result.files.length === 1 && !/^Table \d+$/.test(title ?? "");
          const isTitle = guesses.table !== undefined || guesses.format === "html";
          const prefix = standsAlone && isTitle ? "" : `${idFor(file.name)}/`;
          const name = title === undefined ? file.name : prefix + title;
          const address = url ? { url, file: file.name } : undefined;
          return add(name, contentOf(data, options, reading), address);
        });
      });
      return { opened, skipped: result.skipped };
    },

    /** @experimental Opens the one table of some files as `id`, in place of any that has that id. */
    async openAs(
      id: string,
      files: NamedBlob[],
      options: ReadOptions,
      controls: ReadControls,
      url?: string,
    ) {
      const read = (await reader.all(files, options, controls)).files;
      const tables = read.flatMap((file) => file.readings.map((reading) => ({ file, reading })));
      const [only] = tables;
      if (!only || tables.length > 1) {
        const titles = tables.map(({ file, reading }) => reading.title ?? file.name);
        throw new Error(
          `"${id}" can be only one of these tables: ${listed(titles)}. Choose one with sheet, or give no id.`,
        );
      }
      const { name, blob } = only.file;
      const content = contentOf({ asset: nanoid(), blob }, options, only.reading);
      const address = url ? { url, file: name } : undefined;
      return infoOf(catalog.put({ id, name, origin: "file", ...content, address }));
    },

    /** The coordinate systems whose code, name or region has these words. */
    searchCrs: (words: string) => searchSystems(assets, words, 30),

    /** Reads a dataset's file again. The options replace those chosen before. */
    async reread(id: string, options: ReadOptions, controls?: ReadControls) {
      const entry = entryOf(id);
      if (!entry.file) throw new Error(`"${id}" was made by code, so there is no file to read.`);
      const { data } = entry.file;
      const asked = { ...options, ...partOf(entry.file, options) };
      const reading = await read(entry.name, data.blob, asked, controls);
      return infoOf(catalog.put({ ...entry, ...contentOf(data, options, reading) }));
    },

    /** @experimental A dataset from an earlier release's snapshot, with its columns stored. */
    migrate: (saved: Saved): Promise<Saved> => withTable(saved, reader),

    /** Removes a dataset, with the layers that draw it. */
    remove(id: string): void {
      onRemove(entryOf(id).id);
      catalog.remove(id);
    },

    block(id: string, { start, end, left, right, sort }: BlockRequest): Block {
      const { table } = entryOf(id);
      const order = sort && orderOf(columnOf(table, sort.column), sort.descending);
      const first = Math.max(0, start);
      const length = Math.max(0, Math.min(end, table.length) - first);
      const numbers = Array.from({ length }, (_, at) => order?.[first + at] ?? first + at);
      const columns = table.columns.slice(left, right);
      const cells = numbers.map((row) =>
        columns.map((column) => shortened(shownAt(column, row), LONGEST_SHOWN_TEXT)),
      );
      return { numbers, cells };
    },

    /** @experimental Reads one cell or shape at a time, and copies nothing. Do not change a shape. */
    rows(id: string) {
      const { table } = entryOf(id);
      const { length, places } = table;
      return {
        length,
        columns: cellsOf(table),
        geometries: places ? { at: (row: number) => geometryAt(places, row) } : undefined,
      };
    },

    /** The keys that its join left out, each with the names that it may have meant, and whose keys they are. */
    async unmatched(id: string) {
      const lineage = entryOf(id).lineage?.();
      return {
        source: lineage && rootsOf(lineage)[0]?.id,
        keys: await corrections.unmatched(lineage),
      };
    },

    ...createExcerpts(),

    histogram: (id: string, column: string): number[] =>
      histogramOf(columnOf(entryOf(id).table, column)),
  };
}

export type Files = ReturnType<typeof createFiles>;
