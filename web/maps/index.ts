/** `tabwire/maps`: all that can be done to a live map. It loads MapLibre. */

export { createMainMap } from "./create-map.ts";
export { createEngine, type Engine } from "./engine.ts";
export type { MapParts } from "./parts.ts";
