/** What the model is told of thinning. */

import type { Table } from "../../tables/columns/table.ts";
import { quoted } from "../../tables/wording.ts";
import { cutterOf } from "./cutter.ts";
import { WEIGHT } from "./demand.ts";
import type { Thinning } from "./server.ts";

export function thinningNote(id: string, table: Table): string | undefined {
  const strides = cutterOf(table).strides();
  if (strides.length === 0) return undefined;
  return (
    `${quoted(id)} is thinned at low zooms (nothing to mend): up to zoom ${strides.length - 1} an ` +
    `even random sample is drawn, at least 1 row in ${strides[0]}. A layer's filter applies first, ` +
    "and extremes and rare categories are kept. Heat maps and geo.bin count every row: " +
    `heatmap-weight gets multiplied by ["get", "${WEIGHT}"], the rows that a feature stands for.`
  );
}

export function thinningNow({ id, share, merged }: Thinning): string {
  const ways = [
    ...(share < 1 ? [`about 1 row in ${Math.round(1 / share)} is drawn`] : []),
    ...(merged ? ["shapes smaller than a pixel share pixels"] : []),
  ];
  return `At this zoom, of ${quoted(id)} ${ways.join(", and ")}: count in the dataset, not on the map.`;
}
