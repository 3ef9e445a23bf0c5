import { GeoJSONSource, type Map as MapLibre, Marker, Popup } from "maplibre-gl";
import { checked } from "./check.ts";

/** Throws if MapLibre lacks any of what an empty map can show to be there. */
export function checkInternals(map: MapLibre): void {
  const { style, painter, _camera } = checked("Map", map);
  checked("Dispatcher", checked("Style", style).dispatcher);
  checked("Painter", painter);
  checked("Camera", _camera.projectedCamera);
  checked("Marker", new Marker().setLngLat([0, 0]).addTo(map)).remove();
  checked("Popup", new Popup().setLngLat([0, 0]).setText(""));
  checked("GeoJSONSource.prototype", GeoJSONSource.prototype);
}
