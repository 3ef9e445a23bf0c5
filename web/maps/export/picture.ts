/** Pictures of the map with its overlay, each really drawn at its size. */

import type { Map as MapLibre } from "maplibre-gl";
import { namedError } from "../../library/runtime/errors.ts";
import { maplibre } from "../adapter/index.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { isDataLayer, type Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import { createMap } from "../create-map.ts";
import { offerMaki } from "../icons/maki.ts";
import type { Facts } from "../legend/column-stats.ts";
import { compose } from "../overlay/compose.ts";
import { KEY } from "../overlay/settings.ts";
import { projected } from "../projections/adapter.ts";
import { planeSpecOf, withStored } from "../projections/stored.ts";

export interface PictureOptions {
  /** In CSS pixels. The file has `ratio` times as many each way. */
  width?: number;
  height?: number;
  ratio?: number;
  contents?: "all" | "basemap" | "data";
}

/** Browsers give a blank canvas, and no error, somewhere above this. */
const MOST_PIXELS = 120e6;
/** Each gives up on a silent host after some seconds. */
const MOST_WAITS = 10;

function partOf(style: Style, contents: PictureOptions["contents"]): Style {
  if (contents === "all") return style;
  const layers = style.layers.filter((one) => isDataLayer(one, style) === (contents === "data"));
  const metadata = { ...style.metadata, [KEY]: { format: 1, legend: { hidden: true } } };
  // Without its tiles, a map that they keep in Mercator would be projected.
  const part = planeSpecOf(style)
    ? { ...style, metadata }
    : withStored({ ...style, metadata }, undefined);
  return { ...part, layers, ...(contents === "data" && { sky: undefined }) };
}

function checkSize(map: MapLibre, width: number, height: number, ratio: number): void {
  if (!(width >= 16 && height >= 16 && ratio >= 0.25 && ratio <= 16))
    throw namedError("RangeError", fact("picture-too-small"));
  const gl = map.getCanvas().getContext("webgl2");
  const limits = gl ? [gl.MAX_TEXTURE_SIZE, gl.MAX_RENDERBUFFER_SIZE] : [];
  const limit = Math.min(16_384, ...limits.map((name) => gl?.getParameter(name)));
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (Math.max(across, down) > limit || across * down > MOST_PIXELS)
    throw namedError(
      "RangeError",
      fact("picture-too-large", {
        width: String(across),
        height: String(down),
        side: String(limit),
        millions: MOST_PIXELS / 1e6,
      }),
    );
}

function sizeOf(map: MapLibre, options: PictureOptions) {
  const { clientWidth, clientHeight } = map.getContainer();
  const { ratio = map.getPixelRatio(), contents = "all" } = options;
  const width = Math.round(options.width ?? clientWidth);
  const height = Math.round(options.height ?? clientHeight);
  const isSized = ({ width: across, height: down }: { width: number; height: number }): boolean =>
    across === Math.round(width * ratio) && down === Math.round(height * ratio);
  return { width, height, ratio, contents, isSized, clientWidth, clientHeight };
}

/** Draws a second map for `use`. At another size, it still shows all that the view shows now. */
export async function withTwin<Result>(
  map: MapLibre,
  snapshot: MapSnapshot,
  options: PictureOptions,
  use: (twin: MapLibre, style: Style) => Promise<Result>,
): Promise<Result> {
  const { width, height, ratio, contents, isSized, clientWidth, clientHeight } = sizeOf(
    map,
    options,
  );
  checkSize(map, width, height, ratio);

  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position:fixed;top:0;left:100%;width:${width}px;height:${height}px`;
  container.inert = true;
  let twin: MapLibre | undefined;
  try {
    const size = { pixelRatio: ratio, maxCanvasSize: [16_384, 16_384] as [number, number] };
    twin = await createMap(container, {
      ...size,
      canvasContextAttributes: { preserveDrawingBuffer: true },
      attributionControl: false,
    });
    offerMaki(twin);
    const { adapter } = projected(maplibre(twin));
    const style = partOf(snapshot.style, contents);
    const closer = Math.log2(Math.min(width / clientWidth, height / clientHeight));
    const camera = { ...snapshot.camera, zoom: snapshot.camera.zoom + closer };
    await adapter.restore?.({ ...snapshot, style, camera });
    let waits = 0;
    do await adapter.settle?.();
    while (!twin.areTilesLoaded() && ++waits < MOST_WAITS);
    if (waits === MOST_WAITS) throw factError("tiles-late");
    const gl = twin.getCanvas().getContext("webgl2");
    if (!gl || !isSized({ width: gl.drawingBufferWidth, height: gl.drawingBufferHeight }))
      throw namedError("RangeError", fact("picture-no-room"));
    const made = await use(twin, style);
    if (gl.isContextLost()) throw factError("picture-lost");
    return made;
  } finally {
    twin?.remove();
    container.remove();
  }
}

export async function picture(
  map: MapLibre,
  snapshot: MapSnapshot,
  facts: Facts,
  options: PictureOptions,
): Promise<Blob> {
  const { width, ratio, contents, isSized, clientWidth } = sizeOf(map, options);
  const isAsSaved = contents === "all" && !maplibre(map).hasUnsavedState();
  if (isAsSaved && width === clientWidth && isSized(map.getCanvas())) {
    return compose(map, snapshot.style, facts, { ratio });
  }
  return withTwin(map, snapshot, options, (twin, style) =>
    compose(twin, style, facts, { ratio, isClear: contents === "data" }),
  );
}
