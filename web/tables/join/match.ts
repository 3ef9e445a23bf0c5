/** Decides which row of the other side each key means. */

import { suggest } from "../../library/runtime/nearest.ts";
import { type Column, cellAt } from "../columns/column.ts";
import { columnOf, objectAt, type Table } from "../columns/table.ts";
import { folded } from "../wording.ts";
import { type Atlas, addTo, lookUp } from "./atlas.ts";

/** One way to look keys up: a column of a dataset, or a kind of key of an atlas. */
export interface Target {
  name: string;
  /** The rows that a key is, strictly, of this kind. */
  strict(parts: string[]): number[];
  /** The same, with other kinds to fall back on, as real columns mix codes and names. */
  lenient(parts: string[]): number[];
  /** The one candidate that dwarfs all others, if there is one. */
  dominant?(rows: number[]): number | undefined;
  /** A key that means this row alone, for a person to choose. */
  label(row: number): string;
  /** What else the row goes by, which a misspelt key may be nearer to. */
  names?(row: number): string[];
}

export const JOINT = "\x1f";
const DOMINANCE = 10;
const SAMPLED_KEYS = 2000;

export function keyAt(columns: Column[], row: number): string {
  return columns.map((column) => cellAt(column, row) ?? "").join(JOINT);
}

/** Two key columns may come in either order: a county then its state, or the reverse. */
export function atlasTargets(atlas: Atlas, on: string[] | undefined, to: string[] | undefined) {
  const targets = targetsByKind(atlas, to);
  if (on?.length !== 2 || to) return targets;
  const reversed = targets.map(
    (target): Target => ({
      ...target,
      name: `${target.name}, in the reverse order`,
      strict: (parts) => target.strict(parts.toReversed()),
      lenient: (parts) => target.lenient(parts.toReversed()),
    }),
  );
  return [...targets, ...reversed];
}

export function labelIn({ table }: Atlas, row: number): string {
  const { name, state, country } = objectAt(table, row);
  return [name, state ?? country].filter(Boolean).join(", ");
}

function targetsByKind(atlas: Atlas, to: string[] | undefined): Target[] {
  const kinds = [...atlas.keys.keys()];
  const [wanted] = to ?? [];
  if (wanted !== undefined && !kinds.includes(wanted)) {
    throw new Error(`"${wanted}" is no kind of key here. ${suggest(wanted, kinds)} Or omit "to".`);
  }
  const population = (row = -1) => atlas.entries[row]?.population ?? 0;
  return (wanted === undefined ? kinds : [wanted]).map((kind) => ({
    name: kind,
    strict: (parts) => lookUp(atlas, [kind], parts),
    lenient(parts) {
      const [key = ""] = parts;
      // A stray number or a short unknown code must not pass for a name in some language.
      const fallbacks = kinds.filter((other) => {
        if (/^\d+$/.test(key)) return false;
        return other !== "translation" || !/^[A-Za-z]{1,3}$/.test(key);
      });
      return lookUp(
        atlas,
        kind === "translation" ? [...fallbacks, kind] : [kind, ...fallbacks],
        parts,
      );
    },
    label: (row) => labelIn(atlas, row),
    dominant(rows) {
      const [first, second] = rows.toSorted((a, b) => population(b) - population(a));
      return population(first) > DOMINANCE * population(second) ? first : undefined;
    },
  }));
}

function looseKey(key: string): string {
  const plain = /^[ -~]*$/.test(key) ? key.toLowerCase() : folded(key);
  return plain
    .split(JOINT)
    .map((part) =>
      part
        .trim()
        .replace(/\s+/g, " ")
        .replace(/^0+(?=\d+$)/, ""),
    )
    .join(JOINT);
}

