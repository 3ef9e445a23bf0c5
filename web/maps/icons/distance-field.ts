/** Turns a shape's coverage into the signed distances that MapLibre can tint and outline. */

/** MapLibre takes this value for the edge, and each eighth of the range for one pixel. */
const EDGE = 0.75;
const PIXELS = 8;

/** Rewrites square RGBA `pixels` in place. `ratio` of them make one pixel of the icon. */
export function toDistanceField(pixels: Uint8ClampedArray, size: number, ratio: number): void {
  const cover = Float32Array.from(
    { length: size * size },
    (_, at) => (pixels[at * 4 + 3] ?? 0) / 255,
  );
  const isInside = (at: number): boolean => (cover[at] ?? 0) >= 0.5;
  const rim = [...cover.keys()].filter((at) =>
    [-1, 1, -size, size].some((step) => isInside(at + step) !== isInside(at)),
  );
  for (let at = 0; at < cover.length; at++) {
    const sign = isInside(at) ? -1 : 1;
    const [x, y] = [at % size, Math.floor(at / size)];
    let nearest = Infinity;
    for (const other of rim) {
      const [dx, dy] = [(other % size) - x, Math.floor(other / size) - y];
      // How far a pixel on the rim is covered says where in it the edge runs.
      const within = sign * (0.5 - (cover[other] ?? 0));
      if (within <= 0 || other === at)
        nearest = Math.min(nearest, Math.sqrt(dx * dx + dy * dy) + within);
    }
    pixels.set([0, 0, 0, 255 * (EDGE - (sign * nearest) / ratio / PIXELS)], at * 4);
  }
}
