/** Makes a group of each layer of a drawn map: paths and text where it can, and else a picture. */

import { delay, sortBy } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Layer } from "../../../adapter/style.ts";
import { dataUrlOf, pngOf } from "../../../images.ts";
import { drawOnly, isRound } from "../../../internals/frame.ts";
import { shownLayers } from "../../../internals/style.ts";
import { glyphsOf } from "../../../internals/symbols.ts";
import type { Group, Mark, Reason, Scene } from "../scene.ts";
import { iconDrawer } from "./icons.ts";
import { labelOf } from "./labels.ts";
import { DrawnLayer } from "./layer.ts";
import { shapesOf } from "./shapes.ts";
import { placedIn } from "./symbols.ts";

/** Of embedded pictures: 300 dots to the inch, or as many as the canvas can hold. */
const RATIO = 3;
const MOST_PIXELS = 36e6;
const VECTORS = ["background", "fill", "line", "circle", "symbol"];
const NO_PATH_GIVES = /-pattern$|^line-gradient$|-blur$|-rounded-corner-distance$/;
/** In pixels. Many basemaps soften their lines by less, which is lost in print anyway. */
const SLIGHT_BLUR = 1;

function isEffect([name, value]: [string, unknown]): boolean {
  if (name === "line-blur") return !(Number(value) <= SLIGHT_BLUR);
  if (name === "circle-pitch-alignment") return value === "map";
  if (name.endsWith("-layer-opacity")) return value !== 1;
  return NO_PATH_GIVES.test(name) && !name.includes("-halo-") && Boolean(value);
}

function reasonOf({ type, paint = {} }: Layer): Reason | undefined {
  if (!VECTORS.includes(type)) return type === "fill-extrusion" ? "depth" : "pixels";
  return Object.entries(paint).some(isEffect) ? "effect" : undefined;
}

const blends = ({ type, paint }: Layer): boolean =>
  (paint?.[`${type}-layer-blend`] ?? "normal") !== "normal";

function symbolsOf(layer: DrawnLayer, scene: Scene): Mark[] {
  const tiles = layer.tiles();
  const icons = tiles.flatMap((tile) => {
    const draw = iconDrawer(layer, tile.tile);
    return placedIn(layer, tile, "icon").map((placed) => ({ placed, marks: draw(placed) }));
  });
  const labels = tiles.flatMap((tile) => {
    const glyphs = glyphsOf(tile.tile);
    return placedIn(layer, tile, "text").map((placed) => {
      const [font = ""] = layer.value<string[]>("text-font", placed.feature);
      const isOwn = /^Noto Sans (Regular|Bold|Italic)$/.test(font);
      if (!isOwn && !scene.replacedFonts.includes(font)) scene.replacedFonts.push(font);
      return { placed, marks: labelOf(layer, placed, glyphs) };
    });
  });
  if (icons.some(({ marks }) => marks[0]?.kind === "picture"))
    scene.pictures.push({ name: layer.spec.id, reason: "icons" });
  return Object.entries({ icon: icons, text: labels }).flatMap(([part, all]): Mark[] => {
    const marks = sortBy(all, [
      ({ placed }) => layer.sortKey(placed.feature),
      ({ placed }) => placed.quads[0]?.matrix[5],
    ]).flatMap((one) => one.marks);
    const matrix = layer.shift(part);
    return matrix ? [{ kind: "group", matrix, marks }] : marks;
  });
}

function vectorsOf(layer: DrawnLayer, scene: Scene): Group {
  const { id, type } = layer.spec;
  const marks = type === "symbol" ? symbolsOf(layer, scene) : shapesOf(layer);
  return { kind: "group", name: id, matrix: layer.shift(type), marks };
}

/** Reading from a graphics card that is still at work would block the page until it is done. */
async function drawFrame(map: MapLibre): Promise<void> {
  map.redraw();
  const gl = map.getCanvas().getContext("webgl2") as WebGL2RenderingContext;
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await delay(10);
  gl.deleteSync(fence);
}

/** Has MapLibre draw these layers alone. The map must preserve its drawing buffer. */
async function photograph(
  map: MapLibre,
  name: string,
  layers: Layer[],
  hasSky: boolean,
): Promise<Group> {
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const ratio = Math.min(RATIO, Math.sqrt(MOST_PIXELS / (width * height)));
  if (map.getPixelRatio() !== ratio) map.setPixelRatio(ratio);
  const drawAll = drawOnly(map, layers, hasSky);
  await drawFrame(map);
  const png = await dataUrlOf(await pngOf(map.getCanvas()).finally(drawAll));
  const marks: Mark[] = [{ kind: "picture", png, matrix: [width, 0, 0, height, 0, 0] }];
  return { kind: "group", name: `${name} (picture)`, marks };
}

export async function addLayers(scene: Scene, map: MapLibre): Promise<void> {
  // Labels along lines get their places as they are painted.
  await drawFrame(map);
  await drawFrame(map);
  const layers = shownLayers(map);
  const picture = (name: string, reason: Reason, shown: Layer[], hasSky = false) => {
    scene.pictures.push({ name, reason });
    return () => photograph(map, name, shown, hasSky);
  };
  // Terrain lifts every layer, and a blend mixes its layer with all below it.
  const isHilly = Boolean(map.getTerrain());
  const fused = layers.splice(0, isHilly ? layers.length : layers.findLastIndex(blends) + 1);
  // The pictures are taken last, since that changes the map.
  const parts: (Group | (() => Promise<Group>))[] = [];
  for (const spec of layers) {
    // A frame that is silent for long is taken to be stuck.
    await delay(0);
    const reason = reasonOf(spec);
    parts.push(
      reason ? picture(spec.id, reason, [spec]) : vectorsOf(new DrawnLayer(map, spec), scene),
    );
  }
  if (isHilly) parts.push(picture("terrain", "depth", fused, true));
  else if (fused.length > 0)
    parts.unshift(picture(fused.map(({ id }) => id).join(", "), "effect", fused));
  if (!isHilly && map.getSky() && (isRound(map) || map.getPitch() > 0))
    parts.push(picture("sky", "pixels", [], true));
  for (const part of parts) {
    const group = typeof part === "function" ? await part() : part;
    if (group.marks.length > 0) scene.groups.push(group);
  }
}
