/** Facts in the terms of `tabwire.Map`, where the usual words speak of JavaScript or of the studio. */

import type { Report } from "tabwire";
import { type Fact, factOf } from "tabwire/facts";
import { plainWords } from "./plain-words.ts";

const MOST_KEYS = 5;
const NAME_THE_SYSTEM =
  'name their coordinate system, as in add(table, crs="EPSG:27700") or with GeoPandas\'s set_crs.';

export const PYTHON_WORDS: Record<string, string> = {
  "shapes-projected": `The geometries hold projected or swapped coordinates, not longitude, latitude. They are not drawn: ${NAME_THE_SYSTEM}`,
  "columns-projected": `{lon} and {lat} hold projected coordinates, such as UTM metres, not degrees. They are not drawn: ${NAME_THE_SYSTEM}`,
  "none-in-degrees": `No row has a usable location, so nothing can be drawn. If they are projected, ${NAME_THE_SYSTEM}`,
  "degrees-assumed": `The table names no coordinate system, so its numbers were taken for degrees. If they are not, ${NAME_THE_SYSTEM}`,
  "bad-option": "{name} must be {wants}.{hint}",
  "rows-unplaced": "Found no place for {rows}.",
  "rows-of-other-levels": "Left out {rows} of totals or of other levels.",
  "drawing-failed":
    'The drawing "{id}" is off the map. {cause} It keeps its options, and returns with a table that suits them. Or call draw to change them.',
  "recipe-needs-table": "The recipe needs a table like {file} (columns: {columns}). Add one first.",
  "try-columns": "{cause} Try columns={guesses}",
};

/** Of the two usual sentences, the model's tells a programmer more. */
export const inPython = (fact: Fact): string =>
  Object.hasOwn(PYTHON_WORDS, fact.code ?? "") ? plainWords(fact) : fact.message;

/** The problems of a run whose code the programmer did not write. */
export function warningsOf({ problems, facts, value }: Report): string[] {
  const { unmatched } = Object(value);
  const keys = Array.isArray(unmatched) ? unmatched.filter((key) => key !== null) : [];
  const named = keys.slice(0, MOST_KEYS).map((key) => JSON.stringify(key));
  const more = keys.length > MOST_KEYS ? ' and more, in the result\'s "unmatched"' : "";
  return problems.map((line) => {
    const fact = factOf(line, facts);
    const isNamed = fact.code === "rows-unplaced" && named.length > 0;
    return inPython(fact) + (isNamed ? ` Check ${named.join(", ")}${more}.` : "");
  });
}
