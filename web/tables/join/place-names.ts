/** The keys by which differently written names of one place match. */

import { folded } from "../wording.ts";

const FILLERS = new Set(["the", "of", "and"]);
const SHORT_FORMS = new Map(
  Object.entries({ saint: "st", sainte: "ste", fort: "ft", mount: "mt" }),
);

/** What is left of a name without case, accents, punctuation, spacing and leading zeros. */
export function placeKey(name: string): string {
  const plain = /^[ -~]*$/.test(name) ? name.toLowerCase() : folded(name).replaceAll("臺", "台");
  const words = plain.match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
  const telling = words.length > 1 ? words.filter((word) => !FILLERS.has(word)) : words;
  return telling.map((word) => SHORT_FORMS.get(word) ?? word.replace(/^0+(?=\d)/, "")).join("");
}

/** Words that only say what kind of region it is, or join it to its name. */
const REGION_WORDS = new RegExp(
  `(?<![\\p{L}\\d])(${`prov|municipiul|mun|judetul|varmegye|tp|p\\.\\s?a|auton|provinc\\w+|region\\w*|state|estado|etat|depart\\w+|county|district|distrito|prefecture|oblast\\w*|
  kra[ijy]|respublika|republic|governorate|muhafazat|voivodeship|wojewodztwo|canton|kanton|sheng|shi|
  zizhiqu|autonomous|autonoma|comunidad|foral|tinh|lan|maakond|apskritis|zupanija|megye|wilaya|division|
  parish|municipality|city|ciudad|nct|dki|kep|kepulauan|provinsi|область|обл|край|республика|респ|город|г|авт|автономн\\p{L}+|округ|ао|
  ken|fu|de|del|di|du|des|la|le|al|el|of|the`.replace(
    /\s/g,
    "",
  )})(?![\\p{L}\\d])|(壮族|回族|维吾尔)?自治区$|[省市県縣府州]$|${folded("(특별|광역)?(자치)?(시|도)")}$`,
  "gu",
);

/** A region's name without those words, as "Aichi" for "Aichi Prefecture". */
export const bareKey = (name: string): string => placeKey(folded(name).replace(REGION_WORDS, " "));
