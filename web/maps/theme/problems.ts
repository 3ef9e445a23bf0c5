/** What this device cannot show of a map's words and house style. Call it once those are loaded. */

import type { Fact } from "../../library/runtime/facts.ts";
import { scriptsLacking } from "../adapter/letters.ts";
import { fact } from "../codes.ts";
import { createContext } from "../images.ts";
import { wordsOf } from "../overlay/draw.ts";
import { familiesOf } from "../overlay/pen.ts";
import type { Sheet } from "../overlay/sheet.ts";
import { logoOf } from "./logo.ts";
import { themeIn } from "./options.ts";

const BUILT_IN = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{sc=Thai}]/gu;

/** A font that is absent is as wide as whichever stands in for it. */
function isOnDevice(family: string): boolean {
  const context = createContext();
  const widthIn = (font: string) =>
    Object.assign(context, { font: `40px ${font}` }).measureText("Wilm 019").width;
  return ["monospace", "serif"].some(
    (other) => widthIn(`"${family}", ${other}`) !== widthIn(other),
  );
}

export function letteringProblems(sheet: Sheet): Fact[] {
  const { font, titleFont, logo } = themeIn(sheet.style) ?? {};
  const firsts = [...new Set([font, titleFont].map((one) => familiesOf(one)[0] ?? ""))];
  const absent = firsts.filter((family) => !family.startsWith("Tabwire ") && !isOnDevice(family));
  const words = wordsOf(sheet).join("").replace(BUILT_IN, "");
  const scripts = scriptsLacking(words, familiesOf(font));
  return [
    ...absent.map((font) => fact("font-absent", { font })),
    ...(scripts[0] ? [fact("letters-missing", { scripts })] : []),
    ...(logo && !logoOf(sheet.style) ? [fact("logo-broken")] : []),
  ];
}
