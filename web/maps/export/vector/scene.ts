/** A drawing as plain data, in CSS pixels. `read/` makes it of a map, and `write/` makes a file of it. */

export type Point = [x: number, y: number];
/** As in SVG: x′ = ax + cy + e, and y′ = bx + dy + f. */
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];
/** Each from 0 to 1, and not premultiplied. */
export type Rgba = [red: number, green: number, blue: number, alpha: number];

export interface Gradient {
  from: Point;
  to: Point;
  stops: [offset: number, color: Rgba][];
}

export interface Stroke {
  color: Rgba;
  width: number;
  cap?: string;
  join?: string;
  dashes?: number[];
}

export interface Path {
  kind: "path";
  /** SVG's path data. */
  d: string;
  fill?: Rgba | Gradient;
  stroke?: Stroke;
}

/** One line, on the baseline at the origin of `matrix`. */
export interface Text {
  kind: "text";
  text: string;
  matrix: Matrix;
  size: number;
  face: "regular" | "bold" | "italic";
  /** The families that count before Noto Sans. */
  fonts?: string[];
  anchor: "start" | "middle" | "end";
  spacing?: number;
  /** Says that the line starts on the right, which decides where its Latin letters and digits go. */
  isRightToLeft?: boolean;
  color: Rgba;
  /** Makes this the halo of a text that follows: a stroke of this width, and no words of its own. */
  halo?: number;
}

/** It fills the unit square of `matrix`. */
export interface Picture {
  kind: "picture";
  /** A data URL. */
  png: string;
  matrix: Matrix;
  opacity?: number;
}

export interface Group {
  kind: "group";
  marks: Mark[];
  name?: string;
  matrix?: Matrix;
  /** Path data, within `matrix`. */
  clip?: string;
}

export type Mark = Path | Text | Picture | Group;

export interface Scene {
  width: number;
  height: number;
  groups: Group[];
  /** What is a picture, and why. */
  pictures: { name: string; reason: Reason }[];
  /** The style's fonts for which Noto Sans stands in. */
  replacedFonts: string[];
}

export type Reason = "pixels" | "depth" | "effect" | "icons";

export const rounded = (value: number, by = 100): number => Math.round(value * by) / by;

export function pathOf(points: Point[], isClosed: boolean): string {
  const pairs = points.map(([x, y]) => `${rounded(x)} ${rounded(y)}`);
  const distinct = pairs.filter((pair, at) => pair !== pairs[at - 1]);
  return distinct.length > 1 ? `M${distinct.join("L")}${isClosed ? "Z" : ""}` : "";
}

export const boxPath = (x: number, y: number, width: number, height: number): string =>
  `M${rounded(x)} ${rounded(y)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}Z`;

export function circlePath([x, y]: Point, radius: number): string {
  const r = rounded(radius);
  return `M${rounded(x - r)} ${rounded(y)}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0Z`;
}

export const faded = ([red, green, blue, alpha]: Rgba, opacity: number): Rgba => [
  red,
  green,
  blue,
  alpha * opacity,
];

export function* textsIn(marks: Mark[]): Generator<Text> {
  for (const mark of marks) {
    if (mark.kind === "text") yield mark;
    if (mark.kind === "group") yield* textsIn(mark.marks);
  }
}

/** A scene may come from a frame in which code ran, and any other address could reach out of the file. */
export function checkedPng(png: string): string {
  if (String(png).startsWith("data:image/png;base64,")) return png;
  throw new Error("The map sent a picture that is no PNG. Reload the page and try again.");
}
