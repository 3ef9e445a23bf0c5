/** How far a geocoder's answer is borne out by the text. It offers something for nearly any. No I/O. */

import { minBy, uniq } from "es-toolkit";
import { folded } from "../wording.ts";
import type { Candidate } from "./services.ts";

/** The most exact first. A row is placed by the last only once the person has accepted it. */
export const PRECISIONS = ["house", "street", "district", "town", "region", "unconfirmed"] as const;
export type Precision = (typeof PRECISIONS)[number];

const AREAS: Record<string, Precision> = {
  ...{ locality: "district", district: "district", city: "town" },
  ...{ county: "region", state: "region", country: "region" },
};
const UNSPACED = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]/u;

const wordsOf = (text: string): string[] =>
  folded(text.replace(/ß/g, "ss").replace(/['’]/g, "")).match(/[\p{L}\p{M}]+|\d+/gu) ?? [];

/** Any other short word would fit too many: "de" is no "Dunkerque". */
const ABBREVIATION =
  /^([ns][ew]?|[ewcr]|str?|ste|rd|ave?|avda|blvd|bd|dr|ln|ct|pl|pza|sq|hwy|pkwy|cir|ter|mt|ft|ul)$/;

/** "Blvd" has the letters of its word in their order, and "Hauptstr" is the start of its own. */
const shortens = (short: string, word: string): boolean =>
  ABBREVIATION.test(short)
    ? new RegExp(`^${[...short].join(".*")}`).test(word)
    : /^\D{5}/.test(short) && word.startsWith(short);

/** Whether the text has this name. Some of a street's words may be shortened, but not all. */
function has(text: string, name: string): boolean {
  const [own, words] = [wordsOf(text), wordsOf(name)];
  if (UNSPACED.test(name)) return own.join("").includes(words.join(""));
  const telling = words.filter((word) => word.length > 2 || /\d/.test(word));
  const wanted = telling.length > 0 ? telling : words;
  const isWhole = (word: string) =>
    own.some((it) => it === word || (it.length > 4 && shortens(it, word)));
  const isThere = (word: string) => isWhole(word) || own.some((it) => shortens(it, word));
  return words.some(isWhole) && wanted.every(isThere);
}

/** "Frankfurt" is enough for "Frankfurt am Main", and "Bruxelles" for "Bruxelles - Brussel". */
const hasTown = (text: string, town: string): boolean =>
  town.split(/ [-–] |\/| (?=\p{Ll})|\(/u).some((part) => /^\P{Ll}/u.test(part) && has(text, part));

function precisionOf(text: string, found: Candidate, isOnly: boolean): Precision {
  const { type, name, number, postcode, towns, state, country } = found;
  const street = found.street || (type === "street" ? name : "");
  const hasStreet = has(text, street);
  // The street's own name says nothing of the town, as in "London Road, Leeds".
  const streetWords = hasStreet ? wordsOf(street) : [];
  const rest = wordsOf(text).filter(
    (word, at, all) => !streetWords.includes(word) || all.indexOf(word) < at,
  );
  const hasPostcode =
    postcode !== "" && ` ${rest.join(" ")} `.includes(` ${wordsOf(postcode).join(" ")} `);
  const isInTown = hasPostcode || towns.some((town) => hasTown(rest.join(" "), town));
  const known = wordsOf([name, street, number, state, country].join(" "));
  const saysNoMore = rest.every((word) => known.some((it) => it === word || shortens(word, it)));
  const isThere = isInTown || (isOnly && saysNoMore) || (towns.length === 0 && !postcode);
  const area = Object.hasOwn(AREAS, type) ? AREAS[type] : undefined;
  if (area) return hasTown(text, name) || hasPostcode ? area : "unconfirmed";
  if (!isThere) return "unconfirmed";
  const [digits] = wordsOf(number);
  const hasNumber = digits !== undefined && rest.includes(digits);
  if (type !== "street" && ((hasStreet && hasNumber) || (name !== street && has(text, name))))
    return type === "house" ? "house" : "district";
  if (hasStreet) return "street";
  return isInTown ? "town" : "unconfirmed";
}

export const labelOf = ({ name, street, number, postcode, towns, country }: Candidate): string =>
  uniq(
    [name, `${street} ${number}`, `${postcode} ${towns[0] ?? ""}`, country].map((it) => it.trim()),
  )
    .filter(Boolean)
    .join(", ");

/** The most exact of the candidates, and of equals the geocoder's first. */
export function bestOf(text: string, candidates: Candidate[]) {
  const namesakes = candidates.filter(({ name, street }) => has(text, street) || has(text, name));
  const isOnly = new Set(namesakes.map(({ towns }) => towns[0])).size === 1;
  const judged = candidates.map((it) => ({ ...it, precision: precisionOf(text, it, isOnly) }));
  return minBy(judged, ({ precision }) => PRECISIONS.indexOf(precision));
}
