import { type Column, lengthOf, type TextColumn, textAt } from "./column.ts";
import { frequencies } from "./stats.ts";

/** Beyond this many different texts, collation would hold the page for seconds. */
const MOST_COLLATED = 50_000;

function ranksOf(column: TextColumn): Float64Array {
  const texts = frequencies(column).map(([text]) => text);
  const collator = new Intl.Collator(undefined, { numeric: true });
  texts.sort(texts.length <= MOST_COLLATED ? collator.compare : undefined);
  const ranks = new Map<string, number>();
  for (const text of texts) ranks.set(text, ranks.size);
  return new Float64Array(column.ends.length).map((_, at) => ranks.get(textAt(column, at)) ?? NaN);
}

/** Row numbers in the order of a column. Ties keep the file's order, and missing cells come last. */
export function orderBy(column: Column, descending: boolean): Uint32Array {
  const keys = (column.type === "text" ? ranksOf(column) : column.values).map((key) => {
    if (Number.isNaN(key)) return Infinity;
    return descending ? -key : key;
  });
  const rows = new Uint32Array(lengthOf(column)).map((_, row) => row);
  return rows.sort((a, b) => (keys[a] ?? 0) - (keys[b] ?? 0) || a - b);
}
