import {
  GeoJSONSource,
  type Map as MapLibre,
  Marker,
  Popup,
  type RequestTransformFunction,
} from "maplibre-gl";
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

/** Whether it was given one, which may yet have to load. */
export const hasStyle = (map: MapLibre): boolean => Boolean(map.style);

// An app may have set these two, and the map has no getter for them.
export const transformRequestOf = (map: MapLibre): RequestTransformFunction =>
  checked("Map", map)._requestManager._transformRequestFn ?? ((url) => ({ url }));
export const imageResolverOf = (map: MapLibre) => map._missingStyleImageResolver;
