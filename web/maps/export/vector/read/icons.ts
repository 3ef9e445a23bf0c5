/** Draws the icons that the map placed: a tinted one as its outline, and any other as a picture. */

import { contours } from "d3-contour";
import type { Tile } from "maplibre-gl";
import { createContext } from "../../../images.ts";
import { iconOf } from "../../../internals/symbols.ts";
import { type Mark, type Point, pathOf } from "../scene.ts";
import type { DrawnLayer } from "./layer.ts";
import type { Placed } from "./symbols.ts";

/** The alpha at which a distance field has its edge. */
const EDGE = 0.75 * 255;

function outlineOf({ data, width, height }: ImageData): string {
  const alphas = Array.from({ length: width * height }, (_, at) => data[at * 4 + 3] ?? 0);
  const rings = contours().size([width, height]).contour(alphas, EDGE).coordinates.flat();
  return rings.map((ring) => pathOf(ring as Point[], true)).join("");
}

function pngOf(crop: ImageData): string {
  const context = createContext(crop.width, crop.height);
  context.putImageData(crop, 0, 0);
  return context.canvas.toDataURL();
}

/** For the icons of one tile. */
export function iconDrawer(layer: DrawnLayer, tile: Tile) {
  const made = new Map<string, string>();
  return ({ feature, quads, isTinted }: Placed): Mark[] =>
    quads.map(({ source, matrix }): Mark => {
      const drawn =
        made.get(String(source)) ?? (isTinted ? outlineOf : pngOf)(iconOf(tile, source));
      made.set(String(source), drawn);
      const [[a, b, c, d, e, f], [, , width, height]] = [matrix, source];
      if (!isTinted) {
        return {
          ...{ kind: "picture", png: drawn, opacity: layer.value("icon-opacity", feature) },
          matrix: [a * width, b * width, c * height, d * height, e, f],
        };
      }
      const marks: Mark[] = [{ kind: "path", d: drawn, fill: layer.color("icon", feature) }];
      const color = layer.color("icon-halo", feature, "icon-opacity");
      const halo = (2 * layer.value("icon-halo-width", feature)) / Math.hypot(a, b);
      if (halo > 0 && color[3] > 0)
        marks.unshift({ kind: "path", d: drawn, stroke: { color, width: halo, join: "round" } });
      return { kind: "group", matrix, marks };
    });
}
