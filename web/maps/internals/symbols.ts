/** Reads the letters and icons that a tile has placed, from its buffers on the graphics card. */

import { range } from "es-toolkit";
import type { GlyphPosition, GlyphPositions, Map as MapLibre, Tile } from "maplibre-gl";
import { interceptCalls } from "../../library/runtime/effects/intercept.ts";
import type { Pair } from "../geojson.ts";
import { checked, missing } from "./check.ts";

type Bucket = Parameters<MapLibre["style"]["placement"]["updateBucketOpacities"]>[0];

export interface Glyph extends GlyphPosition {
  letter: string;
  fonts: string;
}

/** In bytes: of a vertex, with the fields that `cornersOf` reads. */
const VERTEX_SIZE = 28;

/** By the collision boxes of a tile, which are the one part of the worker's answer that it keeps. */
const atlases = new WeakMap<object, GlyphPositions>();

/** While `work` runs, each tile that loads comes with the key to its atlas of glyphs. */
export async function withGlyphKeys<Result>(map: MapLibre, work: () => Promise<Result>) {
  const actors = Object.getPrototypeOf(checked("Actor", await map.style.dispatcher.getActor()));
  const stop = interceptCalls(actors, "sendAsync", async (send, [given, abort]) => {
    const { type, data } = Object(given);
    if (type !== "LT" && type !== "RT") return send(given, abort);
    const asking = { ...Object(given), data: { ...data, returnDependencies: true } };
    const tile = await send(asking, abort);
    const { glyphPositions, collisionBoxArray } = Object(tile);
    if (glyphPositions) atlases.set(Object(collisionBoxArray), glyphPositions);
    return tile;
  });
  return work().finally(stop);
}

/** By the corner of each in the atlas, as "x,y". */
export function glyphsOf(tile: Tile): Map<string, Glyph> {
  const glyphs = new Map<string, Glyph>();
  for (const [fonts, variants] of Object.entries(atlases.get(tile.collisionBoxArray) ?? {})) {
    for (const [letter, glyph] of Object.values(variants).flatMap((one) => Object.entries(one)))
      glyphs.set(`${glyph.rect.x},${glyph.rect.y}`, { ...glyph, letter, fonts });
  }
  return glyphs;
}

/** A rectangle of a tile's atlas of icons. */
export function iconOf(tile: Tile, [left, top, width, height]: [...Pair, ...Pair]): ImageData {
  const [{ image }, crop] = [tile.imageAtlas, new ImageData(width, height)];
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * image.width + left) * 4;
    crop.data.set(image.data.subarray(start, start + width * 4), row * width * 4);
  }
  return crop;
}

/** MapLibre drops its own copy of these once the graphics card has them. */
function cornersOf(map: MapLibre, vertices: Bucket["text"]["layoutVertexBuffer"]) {
  if (checked("VertexBuffer", vertices).itemSize !== VERTEX_SIZE)
    throw missing(`symbol vertices of ${VERTEX_SIZE} bytes`);
  const gl = map.getCanvas().getContext("webgl2") as WebGL2RenderingContext;
  const data = new DataView(new ArrayBuffer(vertices.length * VERTEX_SIZE));
  gl.bindBuffer(gl.COPY_READ_BUFFER, vertices.buffer);
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, data);
  return (index: number) => {
    const pair = (at: number, by: number): Pair => [
      data.getInt16(index * VERTEX_SIZE + at, true) / by,
      data.getInt16(index * VERTEX_SIZE + at + 2, true) / by,
    ];
    return { offset: pair(4, 32), source: pair(8, 1), nudge: pair(16, 16), least: pair(20, 256) };
  };
}

/** The number in its tile of the feature that each placed symbol is of. */
function featuresOf({ symbolInstances }: Bucket, part: "text" | "icon"): Map<number, number> {
  const features = new Map<number, number>();
  for (let at = 0; at < symbolInstances.length; at++) {
    const one = checked("SymbolInstance", symbolInstances.get(at));
    const icons = [one.placedIconSymbolIndex, one.verticalPlacedIconSymbolIndex];
    const texts = [one.leftJustifiedTextSymbolIndex, one.centerJustifiedTextSymbolIndex];
    texts.push(one.rightJustifiedTextSymbolIndex, one.verticalPlacedTextSymbolIndex);
    for (const index of part === "text" ? texts : icons) features.set(index, one.featureIndex);
  }
  return features;
}

/** The labels or icons of a layer that have not given way to others, as its shader gets them. */
export function symbolsIn(map: MapLibre, tile: Tile, layer: string, part: "text" | "icon") {
  const bucket = tile.buckets[layer] as Bucket | undefined;
  const buffers = bucket && checked("SymbolBuffers", checked("SymbolBucket", bucket)[part]);
  if (!bucket || !buffers?.hasVisibleVertices || !buffers.layoutVertexBuffer) return [];
  if (part === "text" && !atlases.has(tile.collisionBoxArray)) throw missing("glyphPositions");
  const [features, corner] = [featuresOf(bucket, part), cornersOf(map, buffers.layoutVertexBuffer)];
  let next = 0;
  return range(buffers.placedSymbolArray.length).flatMap((at) => {
    const symbol = checked("PlacedSymbol", buffers.placedSymbolArray.get(at));
    const first = next;
    next += symbol.numGlyphs;
    if (symbol.hidden || !buffers.opacityVertexArray.uint32[first]) return [];
    const quads = range(first, next).map((quad) => ({
      /** x, y and angle, for a symbol that follows a line or has a variable anchor. */
      moved: buffers.dynamicLayoutVertexArray.float32.subarray(quad * 12),
      corner: (index: number) => corner(quad * 4 + index),
    }));
    return {
      ...{ feature: features.get(at) ?? 0, anchor: [symbol.anchorX, symbol.anchorY] as Pair },
      ...{ quads, isTinted: bucket.sdfIcons, hasText: bucket.hasTextData() },
    };
  });
}
