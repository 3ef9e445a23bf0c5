/** The coordinate systems that are known by code and by name. */

import { folded } from "../../wording.ts";
import { type Assets, unpackAsset } from "./proj.ts";

export interface SystemName {
  code: string;
  name: string;
  region: string;
}

/** The name is Esri's. */
interface System extends SystemName {
  /** PROJ's name for it. */
  alias?: string;
  /** WKT, for the few that are newer than PROJ's database. */
  definition?: string;
}

const wordsIn = (text: string): string[] =>
  folded(text)
    .replace(/\b(wgs|nad|etrs|ed|osgb|gda|rgf) ?(?:19)?(\d\d)\b/g, "$1$2")
    .match(/[\p{L}\d]+/gu) ?? [];

const indexed = (system: System) => ({
  system,
  named: wordsIn(system.name),
  aliased: wordsIn(system.alias ?? ""),
  placed: wordsIn(`${system.region} ${system.code}`),
});
const loaded = new WeakMap<Assets, ReturnType<typeof indexed>[]>();

async function systemsIn(assets: Assets) {
  if (!loaded.has(assets))
    loaded.set(assets, (await (await unpackAsset(assets, "names")).json()).map(indexed));
  return loaded.get(assets) ?? [];
}

/** "EPSG:27700" from 27700, "epsg:27700", or a URN or address that ends in it. */
export function codeIn(text: string): string | undefined {
  if (/^\S*CRS:?84$/i.test(text) || /^WGS ?(19)?84$/i.test(text)) return "EPSG:4326";
  const [, authority = "EPSG", number] =
    /^(?:[^\s[]*(EPSG|ESRI)(?:[^\s[]*[:/#=]| ?))? ?(\d+)$/i.exec(text) ?? [];
  return number && `${authority.toUpperCase()}:${number}`;
}

/** Those whose code, name or region has all the words; the ones named just so come first. */
export async function searchSystems(assets: Assets, text: string, most: number) {
  const wanted = wordsIn(text);
  const code = codeIn(text.trim());
  const within = (words: string[]) => (word: string) => words.some((one) => one.startsWith(word));
  const scored = (await systemsIn(assets)).flatMap(({ system, named, aliased, placed }) => {
    if (system.code === code) return { system, score: -1000 };
    const missing = wanted.filter((word) => !within(named)(word) && !within(aliased)(word));
    if (wanted.length === 0 || !missing.every(within(placed))) return [];
    const score = missing.length * 10 + named.length + (system.code.startsWith("EPSG") ? 0 : 3);
    return { system, score };
  });
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, most)
    .map(({ system: { code, name, region } }): SystemName => ({ code, name, region }));
}

/** The system with just this code or name. Nothing less will do, as a near one is simply elsewhere. */
export async function findSystem(assets: Assets, text: string): Promise<System | undefined> {
  const [systems, code, words] = [await systemsIn(assets), codeIn(text), String(wordsIn(text))];
  if (code) return systems.find(({ system }) => system.code.slice(4) === code.slice(4))?.system;
  const named = systems.filter(({ named }) => String(named) === words);
  const [only, another] = named[0]
    ? named
    : systems.filter(({ aliased }) => String(aliased) === words);
  return another || !words ? undefined : only?.system;
}
