/** What the words of a column's name, or of a label, say about it. They are evidence, and never proof. */

import { mapValues, memoize } from "es-toolkit";
import WORDS from "./header-words.json";
import { folded } from "./wording.ts";

export type Topic = keyof typeof WORDS;

export const TOWN_TOPICS: Topic[] = ["city", "municipality"];
/** The kinds of place that lie within a country. */
export const INNER_TOPICS: Topic[] = ["region", "district", ...TOWN_TOPICS, "postcode"];
export const PLACE_TOPICS: Topic[] = ["country", ...INNER_TOPICS];

/** "startLat", "EVA_NR" and "Año2020" as "start lat", "eva nr" and "ano 2020". */
const wordsOf = (name: string): string =>
  folded(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"))
    .match(/[\p{L}\p{M}]+|\d+|%/gu)
    ?.join(" ") ?? "";

/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;

const PATTERNS = mapValues(WORDS, (list) => {
  const words = folded(list).replaceAll("*", "\\p{L}*").split("|");
  const parts = words.map((word) => (UNSPACED.test(word) ? word : `(?<![^ ])${word}(?![^ ])`));
  return {
    anywhere: new RegExp(parts.join("|"), "u"),
    whole: new RegExp(`^(${words.join("|").replaceAll("\\p{L}*", ".*")})$`, "u"),
  };
});

const wordsOfHeader = memoize(wordsOf);

/** Whether a column's name has a word of one of these topics. */
export const says = ({ name }: { name: string }, ...topics: Topic[]): boolean =>
  topics.some((topic) => PATTERNS[topic].anywhere.test(wordsOfHeader(name)));

/** Whether a text is nothing but a term of one of these topics. */
export const isTerm = (text: string, ...topics: Topic[]): boolean =>
  topics.some((topic) => PATTERNS[topic].whole.test(wordsOf(text)));
