/** The sheet that a vector export is laid out on. */

/** In millimetres. */
export interface Page {
  width: number;
  height: number;
}

/** At 100 pixels to the inch, a label of 11 pixels prints at 8 points. The PNG sizes do the same. */
export const PIXELS_PER_MM = 100 / 25.4;

export const [SHORTEST_MM, LONGEST_MM] = [30, 1200];
