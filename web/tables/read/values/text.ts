/** Columns that stay text. */

import { type Column, packTexts, type Texts, textAt } from "../../columns/column.ts";
import { MISSING_TEXTS } from "./missing-words.ts";

export function asText(name: string, cells: Texts): Column {
  const { text, ends } = cells;
  const missing = MISSING_TEXTS.filter((word) => text.includes(word));
  // Spreadsheets are told to keep a code's zeros with ="007".
  const guarded = text.includes('="');
  if (missing.length === 0 && !guarded) return { name, type: "text", text, ends };
  const cleaned = packTexts(ends.length, (row) => {
    const cell = textAt(cells, row);
    if (missing.includes(cell)) return "";
    return guarded ? cell.replace(/^="([^"]*)"$/, "$1") : cell;
  });
  return { name, type: "text", ...cleaned };
}

const INDENT = /^\.+(?=\p{Lu})/u;

/** Statistical tables indent the parts of a total with dots, as in ".Alabama" under "South". */
export function isIndented(cells: Texts): boolean {
  const rows = Math.min(cells.ends.length, 200);
  const sample = Array.from({ length: rows }, (_, row) => textAt(cells, row));
  const indented = sample.filter((cell) => INDENT.test(cell) && /\p{Ll}/u.test(cell));
  return indented.length > 1 && indented.length >= rows / 3;
}

export function withoutIndents(cells: Texts): Texts {
  return packTexts(cells.ends.length, (row) => textAt(cells, row).replace(INDENT, ""));
}

/** A Mac stores an accent apart from its letter, which would make two categories of one word. */
export function composed(cells: Texts): Texts {
  if (!/[\u0300-\u036f\u3099\u309a]/.test(cells.text)) return cells;
  return packTexts(cells.ends.length, (row) => textAt(cells, row).normalize());
}
