/**
 * Reads where MapLibre put each letter and icon of a layer. It has no public call for that, so this
 * file reads its buffers, and does what its symbol shader does. The tests compare with its pixels.
 */

import type { GlyphPosition, GlyphPositions, Map as MapLibre } from "maplibre-gl";
import type { Matrix, Point } from "../scene.ts";
import type { DrawnLayer, Feature, LayerTile } from "./layer.ts";

export type SymbolBucket = Parameters<MapLibre["style"]["placement"]["updateBucketOpacities"]>[0];

/** A rectangle of an atlas, on the page. */
export interface Quad {
  /** x, y, width and height in the atlas. */
  source: [number, number, number, number];
  /** From the atlas's pixels, counted from that rectangle's corner, to the page. */
  matrix: Matrix;
}

export interface Placed {
  feature: Feature;
  quads: Quad[];
}

export interface Glyph extends GlyphPosition {
  letter: string;
  fonts: string;
}

/** The size at which glyphs are drawn into an atlas. */
export const EM = 24;

/** By the collision boxes of a tile, which are the one part of the worker's answer that it keeps. */
const atlases = new WeakMap<object, GlyphPositions>();
const listened = new WeakSet<object>();
let listeners = 0;

/** While `work` runs, each tile that loads comes with the key to its atlas of glyphs. */
export async function withGlyphKeys<Result>(map: MapLibre, work: () => Promise<Result>) {
  const actors = Object.getPrototypeOf(await map.style.dispatcher.getActor());
  if (!listened.has(actors)) {
    const send = actors.sendAsync;
    actors.sendAsync = function (message: { type: string; data: object }, abort: unknown) {
      const loadsTile = message.type === "LT" || message.type === "RT";
      if (!listeners || !loadsTile) return send.call(this, message, abort);
      const asking = { ...message, data: { ...message.data, returnDependencies: true } };
      return send.call(this, asking, abort).then((tile?: Record<string, never>) => {
        if (tile?.glyphPositions) atlases.set(Object(tile.collisionBoxArray), tile.glyphPositions);
        return tile;
      });
    };
    listened.add(actors);
  }
  listeners++;
  try {
    return await work();
  } finally {
    listeners--;
  }
}

/** By the corner of each in the atlas, as "x,y". */
export function glyphsOf({ tile }: LayerTile): Map<string, Glyph> {
  const glyphs = new Map<string, Glyph>();
  for (const [fonts, variants] of Object.entries(atlases.get(tile.collisionBoxArray) ?? {})) {
    for (const [letter, glyph] of Object.values(variants).flatMap((one) => Object.entries(one)))
      glyphs.set(`${glyph.rect.x},${glyph.rect.y}`, { ...glyph, letter, fonts });
  }
  return glyphs;
}

/** MapLibre drops its own copy of these once the graphics card has them. */
function cornersOf(map: MapLibre, { layoutVertexBuffer: vertices }: SymbolBucket["text"]) {
  const gl = map.painter.context.gl as WebGL2RenderingContext;
  const data = new DataView(new ArrayBuffer(vertices.length * vertices.itemSize));
  gl.bindBuffer(gl.COPY_READ_BUFFER, vertices.buffer);
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, data);
  return (index: number) => {
    const pair = (at: number, by: number): Point => [
      data.getInt16(index * vertices.itemSize + at, true) / by,
      data.getInt16(index * vertices.itemSize + at + 2, true) / by,
    ];
    return { offset: pair(4, 32), source: pair(8, 1), nudge: pair(16, 16), least: pair(20, 256) };
  };
}

function turned([x, y]: Point, angle: number): Point {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  return [x * cosine - y * sine, x * sine + y * cosine];
}

