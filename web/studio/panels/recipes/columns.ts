/** Guesses which of a table's columns stand for those that a recipe names. No I/O. */

import { distance } from "fastest-levenshtein";
import type { ColumnType, DatasetInfo } from "tabwire/datasets";
import type { Input } from "./format.ts";

type Table = Pick<DatasetInfo, "options" | "guesses"> & {
  columns: { name: string; type: ColumnType }[];
};

/** Names that tables often give to the same thing. */
const SYNONYMS = [
  "time date datetime timestamp day when datum zeit data fecha ora 时间 日期",
  "place location locality name where region ort lieu luogo localita zona lugar 地点 位置",
  "mag magnitude ml mw staerke starke 震级",
  "depth tiefe profondeur profondita profundidad 深度",
  "rate percent pct percentage share quote taux tasso tasa 比率",
  "count n number total flights anzahl nombre numero 数量",
  "fips geoid code id",
  "iata code airport",
  "origin from source start",
  "destination dest to target end",
  "city town municipality stadt ville citta ciudad 城市",
].map((line) => line.split(" "));

const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** From 0, for names that have nothing in common, to 1. */
function similarity(wanted: string, name: string): number {
  const [ours, theirs] = [wordsOf(wanted), wordsOf(name)];
  const [one, other] = [ours.join(""), theirs.join("")];
  if (!one || !other) return 0;
  if (one === other) return 1;
  const brevity = 0.1 / theirs.length;
  if (ours.every((word) => theirs.includes(word))) return 0.8 + brevity;
  if (other.startsWith(one) || (one.startsWith(other) && other.length > 2)) return 0.7 + brevity;
  if (distance(one, other) <= Math.min(one.length, other.length) / 4) return 0.6;
  const isSynonym = SYNONYMS.some(
    (set) => set.includes(one) && theirs.some((word) => set.includes(word)),
  );
  return isSynonym ? 0.4 + brevity : 0;
}

/** Codes read as numbers still work as text does, but not the other way round. */
export const serves = (type: ColumnType, wanted: ColumnType): boolean =>
  type === wanted || wanted === "text";

export interface ColumnChoice {
  /** The recipe's name for it. */
  name: string;
  candidates: string[];
  guess: string | undefined;
}

/** One for each of the input's columns that the table does not have under that name and type. */
export function columnChoices(input: Input, table: Table): ColumnChoice[] {
  const aliases = table.options.aliases ?? {};
  const own = table.columns.filter(({ name }) => !Object.hasOwn(aliases, name));
  const types = { ...input.options?.types, ...table.options.types };
  const wanted = Object.entries(input.columns);
  const lacking = wanted.filter(
    ([name, type]) =>
      !own.some((one) => one.name === name && serves(types[name] ?? one.type, type)),
  );
  const locating = JSON.stringify(table.guesses?.location ?? {});
  const spare = own.filter(
    ({ name }) => !Object.hasOwn(input.columns, name) && !locating.includes(JSON.stringify(name)),
  );
  // Where a table only lacks a column, another of the same type is no reason to guess.
  const isRenamed = lacking.length === wanted.length || spare.length === lacking.length;
  const pairs = lacking.flatMap(([name, type]) => {
    const alike = spare.filter((one) => one.type === type);
    const known = aliases[name] ?? input.options?.aliases?.[name];
    return spare.flatMap((one) => {
      const isOnly = isRenamed && alike.length === 1 && alike[0] === one;
      const score = one.name === known ? 2 : similarity(name, one.name) || (isOnly ? 0.1 : 0);
      const bonus = one.type === type ? 0.05 : 0;
      return score > 0 && serves(one.type, type)
        ? { name, own: one.name, score: score + bonus }
        : [];
    });
  });
  const guesses = new Map<string, string>();
  for (const pair of pairs.sort((a, b) => b.score - a.score)) {
    if (!guesses.has(pair.name) && ![...guesses.values()].includes(pair.own))
      guesses.set(pair.name, pair.own);
  }
  return lacking.map(([name, type]) => ({
    name,
    candidates: own.flatMap((one) => (serves(one.type, type) ? one.name : [])),
    guess: guesses.get(name),
  }));
}
