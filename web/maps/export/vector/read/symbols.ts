/**
 * Works out where on the page MapLibre draws each letter and icon of a layer, as its symbol shader
 * does. The tests compare with its pixels.
 */

import { rotated } from "../../../geojson.ts";
import { symbolsIn } from "../../../internals/symbols.ts";
import type { Matrix, Point } from "../scene.ts";
import type { DrawnLayer, Feature, LayerTile } from "./layer.ts";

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
  isTinted: boolean;
}

/** The size at which glyphs are drawn into an atlas. */
export const EM = 24;

export function placedIn(layer: DrawnLayer, tile: LayerTile, part: "text" | "icon"): Placed[] {
  const { map, spec } = layer;
  const { view } = tile;
  const isOnLine = layer.value<string>("symbol-placement") !== "point";
  const aligned = (name: string, auto: boolean, feature: Feature): boolean => {
    const alignment = layer.value<string>(`${part}-${name}-alignment`, feature);
    return alignment === "auto" ? auto : alignment === "map";
  };
  const has = (name: string) => spec.layout?.[name] !== undefined;
  const hasAnchors = has("text-variable-anchor") || has("text-variable-anchor-offset");
  const fitsText = layer.value<string>("icon-text-fit") !== "none";

  return symbolsIn(map, tile.tile, spec.id, part).flatMap((symbol) => {
    const [anchorX, anchorY] = symbol.anchor;
    const anchor = view.point(symbol.anchor);
    if (anchor.isHidden) return [];
    const isVariable = hasAnchors && (part === "text" || (fitsText && symbol.hasText));
    const feature = tile.feature(symbol.feature);
    const turns = aligned("rotation", isOnLine, feature);
    const [liesFlat, followsLine] = [aligned("pitch", turns, feature), turns && isOnLine];
    const perspective = 0.5 + 0.5 * (liesFlat ? 1 / anchor.nearness : anchor.nearness);
    const size = layer.value(`${part}-size`, feature) / (part === "text" ? EM : 1);
    const scale = size * (has("icon-offset") ? 1 : Math.min(4, perspective));
    const stretch = liesFlat ? view.stretch(symbol.anchor) : 1;
    const [eastX, eastY] = view.point([anchorX + 1, anchorY]).at;
    const east = Math.atan2(eastY - anchor.at[1], eastX - anchor.at[0]);
    // Flat labels are laid out in pixels on the ground, and others on the page.
    const bearing = turns ? 0 : (map.getBearing() * Math.PI) / 180;
    const onPage = ([x, y]: Point): Point =>
      liesFlat ? view.point(rotated([x * view.unit, y * view.unit], bearing)).at : [x, y];
    const home = liesFlat
      ? rotated([anchorX / view.unit, anchorY / view.unit], -bearing)
      : anchor.at;

    const quads: Quad[] = [];
    for (const { moved, corner } of symbol.quads) {
      const [x = 0, y = 0] = followsLine || isVariable ? moved : home;
      const angle = (moved[2] ?? 0) + (turns && !liesFlat && !followsLine ? east : 0);
      const pointAt = (index: number): Point => {
        const { offset, nudge, least } = corner(index);
        const along = (axis: 0 | 1) =>
          (offset[axis] * Math.max(least[axis], scale) + nudge[axis]) * stretch;
        const [dx, dy] = rotated([along(0), along(1)], angle);
        return onPage([x + dx, y + dy]);
      };
      const [[left, top], [right, bottom]] = [corner(0).source, corner(3).source];
      const [width, height] = [right - left, bottom - top];
      const [[e, f], across, down] = [pointAt(0), pointAt(1), pointAt(2)];
      const [a, b] = [(across[0] - e) / width, (across[1] - f) / width];
      const matrix: Matrix = [a, b, (down[0] - e) / height, (down[1] - f) / height, e, f];
      if (matrix.every(Number.isFinite)) quads.push({ source: [left, top, width, height], matrix });
    }
    const shows = ({ matrix: [a, b, , , e, f], source: [, , width, height] }: Quad) =>
      view.isOnPage([e, f], Math.hypot(a, b) * Math.max(width, height));
    return quads.some(shows) ? { feature, quads, isTinted: symbol.isTinted } : [];
  });
}
