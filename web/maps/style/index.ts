/** `tabwire/maps/style`: reads and builds the parts of a style, with no live map. Experimental. */

export { equal, isRecord } from "../../library/runtime/compare.ts";
export { freeName } from "../../library/runtime/free-name.ts";
export type { Bounds } from "../../tables/geometry/bounds.ts";
export { addressOf } from "../adapter/style.ts";
export { fetchAsset } from "../assets.ts";
export type { Finding } from "../audit/audit.ts";
export { builtInStyle, LOOKS, type Look } from "../basemap/built-in.ts";
export { editedLayers, lookOf, originOf } from "../basemap/edits.ts";
export type { Fields } from "../basemap/fields.ts";
export { ONLINE } from "../basemap/online.ts";
export type { Name as RoleName } from "../basemap/recolor-options.ts";
export type { Repointing } from "../basemap/switching.ts";
export type { Vision } from "../colors/perception.ts";
export { canonical, colorsIn, cssColor, mapColors } from "../colors/results.ts";
export { migrateDrawings } from "../drawing/migration.ts";
export { isNoData, KEY as DRAWINGS, specificationsIn, tagOf } from "../drawing/stored.ts";
export { base64Of, dataUrlOf, svgAddress } from "../images.ts";
export { DAY, dateText, numberText, roundBelow } from "../locale/numbers.ts";
export {
  ANNOTATION_RULES,
  type Annotation,
  KEY,
  type Settings,
  settingsOf,
  titleOf,
} from "../overlay/settings.ts";
export { builtInSourceOf, GUIDES, guidesOf } from "../projections/guides.ts";
export { ALBERS_USA, nameIn, planeSpecOf, storedIn } from "../projections/stored.ts";
export { isFramed, THEME_RULES, type ThemeOptions, themeIn } from "../theme/options.ts";
export { datasetAddress } from "../tiles/url.ts";
export { holdsYears, withoutTime } from "../timeline/time.ts";
export { parsedOrNothing } from "./json.ts";

/**
 * What `basemap.recolor` does, for a style that is on no map. It loads a library of colour spaces.
 *
 * @example
 * const { recolored } = await recoloring();
 * const dark = recolored(style, { dark: true }).style;
 */
export const recoloring = () => import("../basemap/recolor.ts");
