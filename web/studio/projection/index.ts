/** Projections. Their fields are in the Finish panel. */

import type { Feature } from "../studio.ts";
import words from "./zh.json";

export const projection: Feature = { words };
