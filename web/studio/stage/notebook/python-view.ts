/** A notebook shows Python's map at another width. Its snapshots keep the zoom that Python's has. */

import { type Adapted, adapt } from "tabwire";
import type { MapSnapshot } from "tabwire/maplibre";
import type { MapKit } from "tabwire/maps";

export function pythonView({ object: map, adapter }: MapKit["map"]) {
  /** How much closer this map is. */
  let closer = 0;
  let width: number | undefined;
  let last: { own: MapSnapshot; given: MapSnapshot } | undefined;
  const zoomed = (snapshot: MapSnapshot, zoom: number): MapSnapshot => ({
    ...snapshot,
    camera: { ...snapshot.camera, zoom },
  });
  const shown = (it: MapSnapshot) => (closer ? zoomed(it, it.camera.zoom + closer) : it);

  function follow(): void {
    const { clientWidth } = map.getContainer();
    if (!width || !clientWidth) return;
    const zoom = map.getZoom() - closer;
    closer = Math.log2(clientWidth / width);
    map.jumpTo({ zoom: zoom + closer });
  }

  const adapted: Adapted = adapt<typeof map, MapSnapshot>(map, {
    ...(adapter as object),
    async snapshot() {
      const own = (await adapter.snapshot?.()) as MapSnapshot;
      if (!closer) return own;
      const [zoom, was = Number.NaN] = [own.camera.zoom - closer, last?.given.camera.zoom];
      // What rounding has changed is no change of view.
      if (own !== last?.own)
        last = { own, given: zoomed(own, Math.abs(zoom - was) < 1e-5 ? was : zoom) };
      return last.given;
    },
    async restore(wanted, leaving) {
      await adapter.restore?.(shown(wanted), leaving && shown(leaving));
      last = { own: shown(wanted), given: wanted };
    },
  });

  function matchWidth(given: number): void {
    width = given;
    map.on("resize", follow);
    follow();
  }
  return { adapted, matchWidth };
}
