import type { Feature } from "../feature.ts";

export const publish: Feature = {};
