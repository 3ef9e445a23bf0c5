/** What the model is told of thinning. */

import type { Fact } from "../../library/runtime/facts.ts";
import type { Table } from "../../tables/columns/table.ts";
import { quoted } from "../../tables/wording.ts";
import { fact } from "../codes.ts";
import { cutterOf } from "./cutter.ts";
import { WEIGHT } from "./demand.ts";
import type { Thinning } from "./server.ts";

export function thinningNote(id: string, table: Table): Fact | undefined {
  const strides = cutterOf(table).strides();
  if (strides.length === 0) return undefined;
  const sample = { zoom: strides.length - 1, stride: String(strides[0]) };
  return fact("thinned", { name: quoted(id), ...sample, weight: WEIGHT });
}

export function thinningNow({ id, share, merged }: Thinning): string {
  const ways = [
    ...(share < 1 ? [`about 1 row in ${Math.round(1 / share)} is drawn`] : []),
    ...(merged ? ["shapes smaller than a pixel share pixels"] : []),
  ];
  return `At this zoom, of ${quoted(id)} ${ways.join(", and ")}: count in the dataset, not on the map.`;
}
