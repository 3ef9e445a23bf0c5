/** A tooltip's sentence, such as "{name}: {rate:.1%}". No I/O. */

import { formatSpecifier } from "d3-format";
import { attempt, uniq } from "es-toolkit";

export interface Slot {
  column: string;
  /** One of d3-format's specifiers. */
  format?: string;
}

/** A doubled brace stands for one. */
const PIECES = /\{\{|\}\}|\{([^{}]+)\}/g;

export const isSentence = (given: unknown): given is string =>
  typeof given === "string" && /\{[^{}]+\}/.test(given);

/** d3 takes any letter for a type, and passes over those that it does not know. */
export const isFormat = (format: string): boolean =>
  /^[efgrs%pbodxXcn]?$/.test(attempt(() => formatSpecifier(format))[1]?.type ?? "?");

/** A column's name may have a colon of its own, as `addr:street` has. */
function slotOf(inner: string, columns: string[]): Slot {
  const at = inner.lastIndexOf(":");
  const [column, format] = [inner.slice(0, at), inner.slice(at + 1)];
  const isWhole =
    at < 0 || columns.includes(inner) || !(columns.includes(column) || isFormat(format));
  return isWhole ? { column: inner } : { column, format };
}

export const slotsIn = (sentence: string, columns: string[] = []): Slot[] =>
  [...sentence.matchAll(PIECES)].flatMap(([, inner]) => (inner ? slotOf(inner, columns) : []));

export const filled = (sentence: string, columns: string[], fill: (slot: Slot) => string): string =>
  sentence.replace(
    PIECES,
    (piece, inner) => (inner ? fill(slotOf(inner, columns)) : piece[0]) ?? "",
  );

/** The columns that it shows. It throws at a format that is not valid, or not for that column. */
export function columnsIn(sentence: string, all: { name: string; type: string }[] = []): string[] {
  const slots = slotsIn(
    sentence,
    all.map(({ name }) => name),
  );
  for (const { column, format } of slots) {
    const { type = "number" } = all.find(({ name }) => name === column) ?? {};
    if (format === undefined || (type === "number" && isFormat(format))) continue;
    const advice =
      type === "number"
        ? 'Use one of d3-format, such as ",.0f", ".1%" or "$,.2f"'
        : `That column holds ${type}, and only numbers take a format`;
    throw new TypeError(`The tooltip cannot write {${column}:${format}}. ${advice}.`);
  }
  return uniq(slots.map(({ column }) => column));
}

/** With other names for its columns, or nothing if `rename` gives none for one of them. */
export function withNames(sentence: string, rename: (name: string) => string | undefined) {
  if (slotsIn(sentence).some(({ column }) => rename(column) === undefined)) return undefined;
  return sentence.replace(PIECES, (piece, inner) => {
    if (!inner) return piece;
    const { column } = slotOf(inner, []);
    return `{${rename(column)}${inner.slice(column.length)}}`;
  });
}
