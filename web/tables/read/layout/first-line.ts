/** Whether a first line is a header, where no column of values under a word tells. */

import { folded } from "../../wording.ts";
import { isValue, type Line } from "./heading.ts";

/** Words that name a column of labels, in the languages of most tables. */
const NAME =
  /\b(name|id|code|key|label|title|type|kind|category|group|item|value|description|status|address|location|place|area|zone|site|station|country|nation|state|province|region|county|district|city|town|municipality|geo|iso\d?|from|to|origin|source|nom|pays|ville|commune|departement|nombre|pais|ciudad|estado|provincia|municipio|nome|cidade|comune|regione|naam|gemeente|ort|stadt|gemeinde|bezirk|kanton|(bundes)?land|\w*kreis)s?\b|назв|страна|город|регион|名|国家|地区|省份|城市|都道府県|지역/;

const isName = (cell: string): boolean => NAME.test(folded(cell).replaceAll("_", " "));
const cellsBelow = ([, ...body]: Line[], at: number): string[] =>
  body.map(({ cells }) => cells[at] ?? "").filter(Boolean);
const isCapitalised = (cell: string): boolean => /^\p{Lu}\p{Ll}[^_]*$/u.test(cell);

/** Nothing sets the first line's words apart: none names a column, and they are written as those below. */
export function lacksNames(lines: Line[]): boolean {
  const cells = lines[0]?.cells ?? [];
  return (
    lines.length > 2 &&
    cells.every((cell, at) => {
      const below = cellsBelow(lines, at);
      if (below.length === 0) return !cell;
      if (!isValue(cell)) return !isName(cell) && [cell, ...below].every(isCapitalised);
      // A year over counts of its own size may be one more count.
      const sizes = below.map(Number);
      return (
        sizes.every(Number.isInteger) &&
        sizes.some((size) => size < +cell * 2) &&
        sizes.some((size) => size > +cell / 2)
      );
    })
  );
}

/** Years that may go far back, as in 1, 1000, 1500, 1820, 1821: each is round, or follows the last. */
export function isYears({ cells }: Line): boolean {
  const years = cells.filter(isValue).map(Number);
  const follows = (year: number, last = year - 1) =>
    year === last + 1 || (year > last && year % 10 === 0);
  return (
    years.filter((year) => year >= 1000).length > 3 &&
    years.every((year, at) => year < 2200 && follows(year, years[at - 1]))
  );
}

/** The first line has no names, and something in common with the rows below. */
export function resemblesRows(lines: Line[]): boolean {
  const cells = lines[0]?.cells ?? [];
  const sharesWords = (cell: string, at: number) => {
    const [below, last] = [cellsBelow(lines, at), / \S+$/.exec(cell)?.[0]];
    const alike = last ? below.filter((other) => other.endsWith(last)) : [];
    return below.includes(cell) || alike.length >= below.length / 2;
  };
  const isRepeated = lines.slice(1).some((line) => String(line.cells) === String(cells));
  return (
    lacksNames(lines) &&
    !isRepeated &&
    (cells.filter(isValue).length === 1 || cells.some((cell, at) => cell && sharesWords(cell, at)))
  );
}
