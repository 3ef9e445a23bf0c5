/** The parts of a Marker or Popup that have no getter or setter. */

import { pick } from "es-toolkit";
import type { Map as MapLibre, Marker, Popup } from "maplibre-gl";

export const hiddenOptionsOf = (marker: Marker) => ({
  /** Whether its element is MapLibre's own pin. */
  hasPin: marker._defaultMarker,
  /** From the picture, since that is where code goes to recolour a pin. */
  color: marker.getElement().querySelector("svg > g > g:nth-child(2)")?.getAttribute("fill") ?? "",
  scale: Number(marker._scale),
  anchor: marker._anchor,
  opacity: Number(marker._opacity),
  opacityWhenCovered: Number(marker._opacityWhenCovered),
});

/** They take effect when `marker` is next added to a map. */
export function copyOptions(model: Marker, marker: Marker): void {
  Object.assign(
    marker,
    pick(model, ["_defaultMarker", "_scale", "_anchor", "_offset", "_draggable", "_rotation"]),
    pick(model, ["_rotationAlignment", "_pitchAlignment", "_opacity", "_opacityWhenCovered"]),
  );
}

export const isOnMap = (object: Marker | Popup, map: MapLibre): boolean => object._map === map;

/** Also of a popup that is closed. Undefined until it has been given any. */
export const contentOf = (popup: Popup | undefined): HTMLElement | undefined => popup?._content;

export const followsPointer = (popup: Popup): boolean => popup._trackPointer;

/** Keeps a click or a move from closing it. */
export function keepOpen(map: MapLibre, popup: Popup): void {
  for (const type of ["click", "move"] as const) map.off(type, popup._onClose);
}
