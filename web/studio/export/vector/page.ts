/** The sheet that a vector export is laid out on. */

import { t } from "tabwire/ui";

/** In millimetres. */
export interface Page {
  width: number;
  height: number;
}

/** At 100 pixels to the inch, a label of 11 pixels prints at 8 points. The PNG sizes do the same. */
export const PIXELS_PER_MM = 100 / 25.4;

const [SHORTEST, LONGEST] = [30, 1200];

export function checkPage({ width, height }: Page): void {
  if ([width, height].every((side) => side >= SHORTEST && side <= LONGEST)) return;
  throw new RangeError(t("Each side of a page is from 30 to 1200 mm."));
}
