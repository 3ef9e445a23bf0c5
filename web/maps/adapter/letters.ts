/** Finds labels that show as empty boxes, because no font on this device has their letters. */

import { once } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import { createContext } from "../images.ts";
import type { Layer } from "./style.ts";

/** MapLibre draws these with the device's fonts even where the style has a server for glyphs. */
const ALWAYS_LOCAL =
  "Han Hangul Hiragana Katakana Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada " +
  "Malayalam Sinhala Thai Lao Tibetan Myanmar Khmer";
const OTHERS = "Arabic Hebrew Armenian Georgian Ethiopic Thaana Syriac Mongolian Tifinagh Cherokee";
const USUAL_NAMES: Record<string, string> = { Han: "Chinese", Hangul: "Korean" };
const SCRIPTS = `${ALWAYS_LOCAL} ${OTHERS}`.split(" ").map((name) => ({
  name: USUAL_NAMES[name] ?? name,
  isLocal: ALWAYS_LOCAL.split(" ").includes(name),
  pattern: new RegExp(`\\p{Script=${name}}`, "u"),
}));
/** Letters that are not in the scripts which every device has. */
const RARE = /(?![\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Script=Common}])\p{L}/gu;
/** No font has this, so it is drawn as the box. */
const NO_LETTER = "\u{10FFFF}";
const SIZE = 16;

const contextOf = once(() => createContext(2 * SIZE, 2 * SIZE));
/** By font and letter. */
const pictures = new Map<string, string>();

function pictureOf(letter: string, font: string): string {
  const [context, known] = [contextOf(), pictures.get(font + letter)];
  if (known !== undefined) return known;
  context.clearRect(0, 0, 2 * SIZE, 2 * SIZE);
  context.font = font;
  context.fillText(letter, 0, SIZE);
  const { data } = context.getImageData(0, 0, 2 * SIZE, 2 * SIZE);
  const hash = String(data.reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0));
  pictures.set(font + letter, hash);
  return hash;
}

/** The scripts of the letters that `font` lacks. With `isServed`, only those that no server gives. */
function lackingIn(text: string, font: string, isServed = false): string[] {
  return (text.match(RARE) ?? []).flatMap((letter) => {
    const script = SCRIPTS.find(({ pattern }) => pattern.test(letter));
    const isBox = pictureOf(letter, font) === pictureOf(NO_LETTER, font);
    return isBox && (!isServed || script?.isLocal) ? (script?.name ?? "some") : [];
  });
}

/** Of a title or a legend, whose fonts have been loaded. */
export const scriptsLacking = (text: string, families: string[]): string[] =>
  [...new Set(lackingIn(text, `${SIZE}px "${families.join('", "')}", sans-serif`))].sort();

/** Of the labels in view. A message names scripts and never letters, which may be a table's cells. */
export function missingLetters(map: MapLibre, layers: Layer[]): (Fact & { layer: string })[] {
  const lettered = layers.filter(({ id, layout }) => layout?.["text-field"] && map.getLayer(id));
  if (lettered.length === 0) return [];
  // MapLibre adds the files of the style's `font-faces` to the page's fonts.
  const loaded = [...document.fonts].filter(({ status }) => status === "loaded");
  const families = new Set(loaded.map(({ family }) => `"${family.replaceAll('"', "")}"`));
  const own = [...families].filter((family) => !family.startsWith('"Tabwire '));
  const hasServer = Boolean(map.getGlyphs());
  const lacking = new Map<string, Set<string>>();
  for (const { layer } of map.queryRenderedFeatures({ layers: lettered.map(({ id }) => id) })) {
    const { "text-field": text, "text-font": named } = Object(layer.layout);
    const font = `${SIZE}px ${[...(named ? own : []), "sans-serif"].join()}`;
    for (const script of lackingIn(String(text), font, hasServer))
      lacking.set(layer.id, (lacking.get(layer.id) ?? new Set()).add(script));
  }
  return [...lacking].map(([layer, scripts]) => ({
    layer,
    ...fact("font-missing", { layer, scripts: [...scripts].sort() }),
  }));
}
