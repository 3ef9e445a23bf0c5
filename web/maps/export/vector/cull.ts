/** Takes out of a scene what nobody sees on the page, but an editor or a search would find. */

import type { Group, Mark, Matrix, Path, Point, Rgba, Scene } from "./scene.ts";

const SAME: Matrix = [1, 0, 0, 1, 0, 0];

const times = ([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix => [
  ...([a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j] as const),
  ...([a * k + c * l + e, b * k + d * l + f] as const),
];

const corners = (left: number, top: number, right: number, bottom: number): Point[] =>
  [left, right].flatMap((x) => [top, bottom].map((y): Point => [x, y]));

/** Points around a path, from the commands that `read/` writes. Undefined for any other. */
function hullOf({ d, stroke }: Path): Point[] | undefined {
  let [x, y, left, top, right, bottom] = [0, 0, Infinity, Infinity, -Infinity, -Infinity];
  const reach = (by: number): void => {
    [left, top] = [Math.min(left, x - by), Math.min(top, y - by)];
    [right, bottom] = [Math.max(right, x + by), Math.max(bottom, y + by)];
  };
  for (const [, command = "", given = ""] of d.matchAll(/([a-df-z])([^a-df-z]*)/gi)) {
    const numbers = given
      .trim()
      .split(/[\s,]+/)
      .map(Number);
    const [first = 0, , , , , endX = 0, endY = 0] = numbers;
    if (/[MLQC]/.test(command)) {
      for (let at = 0; at < numbers.length; at += 2) {
        [x = 0, y = 0] = numbers.slice(at, at + 2);
        reach(0);
      }
      continue;
    }
    if (command === "h") x += first;
    else if (command === "v") y += first;
    else if (command === "a") [x, y] = [x + endX, y + endY];
    else if (command === "A") [x, y] = [endX, endY];
    else if (command !== "Z") return undefined;
    reach(/a/i.test(command) ? 2 * first : 0);
  }
  const half = (stroke?.width ?? 0) / 2;
  return corners(left - half, top - half, right + half, bottom + half);
}

export function culled({ width, height, groups }: Scene): Group[] {
  const touches = (points: Point[] | undefined, [a, b, c, d, e, f]: Matrix): boolean => {
    const xs = points?.map(([x, y]) => a * x + c * y + e) ?? [];
    const ys = points?.map(([x, y]) => b * x + d * y + f) ?? [];
    const isOff = (all: number[], end: number) =>
      all.every((one) => one <= 0) || all.every((one) => one >= end);
    return !points || !(isOff(xs, width) || isOff(ys, height));
  };
  const isInked = (color: Rgba | object | undefined) =>
    color !== undefined && Object(color)[3] !== 0;

  function shown(mark: Mark, outer: Matrix): Mark[] {
    if (mark.kind === "path") {
      const hasInk = isInked(mark.fill) || isInked(mark.stroke?.color);
      return hasInk && touches(hullOf(mark), outer) ? [mark] : [];
    }
    const matrix = times(outer, mark.matrix ?? SAME);
    if (mark.kind === "picture")
      return mark.opacity !== 0 && touches(corners(0, 0, 1, 1), matrix) ? [mark] : [];
    if (mark.kind === "text") {
      const { text, size, anchor, spacing = 0 } = mark;
      // No letter is much wider than it is high.
      const length = text.length * (size + Math.max(0, spacing));
      const left = { start: 0, middle: -length / 2, end: -length }[anchor];
      const box = corners(left, -size, left + length, size / 3);
      return isInked(mark.color) && touches(box, matrix) ? [mark] : [];
    }
    const marks = mark.marks.flatMap((inner) => shown(inner, matrix));
    return marks.length > 0 ? [{ ...mark, marks }] : [];
  }
  return groups.flatMap((group) => shown(group, SAME)) as Group[];
}
