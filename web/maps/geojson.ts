/** GeoJSON as a style may hold it, which is not always well formed. */

import type { Feature } from "geojson";

/** A lone feature or geometry counts as one. */
export function featuresIn(data: unknown): Feature[] {
  const { type, features } = Object(data);
  if (type === "FeatureCollection") return Array.isArray(features) ? features.map(Object) : [];
  return [(type === "Feature" ? data : { type: "Feature", geometry: data }) as Feature];
}