function columnsTarget(table: Table, columns: Column[]): Target {
  let index: Map<string, number[]> | undefined;
  const find = (parts: string[]) => {
    if (!index) {
      index = new Map();
      for (let row = 0; row < table.length; row++) addTo(index, looseKey(keyAt(columns, row)), row);
    }
    const key = (parts.length < columns.length ? parts.join().split(", ") : parts).join(JOINT);
    const rows = index.get(looseKey(key)) ?? [];
    const exact = rows.length > 1 ? rows.filter((row) => keyAt(columns, row) === key) : rows;
    return exact.length > 0 ? exact : rows;
  };
  const label = (row: number) => keyAt(columns, row).replaceAll(JOINT, ", ");
  return { name: columns.map(({ name }) => name).join(", "), strict: find, lenient: find, label };
}

function mayBeKey(column: Column): boolean {
  if (column.type === "text") return column.text.length > 0;
  return column.type === "number" && !column.values.some((value) => value % 1);
}

export function tableTargets(table: Table, on: string[] | undefined, to: string[] | undefined) {
  const shared = on?.every((name) => table.columns.some((column) => column.name === name));
  const names = to ?? (shared || (on && on.length > 1) ? on : undefined);
  if (on && names && on.length !== names.length) {
    throw new Error('"on" and "to" must name the same number of columns.');
  }
  return keySets(table, names).map((columns) => columnsTarget(table, columns));
}

export function sampleKeys(columns: Column[], length: number): string[][] {
  const keys = new Set<string>();
  const step = Math.ceil(length / (SAMPLED_KEYS * 10));
  for (let row = 0; row < length; row += step) keys.add(keyAt(columns, row));
  keys.delete("");
  const every = Math.ceil(keys.size / SAMPLED_KEYS);
  return [...keys].filter((_, at) => at % every === 0).map((key) => key.split(JOINT));
}

/** The columns that `on` names, or else each that could be a key. */
export function keySets(table: Table, on: string[] | undefined): Column[][] {
  if (on) return [on.map((name) => columnOf(table, name))];
  return table.columns.filter(mayBeKey).map((column) => [column]);
}

export interface Pairing {
  columns: Column[];
  target: Target;
}

const KEY_NAME =
  /fips|geoid|iso|m49|code|key|\b(id|fp|no|nr)\b|(state|county)fp|country|state|county|zip|post|plz/;
const MEASURE_NAME =
  /\b(rank|count|total|sum|number|num|n|pop|population|score|rate|size|area|per)\b/;

/** Any small whole numbers match some numeric code, so their column's name must say they are one. */
function isKeyByName({ name, type }: Column, target: Target): boolean {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  const isSame = name.toLowerCase() === target.name.toLowerCase();
  return type !== "number" || isSame || (KEY_NAME.test(words) && !MEASURE_NAME.test(words));
}

/**
 * The key column and the kind of key under which most keys match, with a runner-up that matches
 * as well and means something else.
 */
export function choosePairing(table: Table, on: string[] | undefined, targets: Target[]) {
  const sets = keySets(table, on);
  const scored = sets.flatMap((columns) => {
    const keys = sampleKeys(columns, table.length);
    const allowed = targets.filter((target) => on || isKeyByName(columns[0] as Column, target));
    return allowed.map((target) => {
      const found = keys.map((key) => target.strict(key));
      const hits = found.reduce((sum, { length }) => sum + (length > 1 ? 0.6 : length), 0);
      const share = hits / Math.max(1, keys.length);
      const score = share * (1 + Math.log10(1 + hits) / 10);
      return { columns, target, score };
    });
  });
  const [best, ...others] = scored.sort((a, b) => b.score - a.score);
  if (!best || (best.score === 0 && !on)) return undefined;
  const meaning = ({ columns, target }: Pairing, row: number) =>
    target.lenient(keyAt(columns, row).split(JOINT));
  const rows = Array.from({ length: Math.min(table.length, 200) }, (_, row) => row);
  const rival = others.find((other) => {
    if (other.score <= best.score * 0.95) return false;
    const clashes = rows.filter((row) => {
      const [ours, theirs] = [meaning(best, row), meaning(other, row)];
      return ours.length === 1 && theirs.length === 1 && ours[0] !== theirs[0];
    });
    return clashes.length > rows.length / 4;
  });
  return { best, rival };
}
