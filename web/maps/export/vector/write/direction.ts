/** Puts the parts of a line in the order in which they stand, from left to right. No I/O. */

import bidiFactory from "bidi-js";
import type { Text } from "../scene.ts";
import { type Run, runsOf } from "./fonts.ts";

const bidi = bidiFactory();
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/** fontkit turns a run of Arabic or Hebrew round by itself, and no other. */
export function runsInOrder(mark: Text): Run[] {
  const text = mark.text.normalize();
  if (!RIGHT_TO_LEFT.test(text)) return runsOf(mark);
  const levels = bidi.getEmbeddingLevels(text, mark.isRightToLeft ? "rtl" : "ltr");
  const mirrored = bidi.getMirroredCharactersMap(text, levels.levels);
  const spans: number[][] = [];
  for (const at of bidi.getReorderedIndices(text, levels)) {
    const span = spans.at(-1);
    if (span && levels.levels[at] === levels.levels[span[0] ?? 0]) span.push(at);
    else spans.push([at]);
  }
  return spans.flatMap((span) => {
    const isTurned = (levels.levels[span[0] ?? 0] ?? 0) % 2 === 1;
    const letters = span.toSorted((a, b) => a - b).map((at) => mirrored.get(at) ?? text[at]);
    const runs = runsOf({ ...mark, text: letters.join("") }).map((run) =>
      RIGHT_TO_LEFT.test(run.text) === isTurned
        ? run
        : { ...run, text: [...run.text].reverse().join("") },
    );
    return isTurned ? runs.reverse() : runs;
  });
}
