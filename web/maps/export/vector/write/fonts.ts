/** Chooses among the font files in `assets/print/`, and loads those that a scene needs. */

import sansRanges from "@fontsource/noto-sans/unicode.json";
import chineseRanges from "@fontsource/noto-sans-sc/unicode.json";
import { fetchAsset } from "../../../assets.ts";
import contents from "../../../basemap/contents.json";
import SCRIPTS from "../../../theme/fonts.json";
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

const upright = (face: Text["face"]) => (face === "bold" ? face : "regular");

const serifsOf = (face: Text["face"]) =>
  contents.subsets.map((subset) => {
    const range = sansRanges[subset as keyof typeof sansRanges];
    const name = `noto-serif-${subset}-${faces[face]}.woff`;
    return withSpans({ name, family: "Noto Serif", face, range });
  });
const SERIFS = { regular: serifsOf("regular"), bold: serifsOf("bold") };

const scriptsOf = (face: Text["face"]) =>
  Object.entries(SCRIPTS).map(([script, { family, range }]) =>
    withSpans({ name: `noto-sans-${script}-${faces[face]}.woff`, family, face, range }),
  );
const OTHER_SCRIPTS = { regular: scriptsOf("regular"), bold: scriptsOf("bold") };

/** For `font-family`, with all that stand in for a letter that the first ones lack. */
export const familyList = (first: string[] = []): string =>
  [...first, "Noto Sans", ...Object.values(SCRIPTS).map(({ family }) => family), "Noto Sans SC"]
    .map((family) => `'${String(family).replace(/['\\]/g, "")}'`)
    .concat("sans-serif")
    .join(", ");

const filesOf = (face: Text["face"]) => [
  ...OTHER_SCRIPTS[upright(face)],
  ...subsets.map((subset) => {
    const range = sansRanges[subset as keyof typeof sansRanges];
    const name = `noto-sans-${subset}-${faces[face]}.woff`;
    return withSpans({ name, family: "Noto Sans", face, range });
  }),
  ...CHINESE,
];
const FILES = { regular: filesOf("regular"), bold: filesOf("bold"), italic: filesOf("italic") };

export function runsOf({ text, face, fonts }: Text): Run[] {
  const files = [...(fonts?.includes("Noto Serif") ? SERIFS[upright(face)] : []), ...FILES[face]];
  const runs: Run[] = [];
  for (const letter of text.normalize()) {
    const file = files.find(({ has }) => has(letter.codePointAt(0) ?? 0))?.file;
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
