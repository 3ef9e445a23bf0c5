/** `tabwire/maps`: all that can be done to a live map. It imports the app's `maplibre-gl`. */

export type { Engine } from "./engine.ts";
export type { ExportFormat, FileOptions } from "./export/whole-file.ts";
export { type MapKit, type MapKitOptions, mapKit } from "./kit.ts";
export { createMainMap } from "./main-map.ts";
export type { MapParts } from "./parts.ts";
