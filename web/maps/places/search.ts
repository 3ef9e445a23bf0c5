/** Finds one address or place with the geocoder. */

import type { Bounds } from "../../tables/geometry/bounds.ts";
import { bestOf, labelOf } from "../../tables/remote/precision.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { factError } from "../codes.ts";

/** The degrees that are shown around a place that comes with no extent. */
const REACH: Record<string, number> = { house: 0.002, street: 0.004, city: 0.04 };

export async function search({ services }: Workspace, text: unknown, service?: string) {
  if (typeof text !== "string" || !text.trim()) throw new Error("geo.search takes a text.");
  const [candidates = []] = await services.geocode({ texts: [text], service });
  const best = bestOf(text, candidates);
  if (!best) throw factError("no-place", { name: JSON.stringify(text) });
  const { center, precision, type } = best;
  const [[lon, lat], reach] = [center, REACH[type] ?? 0.015];
  const bounds: Bounds = best.bounds ?? [lon - reach, lat - reach, lon + reach, lat + reach];
  return { name: labelOf(best), center, bounds, precision };
}
