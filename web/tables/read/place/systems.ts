/** The coordinate systems that are known by code and by name. */

import { folded } from "../../wording.ts";

export const SYSTEMS_ASSET = "boundaries/coordinate-systems.json";

/** West, south, east and north. */
export type Area = [number, number, number, number];

/** The file that `web/build/coordinate-systems.mjs` writes. */
export interface Systems {
  /** `definition` is a PROJ string or WKT. `datum` is its name in Esri's WKT. */
  systems: [
    code: string,
    name: string,
    region: string,
    area: Area | null,
    definition: string,
    datum: string,
  ][];
  /** From a datum to WGS 84, by `datumKey`. */
  shifts: Record<string, number[]>;
}

export interface SystemName {
  code: string;
  name: string;
  region: string;
}

export const datumKey = (name: string): string => name.toLowerCase().replace(/^d_|[^a-z\d]/g, "");

export function parseSystems(bytes: ArrayBuffer): Systems {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** "EPSG:27700" from 27700, "epsg:27700", or a URN or address that ends in it. */
export function codeIn(text: string): string | undefined {
  if (/^\S*CRS:?84$/i.test(text) || /^WGS ?(19)?84$/i.test(text)) return "EPSG:4326";
  const [, authority = "EPSG", number] =
    /^(?:[^\s[]*(EPSG|ESRI)(?:[^\s[]*[:/#=]| ?))? ?(\d+)$/i.exec(text) ?? [];
  return number && `${authority.toUpperCase()}:${number}`;
}

const wordsIn = (text: string): string[] =>
  folded(text)
    .replace(/\b(wgs|nad|etrs|ed|osgb|gda|rgf) ?(?:19)?(\d\d)\b/g, "$1$2")
    .match(/[\p{L}\d]+/gu) ?? [];

/** Those whose code, name or region has all the words; the ones named just so come first. */
export function searchSystems({ systems }: Systems, text: string, most: number): SystemName[] {
  const wanted = wordsIn(text);
  const code = codeIn(text.trim());
  const scored = systems.flatMap(([own, name, region]) => {
    if (own === code) return { code: own, name, region, score: -1000 };
    const [named, placed] = [wordsIn(`${name}`), wordsIn(`${region} ${own}`)];
    const within = (words: string[]) => (word: string) => words.some((one) => one.startsWith(word));
    const missing = wanted.filter((word) => !within(named)(word));
    if (wanted.length === 0 || !missing.every(within(placed))) return [];
    const score = missing.length * 10 + named.length + (own.startsWith("EPSG") ? 0 : 3);
    return { code: own, name, region, score };
  });
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, most)
    .map(({ code, name, region }) => ({ code, name, region }));
}

/** The system with just this code or name. Nothing less will do, as a near one is simply elsewhere. */
export function findSystem({ systems }: Systems, text: string) {
  const code = codeIn(text);
  if (code) {
    const number = code.slice(code.indexOf(":"));
    return systems.find(([own]) => own === code) ?? systems.find(([own]) => own.endsWith(number));
  }
  const words = String(wordsIn(text));
  const named = systems.filter(([, name]) => String(wordsIn(name)) === words);
  return named.length === 1 ? named[0] : undefined;
}
