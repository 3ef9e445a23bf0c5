/** A map's style, in Tabwire's type for it. */

import type { Map as MapLibre, StyleSpecification } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";

export const styleOf = (map: MapLibre): Style => map.getStyle() as unknown as Style;

export const setStyle = (map: MapLibre, style: Style) =>
  map.setStyle(style as unknown as StyleSpecification);
