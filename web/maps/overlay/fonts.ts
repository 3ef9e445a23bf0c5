/** The overlay's lettering: the basemap's own font files, so that it is the same on any machine. */

import unicodeRanges from "@fontsource/noto-sans/unicode.json";
import contents from "../basemap/contents.json";
import SCRIPTS from "../theme/fonts.json";
import { FAMILY, SERIF } from "./pen.ts";

export interface FontFile {
  family: string;
  weight: string;
  unicodeRange: string;
  path: string;
}

const filesOf = (family: string, stem: string, unicodeRange: string): FontFile[] =>
  ["400", "700"].map((weight) => ({
    ...{ family, weight, unicodeRange },
    path: `fonts/${stem}-${weight}-normal.woff2`,
  }));

const subsetsOf = (family: string, stem: string): FontFile[] =>
  contents.subsets.flatMap((subset) =>
    filesOf(family, `${stem}-${subset}`, unicodeRanges[subset as keyof typeof unicodeRanges]),
  );

export const SERIF_FILES = subsetsOf(SERIF, "noto-serif");
export const SCRIPT_FILES = Object.entries(SCRIPTS).flatMap(([script, { range }]) =>
  filesOf(FAMILY, `noto-sans-${script}`, range),
);

/** Each file is fetched only once a letter needs it. */
export function declareFonts(addressOf: (path: string) => string): void {
  const files = [...SCRIPT_FILES, ...subsetsOf(FAMILY, "noto-sans"), ...SERIF_FILES];
  for (const { family, path, ...descriptors } of files)
    document.fonts.add(new FontFace(family, `url("${addressOf(path)}")`, descriptors));
}
