/** The package has no types. */
declare module "d3-geo-projection" {
  import type { GeoGeometryObjects, GeoProjection } from "d3-geo";
  import type { Geometry } from "geojson";

  export function geoProject(shape: GeoGeometryObjects, projection: GeoProjection): Geometry | null;
  export function geoStitch<Shape extends Geometry>(shape: Shape): Shape;
}
