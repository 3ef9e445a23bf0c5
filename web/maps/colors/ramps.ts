/** Colour ramps that people with the common kinds of colour blindness can read. */

import * as d3 from "d3-scale-chromatic";
import { suggest } from "../../library/runtime/nearest.ts";

type Ramp = (share: number) => string;

/** Without its palest end, which vanishes on a light basemap. */
function tinted(ramp: Ramp): Ramp {
  return (share) => ramp(0.15 + 0.85 * share);
}

const DIVERGING: Record<string, Ramp> = {
  rdbu: d3.interpolateRdBu,
  rdylbu: d3.interpolateRdYlBu,
  brbg: d3.interpolateBrBG,
  piyg: d3.interpolatePiYG,
  puor: d3.interpolatePuOr,
};

const RAMPS: Record<string, Ramp> = {
  blues: tinted(d3.interpolateBlues),
  greens: tinted(d3.interpolateGreens),
  reds: tinted(d3.interpolateReds),
  oranges: tinted(d3.interpolateOranges),
  purples: tinted(d3.interpolatePurples),
  greys: tinted(d3.interpolateGreys),
  ylgn: tinted(d3.interpolateYlGn),
  ylgnbu: tinted(d3.interpolateYlGnBu),
  ylorrd: tinted(d3.interpolateYlOrRd),
  ylorbr: tinted(d3.interpolateYlOrBr),
  orrd: tinted(d3.interpolateOrRd),
  bupu: tinted(d3.interpolateBuPu),
  viridis: d3.interpolateViridis,
  magma: d3.interpolateMagma,
  inferno: d3.interpolateInferno,
  plasma: d3.interpolatePlasma,
  cividis: d3.interpolateCividis,
  ...DIVERGING,
};

export const RAMP_NAMES = Object.keys(RAMPS);

/** Okabe and Ito's set without its black, then three of Paul Tol's. */
export const CATEGORY_COLORS =
  "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #f0e442 #332288 #882255 #999933".split(" ");

function hex(color: string): string {
  if (color.startsWith("#")) return color;
  const channels = color.match(/\d+/g) ?? [];
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}

export function isDiverging(ramp: unknown): boolean {
  return typeof ramp === "string" && ramp.toLowerCase() in DIVERGING;
}

export function rampColors(name: string, count: number): string[] {
  const key = String(name).toLowerCase().replace("gray", "grey");
  const ramp = RAMPS[key] ?? RAMPS[`${key}s`];
  if (!ramp) {
    const hint = suggest(key, Object.keys(RAMPS));
    throw new Error(`There is no ramp "${name}". ${hint} An array of colours works too.`);
  }
  return Array.from({ length: count }, (_, at) => hex(ramp(count > 1 ? at / (count - 1) : 0.6)));
}
