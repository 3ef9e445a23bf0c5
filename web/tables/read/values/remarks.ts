/** What the person should know of a column, once it is read. */

import { counted, quoted } from "../../wording.ts";
import type { Attempt } from "./column.ts";
import { AMBIGUOUS_ZONES } from "./zones.ts";

const NOUNS = { number: "number", date: "date", boolean: "truth value", text: "text" };
const LISTED_ROWS = 50;
export const AS_WRITTEN = 'To keep them, choose "Numbers as written".';

function misfitsOf({ scan, how }: Attempt): string {
  const noun = how.form === "degrees" ? "coordinate" : NOUNS[how.type];
  return `${counted(scan.misfits, "cell")} with no ${noun} (the first in row ${scan.firstMisfit})`;
}

export function staysText(nearly: Attempt): string {
  return (
    `${quoted(nearly.how.name)} stays text: it has ${misfitsOf(nearly)}. ` +
    "Changing its type makes those missing."
  );
}

export function notesOn(attempt: Attempt): string[] {
  const { how, column, scan, marks } = attempt;
  const notes: string[] = [];
  if (scan.misfits > 0) notes.push(`has ${misfitsOf(attempt)}, taken as missing.`);
  if (marks.units.size > 1) notes.push("mixes units or currencies; none was converted.");
  if (marks.bounds > 0) {
    const way =
      how.form === "bottom-coded"
        ? ' If a final minus is a sign, choose "Numbers as written".'
        : "";
    notes.push(
      `has ${counted(marks.bounds, "open-ended value")}, such as "or more", each read as its limit.${way}`,
    );
  }
  if (marks.magnitudes.size > 0 && marks.units.size === 0) {
    notes.push("has letters or words that were read as thousands, millions or the like.");
  }
  if (how.form === "serial") {
    notes.push("was read as a spreadsheet's count of days. If it is no date, change its type.");
  }
  for (const zone of marks.zones) {
    const meaning = AMBIGUOUS_ZONES[zone];
    if (meaning) notes.push(`has the time zone ${zone}, which was taken for ${meaning}.`);
  }
  if (column.type === "text" && column.text.includes("\ufffd")) {
    const count = counted(column.text.split("\ufffd").length - 1, "damaged character");
    notes.push(`has ${count}, shown as \ufffd. Try another encoding.`);
  }
  return notes.map((note) => `${quoted(how.name)} ${note}`);
}

/** These quote cells, so they go with the file's own words, not with the notes. */
export function flagsOf({ how, marks }: Attempt): string[] {
  return [...marks.flags].map(([flag, rows]) => {
    const shown = rows.slice(0, LISTED_ROWS).map((row) => row + 1);
    const more = rows.length > shown.length ? ` and ${rows.length - shown.length} more` : "";
    const where = `${rows.length > 1 ? "rows" : "row"} ${shown.join(", ")}${more}`;
    return `${quoted(how.name)} has the flag ${quoted(flag)} in ${where}.`;
  });
}
