/** Lets a pane that is taller than wide show the whole world. MapLibre would zoom in to fill it. */

import { clamp } from "es-toolkit";
import { LngLat, type Map as MapLibre, MercatorCoordinate } from "maplibre-gl";

const TILE = 512;
/** The middle of the inhabited world. */
const HOME: [number, number] = [0, 28];

export const wholeWorld = (width: number) => ({
  center: HOME,
  zoom: Math.log2(Math.max(width, TILE / 2) / TILE),
});

/** The sea goes on above the map's northern edge. */
function seaOf(map: MapLibre): string | undefined {
  const isSea = map.getLayer("water")?.type === "fill";
  const color = isSea ? map.getPaintProperty("water", "fill-color") : undefined;
  return typeof color === "string" ? color : undefined;
}

/** A constraint replaces all of MapLibre's own, so this one stands only while the map is a plain one. */
export function allowWholeWorld(map: MapLibre): void {
  const container = map.getContainer();
  let [width, height] = [0, 0];
  let isOn = false;
  let shown = "";

  function constrain({ lng, lat }: LngLat, wanted: number) {
    const least = Math.max(map.getMinZoom(), wholeWorld(width).zoom);
    const zoom = Math.min(Math.max(wanted, least), map.getMaxZoom());
    const half = height / 2 / (TILE * 2 ** zoom);
    const { y } = MercatorCoordinate.fromLngLat([0, clamp(lat, -89, 89)]);
    // The room above the northern edge shrinks to nothing as the world outgrows the pane.
    const north = Math.min(half, MercatorCoordinate.fromLngLat(HOME).y);
    const kept = clamp(y, north, Math.max(1 - half, 0.5));
    return {
      center: new LngLat(lng, kept === y ? lat : new MercatorCoordinate(0, kept).toLngLat().lat),
      zoom,
    };
  }

  function review(): void {
    const isPlain =
      (map.getProjection()?.type ?? "mercator") === "mercator" &&
      map.getRenderWorldCopies() &&
      !map.getMaxBounds();
    const wanted = isPlain && height > width && width > 0;
    const sea = (wanted && seaOf(map)) || "";
    if (sea !== shown) container.style.backgroundColor = shown = sea;
    if (wanted === isOn) return;
    isOn = wanted;
    map.setTransformConstrain(wanted ? constrain : null);
  }

  function measure(): void {
    [width, height] = [container.clientWidth, container.clientHeight];
    review();
  }

  map.on("resize", measure);
  for (const event of ["projectiontransition", "render"] as const) map.on(event, review);
  measure();
}
