/** A note above the map's credits. The legend, the scale and the time slider make room for it there. */

import type { Map as MapLibre } from "maplibre-gl";

/** Gives the function that sets its text. An empty text hides it. */
export function addNote(map: MapLibre): (text: string) => void {
  const note = document.createElement("p");
  note.className = "maplibregl-ctrl map-note";
  map.addControl({ onAdd: () => note, onRemove: () => note.remove() }, "bottom-right");
  return (text) => {
    note.textContent = text;
  };
}
