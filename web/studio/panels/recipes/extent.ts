/** Whether a view that was written for one table suits another. No I/O. */

import type { Bounds } from "tabwire/maps/style";

/** In degrees, so that a single point has an area. */
const MARGIN = 0.25;

export const areaOf = ([west, south, east, north]: Bounds): number =>
  Math.max(0, east - west + 2 * MARGIN) * Math.max(0, north - south + 2 * MARGIN);

/** The area that two have in common, in whichever copy of the world that is largest. */
export function overlapOf(one: Bounds, [west, south, east, north]: Bounds): number {
  const areas = [-360, 0, 360].map((turn) =>
    areaOf([
      Math.max(one[0], west + turn),
      Math.max(one[1], south),
      Math.min(one[2], east + turn),
      Math.min(one[3], north),
    ]),
  );
  return Math.max(...areas);
}

/** Next month's rows cover about the same ground. Another country's, or one city's, do not. */
export const isElsewhere = (was: Bounds, is: Bounds): boolean =>
  overlapOf(was, is) < 0.15 * Math.max(areaOf(was), areaOf(is));

/** Code that takes its view from the data needs no help. */
export const followsData = (code: string): boolean => /\bgeo\.(bounds|draw|project)\(/.test(code);

export const fittingCode = (dataset: string): string =>
  `const { clientWidth: width, clientHeight: height } = map.getContainer();
const padding = { top: height / 7, bottom: height / 5, left: width / 8, right: width / 8 };
map.fitBounds(geo.bounds(datasets.get(${JSON.stringify(dataset)})),
  { padding, maxZoom: 15, bearing: map.getBearing(), animate: false });`;
