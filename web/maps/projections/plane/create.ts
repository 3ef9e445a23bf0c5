import { ALBERS_USA, type PlaneSpec } from "../stored.ts";
import type { Plane } from "./plane.ts";
import { singlePlane } from "./single.ts";
import type { CoordinateSystem } from "./system.ts";
import { usaPlane } from "./usa.ts";

export async function createPlane({ definition, shift, area }: PlaneSpec): Promise<Plane> {
  if (definition === ALBERS_USA) return usaPlane;
  const { systemFrom } = await import("./system.ts");
  let system: CoordinateSystem;
  try {
    system = systemFrom(definition, shift);
  } catch (cause) {
    throw new Error('Its method is not one that proj4js knows. Try "auto", or another code.', {
      cause,
    });
  }
  return singlePlane(system, area);
}
