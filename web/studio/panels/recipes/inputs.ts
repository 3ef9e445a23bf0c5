/** Matches a recipe's inputs to the tables at hand, whatever their files are called. No I/O. */

import { isEqual, mapKeys } from "es-toolkit";
import type { DatasetInfo, ReadOptions } from "tabwire/datasets";
import { freeName } from "tabwire/maps/style";
import { fact, factError } from "../../codes.ts";
import { serves } from "./columns.ts";
import type { Input, Recipe } from "./format.ts";

export interface BoundInput {
  /** The recipe's id for it. */
  id: string;
  dataset: string;
  options?: ReadOptions | undefined;
  guesses?: Input["guesses"] | undefined;
  /** The table's own column for each of the recipe's that it lacks. */
  aliases?: ReadOptions["aliases"] | undefined;
}

/** The part of the datasets' snapshot that a recipe reads. */
export interface SavedDataset extends Pick<DatasetInfo, "id" | "name" | "origin" | "version"> {
  data?: { asset: string; blob: Blob };
  options?: ReadOptions | undefined;
}

type Table = Pick<DatasetInfo, "id" | "name" | "geometry"> & {
  columns: Pick<DatasetInfo["columns"][number], "name" | "type" | "min">[];
};

/** Words that code puts after a dot for other reasons than naming a column. */
const MEMBERS = /^(id|type|name|length|source|data|count|min|max|sum|mean|value|center|filter)$/;

export const savedIn = (snapshot: unknown): SavedDataset[] => Object(snapshot).datasets ?? [];

