/** Pictures of the map with its overlay, each really drawn at its size. */

import type { Map as MapLibre } from "maplibre-gl";
import { namedError } from "../../library/runtime/errors.ts";
import { maplibre } from "../adapter/index.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { isDataLayer, type Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import { keepLabelsFrom } from "../internals/placement.ts";
import type { Facts } from "../legend/column-facts.ts";
import { withOffscreenMap } from "../offscreen-map.ts";
import { compose, sheetOf } from "../overlay/compose.ts";
import { insetsOf, obstaclesOf } from "../overlay/draw.ts";
import { KEY } from "../overlay/settings.ts";
import { planeSpecOf, withStored } from "../projections/stored.ts";
import { type Focus, showFocus } from "../theme/focus.ts";
import { NO_INSETS } from "../theme/frame.ts";
import { isFramed, KEY as THEME, themeIn } from "../theme/options.ts";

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

/** What the legend and the annotations are drawn from. Its style names no hidden row. */
export type Visible = { style: Style; facts: Facts; focus?: Focus | undefined };

export function partOf(style: Style, contents: PictureOptions["contents"]): Style {
  if (contents === "all") return style;
  const layers = style.layers.filter((one) => isDataLayer(one, style) === (contents === "data"));
  const metadata = { ...style.metadata, [KEY]: { format: 1, legend: { hidden: true } } };
  if (isFramed(style))
    Object.assign(metadata, { [THEME]: { format: 1, ...themeIn(style), frame: false } });
  // Without its tiles, a map that they keep in Mercator would be projected.
  const part = planeSpecOf(style)
    ? { ...style, metadata }
    : withStored({ ...style, metadata }, undefined);
  return { ...part, layers, ...(contents === "data" && { sky: undefined }) };
}

function checkSize(map: MapLibre, { width, height, ratio }: ReturnType<typeof sizeOf>): void {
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
  const closer = Math.log2(Math.min(width / clientWidth, height / clientHeight));
  const isAsShown = width === clientWidth && height === clientHeight;
  return { width, height, ratio, contents, isSized, isAsShown, clientWidth, closer };
}

/** Draws a second map for `use`. At another size, it still shows all that the view shows now, or else its focus. */
export async function withMapCopy<Result>(
  map: MapLibre,
  snapshot: MapSnapshot,
  { focus, ...visible }: Visible,
  options: PictureOptions,
  use: (copy: MapLibre) => Promise<Result>,
): Promise<Result> {
  const size = sizeOf(map, options);
  checkSize(map, size);
  const style = partOf(snapshot.style, size.contents);
  const padding = focus && !size.isAsShown ? NO_INSETS : snapshot.camera.padding;
  const camera = { ...snapshot.camera, zoom: snapshot.camera.zoom + size.closer, padding };
  return withOffscreenMap({ ...snapshot, style, camera }, size, async (copy, settle) => {
    const words = { ...visible, map: copy, style: partOf(visible.style, size.contents) };
    if (focus) keepLabelsFrom(copy, () => obstaclesOf(words));
    if (focus && !size.isAsShown) {
      // The credits come with the sources.
      await settle();
      const sheet = await sheetOf(copy, visible.style, visible.facts);
      showFocus(copy, focus, insetsOf(sheet) ?? NO_INSETS);
    }
    let waits = 0;
    do await settle();
    while (!copy.areTilesLoaded() && ++waits < MOST_WAITS);
    if (waits === MOST_WAITS) throw factError("tiles-late");
    const gl = copy.getCanvas().getContext("webgl2");
    if (!gl || !size.isSized({ width: gl.drawingBufferWidth, height: gl.drawingBufferHeight }))
      throw namedError("RangeError", fact("picture-no-room"));
    const made = await use(copy);
    if (gl.isContextLost()) throw factError("picture-lost");
    return made;
  });
}

export async function picture(
  map: MapLibre,
  snapshot: MapSnapshot,
  visible: Visible,
  options: PictureOptions,
): Promise<Blob> {
  const { style, facts } = visible;
  const { width, ratio, contents, isSized, clientWidth } = sizeOf(map, options);
  const isAsSaved = contents === "all" && !maplibre(map).hasUnsavedState();
  if (isAsSaved && width === clientWidth && isSized(map.getCanvas())) {
    return compose(map, style, facts, { ratio });
  }
  return withMapCopy(map, snapshot, visible, options, (copy) =>
    compose(copy, partOf(style, contents), facts, { ratio, isClear: contents === "data" }),
  );
}