export function placedIn(layer: DrawnLayer, tile: LayerTile, part: "text" | "icon"): Placed[] {
  const { map, spec } = layer;
  const { view } = tile;
  const bucket = tile.tile.buckets[spec.id] as SymbolBucket | undefined;
  const buffers = bucket?.[part];
  if (!bucket || !buffers?.hasVisibleVertices || !buffers.layoutVertexBuffer) return [];

  const isOnLine = layer.value<string>("symbol-placement") !== "point";
  const aligned = (name: string, auto: boolean, feature: Feature): boolean => {
    const alignment = layer.value<string>(`${part}-${name}-alignment`, feature);
    return alignment === "auto" ? auto : alignment === "map";
  };
  const has = (name: string) => spec.layout?.[name] !== undefined;
  const isVariable =
    (has("text-variable-anchor") || has("text-variable-anchor-offset")) &&
    (part === "text" || (layer.value<string>("icon-text-fit") !== "none" && bucket.hasTextData()));
  const features = new Map<number, number>();
  for (let at = 0; at < bucket.symbolInstances.length; at++) {
    const one = bucket.symbolInstances.get(at);
    const icons = [one.placedIconSymbolIndex, one.verticalPlacedIconSymbolIndex];
    const texts = [one.leftJustifiedTextSymbolIndex, one.centerJustifiedTextSymbolIndex];
    texts.push(one.rightJustifiedTextSymbolIndex, one.verticalPlacedTextSymbolIndex);
    for (const index of part === "text" ? texts : icons) features.set(index, one.featureIndex);
  }

  const corner = cornersOf(map, buffers);
  const placed: Placed[] = [];
  let next = 0;
  for (let at = 0; at < buffers.placedSymbolArray.length; at++) {
    const { anchorX, anchorY, numGlyphs, hidden } = buffers.placedSymbolArray.get(at);
    const first = next;
    next += numGlyphs;
    const anchor = view.point([anchorX, anchorY]);
    if (hidden || anchor.isHidden || !buffers.opacityVertexArray.uint32[first]) continue;

    const feature = tile.feature(features.get(at) ?? 0);
    const turns = aligned("rotation", isOnLine, feature);
    const [liesFlat, followsLine] = [aligned("pitch", turns, feature), turns && isOnLine];
    const perspective = 0.5 + 0.5 * (liesFlat ? 1 / anchor.nearness : anchor.nearness);
    const size = layer.value(`${part}-size`, feature) / (part === "text" ? EM : 1);
    const scale = size * (has("icon-offset") ? 1 : Math.min(4, perspective));
    const stretch = liesFlat ? view.stretch([anchorX, anchorY]) : 1;
    const [eastX, eastY] = view.point([anchorX + 1, anchorY]).at;
    const east = Math.atan2(eastY - anchor.at[1], eastX - anchor.at[0]);
    // Flat labels are laid out in pixels on the ground, and others on the page.
    const bearing = turns ? 0 : (map.getBearing() * Math.PI) / 180;
    const onPage = ([x, y]: Point): Point =>
      liesFlat ? view.point(turned([x * view.unit, y * view.unit], bearing)).at : [x, y];
    const home = liesFlat
      ? turned([anchorX / view.unit, anchorY / view.unit], -bearing)
      : anchor.at;

    const quads: Quad[] = [];
    for (let quad = first; quad < next; quad++) {
      const moved = buffers.dynamicLayoutVertexArray.float32.subarray(quad * 12);
      const [x = 0, y = 0] = followsLine || isVariable ? moved : home;
      const angle = (moved[2] ?? 0) + (turns && !liesFlat && !followsLine ? east : 0);
      const pointAt = (index: number): Point => {
        const { offset, nudge, least } = corner(quad * 4 + index);
        const along = (axis: 0 | 1) =>
          (offset[axis] * Math.max(least[axis], scale) + nudge[axis]) * stretch;
        const [dx, dy] = turned([along(0), along(1)], angle);
        return onPage([x + dx, y + dy]);
      };
      const [[left, top], [right, bottom]] = [corner(quad * 4).source, corner(quad * 4 + 3).source];
      const [width, height] = [right - left, bottom - top];
      const [[e, f], across, down] = [pointAt(0), pointAt(1), pointAt(2)];
      const [a, b] = [(across[0] - e) / width, (across[1] - f) / width];
      const matrix: Matrix = [a, b, (down[0] - e) / height, (down[1] - f) / height, e, f];
      if (matrix.every(Number.isFinite)) quads.push({ source: [left, top, width, height], matrix });
    }
    const shows = ({ matrix: [a, b, , , e, f], source: [, , width, height] }: Quad) =>
      view.isOnPage([e, f], Math.hypot(a, b) * Math.max(width, height));
    if (quads.some(shows)) placed.push({ feature, quads });
  }
  return placed;
}