export function names(code: string, column: string): boolean {
  const word = column.replace(
    /[^\p{L}\p{N}_]/gu,
    (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`,
  );
  const member = MEMBERS.test(column) ? "" : `|\\.${word}(?![\\p{L}\\p{N}_(])`;
  const pattern = new RegExp(`(["'\`])${word}\\1(?!:)|\\{${word}\\}${member}`, "u");
  return pattern.test(code);
}

function fit({ id, columns, located }: Input, table: Table): number {
  const wanted = Object.keys(columns);
  const found = wanted.filter((name) => table.columns.some((column) => column.name === name));
  const share = wanted.length > 0 ? found.length / wanted.length : 0.5;
  return (
    4 * share + Number(Boolean(located) === Boolean(table.geometry)) + Number(table.id === id) / 2
  );
}

/** For each input, the table that has most of its columns. Of equals, the one opened last. */
export function matched(inputs: Input[], tables: Table[]): Map<string, string> {
  const pairs = inputs.flatMap((input) =>
    tables.toReversed().map((table) => ({ input, table, score: fit(input, table) })),
  );
  // With one input there is nothing to tell apart, and next month's file should beat last month's.
  const rank = (score: number): number => (inputs.length === 1 ? Math.floor(score) : score);
  const chosen = new Map<string, string>();
  for (const { input, table } of pairs.sort((a, b) => rank(b.score) - rank(a.score))) {
    if (!chosen.has(input.id) && ![...chosen.values()].includes(table.id))
      chosen.set(input.id, table.id);
  }
  return chosen;
}

/**
 * As `matched`, for a person who can say which column is which. A newer table that is much like the
 * match is next month's even if it lacks a column, and last month's must not pass for it.
 */
export function proposed(inputs: Input[], tables: Table[]): Map<string, string> {
  const chosen = matched(inputs, tables);
  for (const [input, id] of chosen) {
    const at = tables.findIndex((table) => table.id === id);
    const known = new Set(tables[at]?.columns.map(({ name }) => name));
    const isLike = ({ columns }: Table): boolean =>
      columns.filter(({ name }) => known.has(name)).length >= known.size / 2;
    const newer = tables
      .slice(at + 1)
      .findLast((one) => isLike(one) && ![...chosen.values()].includes(one.id));
    if (newer) chosen.set(input, newer.id);
  }
  return chosen;
}

/** Whether it is not the file that the recipe was made from. Without a digest, its name has to tell. */
export const isOtherFile = (
  { file, guesses }: Input,
  table: Pick<DatasetInfo, "name" | "guesses">,
) => (guesses?.file ? table.guesses?.file !== guesses.file : table.name !== file);

/** Why `table` cannot be this input, with the index of the first step that it would spoil. */
export function misfit({ steps }: Recipe, input: Input, table: Table) {
  const firstNaming = (word: string): number =>
    Math.max(
      0,
      steps.findIndex(({ code }) => names(code, word)),
    );
  const has = table.columns.slice(0, 30).map(({ name }) => JSON.stringify(name));
  const lacking = Object.keys(input.columns)
    .filter((name) => !table.columns.some((column) => column.name === name))
    .map((name) => JSON.stringify(name));
  const faults = Object.entries(input.columns).flatMap(([name, type]) => {
    const column = table.columns.find((candidate) => candidate.name === name);
    const step = firstNaming(name);
    const about = { table: table.name, name };
    if (!column)
      return {
        step,
        cause: fact("input-lacks-column", { table: table.name, names: lacking, columns: has }),
      };
    if (serves(column.type, type)) return [];
    return { step, cause: fact("input-wrong-type", { ...about, type: column.type, wanted: type }) };
  });
  if (input.located && !table.geometry) {
    const cause = fact("input-unlocated", { table: table.name });
    faults.push({ step: firstNaming(input.id), cause });
  }
  return faults.sort((a, b) => a.step - b.step)[0];
}

/** The datasets' snapshot with each bound table under the recipe's id, and none made by code. */
export function rebound(snapshot: unknown, bindings: BoundInput[]): { datasets: SavedDataset[] } {
  const isBound = ({ id }: SavedDataset): boolean => bindings.some(({ dataset }) => dataset === id);
  const bound = bindings.map(({ id, dataset }) => {
    const saved = savedIn(snapshot).find((candidate) => candidate.id === dataset);
    if (!saved) throw factError("input-closed", { id: dataset });
    return { ...saved, id };
  });
  const others = savedIn(snapshot).filter((saved) => saved.origin === "file" && !isBound(saved));
  const taken = new Set([...bound, ...others].map(({ id }) => id));
  const aside = others.map((saved) => {
    if (!bound.some(({ id }) => id === saved.id)) return saved;
    return { ...saved, id: freeName(saved.id, (id) => taken.has(id)) };
  });
  return { datasets: [...bound, ...aside] };
}

function columnsOf(location: ReadOptions["location"]): string[] {
  if (location?.kind === "cell") return [location.column];
  if (location?.kind === "point") return [location.lon, location.lat];
  return location?.kind === "flow" ? [location.from, location.to].flatMap(Object.values) : [];
}

/** How to read a table again as the recipe's input was, if it differs. The person's choices win. */
export function rereading(
  { options: recorded = {}, guesses: like, aliases = {} }: BoundInput,
  {
    options: chosen,
    guesses,
    columns = [],
  }: Pick<DatasetInfo, "options" | "guesses"> & Partial<Table>,
): { options: ReadOptions; like?: Input["guesses"] } | undefined {
  const options = { ...recorded, ...chosen };
  if (Object.keys(aliases).length > 0) {
    options.aliases = { ...options.aliases, ...aliases };
    const types = mapKeys(recorded.types ?? {}, (_, name) => aliases[name] ?? name);
    if (recorded.types) options.types = { ...types, ...chosen.types };
  }
  // A table that has found its locations under other names keeps them.
  const isLacking = columnsOf(recorded.location).some(
    (one) => !columns.some(({ name }) => name === one),
  );
  if (isLacking && !chosen.location && (guesses?.location?.kind ?? "none") !== "none")
    delete options.location;
  if (!guesses || !like) return guesses && !isEqual(options, chosen) ? { options } : undefined;
  if (JSON.stringify(like) === JSON.stringify(guesses) && isEqual(options, chosen))
    return undefined;
  const isSamePart =
    (recorded.sheet ?? guesses.sheet) === like.sheet &&
    (recorded.table ?? guesses.table) === like.table;
  const { file, ...precedent } = like;
  return { options, like: isSamePart && isEqual(options, recorded) ? like : precedent };
}
