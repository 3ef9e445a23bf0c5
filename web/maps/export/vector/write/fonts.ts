/** Chooses among the font files of `web/build/print-fonts.mjs`, and loads those that a scene needs. */

import sansRanges from "@fontsource/noto-sans/unicode.json";
import chineseRanges from "@fontsource/noto-sans-sc/unicode.json";
import { fetchAsset } from "../../../assets.ts";
import { type Scene, type Text, textsIn } from "../scene.ts";
import { faces, subsets } from "./fonts.json";

export interface FontFile {
  name: string;
  family: string;
  face: Text["face"];
  /** As in CSS. */
  range: string;
}

/** Letters that one file holds. Without a file, none does. */
export interface Run {
  text: string;
  file: FontFile | undefined;
}

function withSpans(file: FontFile) {
  const spans = file.range
    .split(",")
    .map((span) => span.slice(2).split("-"))
    .map((ends) => ends.map((end) => Number.parseInt(end, 16)));
  const has = (code: number) => spans.some(([low = 0, high = low]) => code >= low && code <= high);
  return { file, has };
}

const CHINESE = Object.entries(chineseRanges)
  .filter(([slice]) => slice.startsWith("["))
  .map(([slice, range]) => {
    const name = `noto-sans-sc-${slice.slice(1, -1)}-400-normal.woff`;
    return withSpans({ name, family: "Noto Sans SC", face: "regular", range });
  });

const filesOf = (face: Text["face"]) => [
  ...subsets.map((subset) => {
    const range = sansRanges[subset as keyof typeof sansRanges];
    const name = `noto-sans-${subset}-${faces[face]}.woff`;
    return withSpans({ name, family: "Noto Sans", face, range });
  }),
  ...CHINESE,
];
const FILES = { regular: filesOf("regular"), bold: filesOf("bold"), italic: filesOf("italic") };

export function runsOf({ text, face }: Text): Run[] {
  const runs: Run[] = [];
  for (const letter of text.normalize()) {
    const file = FILES[face].find(({ has }) => has(letter.codePointAt(0) ?? 0))?.file;
    const last = runs.at(-1);
    if (last && last.file === file) last.text += letter;
    else runs.push({ text: letter, file });
  }
  return runs;
}

export async function fontsOf({ groups }: Scene): Promise<Map<FontFile, Blob>> {
  const files = new Set([...textsIn(groups)].flatMap(runsOf).flatMap(({ file }) => file ?? []));
  const load = async (file: FontFile) => [file, await fetchAsset(`print/${file.name}`)] as const;
  return new Map(await Promise.all([...files].map(load)));
}
