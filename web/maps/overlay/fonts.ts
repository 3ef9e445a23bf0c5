/** The overlay's lettering: the basemap's own font files, so that it is the same on any machine. */

import unicodeRanges from "@fontsource/noto-sans/unicode.json";
import contents from "../basemap/contents.json";
import { FAMILY } from "./pen.ts";

/** Each file is fetched only once a letter needs it. */
export function declareFonts(addressOf: (path: string) => string): void {
  for (const weight of ["400", "700"]) {
    for (const subset of contents.subsets) {
      const address = addressOf(`fonts/noto-sans-${subset}-${weight}-normal.woff2`);
      const unicodeRange = unicodeRanges[subset as keyof typeof unicodeRanges];
      document.fonts.add(new FontFace(FAMILY, `url("${address}")`, { weight, unicodeRange }));
    }
  }
}
