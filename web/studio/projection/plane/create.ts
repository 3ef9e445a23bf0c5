import { coordinateSystems } from "tabwire/datasets";
import { ALBERS_USA, type PlaneSpec } from "../stored.ts";
import type { Plane } from "./plane.ts";
import { singlePlane } from "./single.ts";
import { usaPlane } from "./usa.ts";

export async function createPlane({ definition, shift, area }: PlaneSpec): Promise<Plane> {
  if (definition === ALBERS_USA) return usaPlane;
  return singlePlane((await coordinateSystems()).systemFrom(definition, shift), area);
}
