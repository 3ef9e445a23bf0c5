/** The order of categories that have one, such as "0-5%" and "5-10%", or "low" and "high". */

import { sortBy, uniqBy } from "es-toolkit";

const NUMBER = /(?:(?<![\d%\p{L}]\s?)[-−])?\d[\d.,]*\s?[km]?\b/iu;
const RANGE = /\d\D{0,6}?(?:[-–—~]|\s(?:to|bis|à|a|até|tot)\s|至|到)\D{0,8}\d/i;
/** As pandas and R cut numbers: "(200, 400]" or "[-inf, 0.5)". */
const INTERVAL = /^[[(](-?(?:inf|[\d.]+(?:e[-+]?\d+)?)), ?[-+]?(?:inf|[\d.]+(?:e[-+]?\d+)?)[\])]$/i;
const BELOW = /[<≤]|\b(under|below|less|fewer|up to|unter|bis|moins|menos|meno)\b|以下/i;
const ABOVE = /[>≥+]|\b(over|above|more|mehr|ab|plus|más|mais|oltre)\b|über|以上/i;

/** From the lowest to the highest. */
const LEVELS = [
  "none|nil|keine?|aucune?|ningun[oa]|nenhuma?|无",
  "minimal|negligible|lowest",
  "low|small|poor|bad|weak|minor|niedrig|gering|klein|schlecht|faible|bas|basse|baj[oa]|baix[oa]|bass[oa]|laag|низкий|低|小|差",
  "medium|middle|mid|moderate|average|fair|mittel|mäßig|moyen|moyenne|modérée?|m[eé]di[oa]|moderad[oa]|gemiddeld|средний|中",
  "high|large|good|strong|major|hoch|groß|gut|élevée?|forte?|haute?|alt[oa]|hoog|высокий|高|大|良",
  "severe|excellent|highest|优",
  "extreme|critical|extrem|extrême|extrem[oa]",
].map(
  (words) =>
    new RegExp(
      `(?<![\\p{sc=Latin}\\p{sc=Cyrillic}])(${words})(?![\\p{sc=Latin}\\p{sc=Cyrillic}])`,
      "iu",
    ),
);
const MIDDLE = 3;
const VERY = /\b(very|sehr|très|muy|muito|molto|zeer)\b|очень|极|很|非常/i;

function bandRank(label: string): number {
  const [, start] = INTERVAL.exec(label) ?? [];
  if (start) return Number(start.replace(/inf/i, "Infinity"));
  const [digits = ""] = NUMBER.exec(label) ?? [];
  const scale = /k$/i.test(digits) ? 1e3 : /m$/i.test(digits) ? 1e6 : 1;
  const plain = digits.replace(/[.,](?=\d{3}(?!\d))/g, digits.startsWith("0") ? "." : "");
  const value = Number.parseFloat(plain.replace(",", ".").replace("−", "-")) * scale;
  if (RANGE.test(label)) return value;
  return BELOW.test(label) ? -Infinity : value + (ABOVE.test(label) ? 1e-6 : -1e-6);
}

/** "Medium-high" lies between the two, and "upper middle" just above the middle. */
function levelRank(label: string): number {
  const levels = LEVELS.flatMap((words, at) => (words.test(label) ? at : []));
  const level = levels.reduce((sum, at) => sum + at, 0) / levels.length;
  const shift = /\bupper\b/i.test(label) ? 0.3 : /\blower\b/i.test(label) ? -0.3 : 0;
  return level + shift + (VERY.test(label) ? Math.sign(level - MIDDLE) / 2 : 0);
}

/** What is left of "high risk" or "low risk". Levels of one scale differ in nothing else. */
const subjectOf = (label: string): string =>
  [...LEVELS, VERY, /\b(upper|lower)\b|等|度/i, /\P{L}/gu]
    .reduce((rest, words) => rest.replace(words, ""), label)
    .toLowerCase();

/** Nothing if they have no order. One of them, such as "unknown", may stand outside it, and is left out. */
export function inOrder(labels: string[]): string[] | undefined {
  const isBand = (label: string) =>
    [RANGE, INTERVAL, BELOW, ABOVE].some((sign) => sign.test(label));
  const isBanded = labels.filter((it) => /\d/.test(it) && isBand(it)).length > labels.length / 2;
  const rank = isBanded ? bandRank : levelRank;
  const ranked = labels
    .map((label) => ({ label, rank: rank(label) }))
    .filter((it) => !Number.isNaN(it.rank));
  const isDistinct = uniqBy(ranked, (it) => it.rank).length === ranked.length;
  const isOneScale = isBanded || uniqBy(ranked, (it) => subjectOf(it.label)).length === 1;
  const fewest = ranked.length === labels.length ? 2 : Math.max(3, labels.length - 1);
  if (!isDistinct || !isOneScale || ranked.length < fewest) return undefined;
  return sortBy(ranked, ["rank"]).map(({ label }) => label);
}
