/** The basemap of "albers-usa". Its insets lie where Mexico and the sea would be, so those go. */

import { booleanPointInPolygon } from "@turf/boolean-point-in-polygon";
import type { Feature, MultiPolygon, Position } from "geojson";
import { positionsOf } from "../../geojson.ts";
import { usaPlane } from "../plane/usa.ts";

const COUNTRIES = /^(USA|PRI|VIR|US|PR|VI)$/;

const isOwn = ({ properties }: Feature): boolean =>
  COUNTRIES.test(properties?.iso3 ?? properties?.country);

export async function ofTheUsa(
  name: string,
  layer: (name: string) => Promise<Feature[]>,
): Promise<Feature[]> {
  if (/^(water|outline|graticule|country_borders|country_labels)$/.test(name)) return [];
  if (name === "cities") return (await layer(name)).filter(isOwn);
  const land = (await layer("countries")).filter(isOwn);
  if (name === "land" || name === "countries") return land;
  const isOnLand = (position: Position): boolean =>
    Boolean(usaPlane.point(position)) &&
    land.some((country) => booleanPointInPolygon(position, country as Feature<MultiPolygon>));
  /** Going by a few of its positions. A line that only ends at the border has most outside. */
  const shareOnLand = (path: Position[]): number =>
    [0.1, 0.3, 0.5, 0.7, 0.9].filter((share) =>
      isOnLand(path[Math.floor(share * path.length)] ?? []),
    ).length / 5;
  return (await layer(name)).flatMap((feature) => {
    const { geometry } = feature;
    if (geometry.type === "MultiLineString") {
      const coordinates = geometry.coordinates.filter((line) => shareOnLand(line) > 0.5);
      return { ...feature, geometry: { ...geometry, coordinates } };
    }
    return shareOnLand(positionsOf(geometry)) > (name === "lakes" ? 0 : 0.5) ? feature : [];
  });
}
