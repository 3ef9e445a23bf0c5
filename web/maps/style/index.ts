/** `tabwire/maps/style`: reads and builds the parts of a style, with no live map. Experimental. */

export { equal, isRecord } from "../../library/runtime/compare.ts";
export { freeName } from "../../library/runtime/free-name.ts";
export { fetchAsset } from "../assets.ts";
export { editedLayers, lookOf, originOf } from "../basemap/edits.ts";
export type { Fields } from "../basemap/fields.ts";
export { builtInStyle, LOOKS, type Look } from "../basemap/looks.ts";
export { ONLINE } from "../basemap/online.ts";
export type { Repointing } from "../basemap/switching.ts";
export { type Exhibit, type ShownChart, type ShownTable, svgAddress } from "../charts/exhibit.ts";
export { base64Of, dataUrlOf } from "../data-url.ts";
export { DAY, dateText, numberText, roundBelow } from "../locale/numbers.ts";
export {
  ANNOTATION_RULES,
  type Annotation,
  KEY,
  type Settings,
  settingsOf,
} from "../overlay/settings.ts";
export { builtInSourceOf, GUIDES, guidesOf } from "../projections/guides.ts";
export { ALBERS_USA, type Bounds, nameIn, planeSpecOf, storedIn } from "../projections/stored.ts";
export { holdsYears, withoutTime } from "../timeline/time.ts";
export { addressOf, datasetAddress } from "./addresses.ts";
export { parsedOrNothing } from "./json.ts";
