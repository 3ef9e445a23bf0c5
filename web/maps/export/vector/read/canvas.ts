/** A canvas context that keeps what is drawn on it as marks, so that the overlay has one drawing. */

import { createContext } from "../../../images.ts";
import { FAMILY, SERIF } from "../../../overlay/pen.ts";
import type { Gradient, Mark, Point, Rgba, Stroke, Text } from "../scene.ts";
import { boxPath, faded, rounded } from "../scene.ts";
import { matrixOf, rgbaOf } from "./chart.ts";

const FULL_TURN = 2 * Math.PI;
const pair = (x: number, y: number): string => `${rounded(x)} ${rounded(y)}`;

/**
 * The real context still holds the state, parses colours and measures text. `images` has marks for
 * each image that is drawn, which fill its own width and height.
 */
export function recorder(
  add: (mark: Mark) => void,
  images: Map<HTMLImageElement, Mark[]>,
): CanvasRenderingContext2D {
  const context = createContext();
  const gradients = new Map<unknown, Gradient>();
  const createGradient = context.createLinearGradient.bind(context);
  let d = "";

  const ink = (style: unknown): Rgba => faded(rgbaOf(String(style)), context.globalAlpha);
  const filling = (): Rgba | Gradient => {
    const gradient = gradients.get(context.fillStyle);
    if (!gradient) return ink(context.fillStyle);
    const { globalAlpha } = context;
    return { ...gradient, stops: gradient.stops.map(([at, one]) => [at, faded(one, globalAlpha)]) };
  };
  const stroking = (): Stroke => {
    const { strokeStyle, lineWidth: width, lineCap: cap, lineJoin: join } = context;
    const dashes = context.getLineDash();
    return { color: ink(strokeStyle), width, cap, join, ...(dashes.length > 0 && { dashes }) };
  };
  const path = (data: string, paint: { fill: Rgba | Gradient } | { stroke: Stroke }): void => {
    const [mark, matrix] = [{ kind: "path", d: data, ...paint } as const, context.getTransform()];
    if (data)
      add(matrix.isIdentity ? mark : { kind: "group", matrix: matrixOf(matrix), marks: [mark] });
  };
  const write = (text: string, [x, y]: Point, paint: Pick<Text, "color" | "halo">): void => {
    const { font, textAlign } = context;
    const size = Number(/([\d.]+)px/.exec(font)?.[1]);
    const face = /^(bold|700) /.test(font) ? "bold" : "regular";
    const anchor = textAlign === "center" ? "middle" : textAlign === "right" ? "end" : "start";
    const matrix = matrixOf(context.getTransform().translate(x, y));
    const families = font
      .replace(/^.*?px /, "")
      .replaceAll('"', "")
      .split(", ");
    const fonts = families.slice(0, Math.max(0, families.indexOf(FAMILY)));
    const setting = {
      ...(fonts[0] && { fonts: fonts.map((name) => (name === SERIF ? "Noto Serif" : name)) }),
      ...(context.direction === "rtl" && { isRightToLeft: true }),
    };
    if (text.trim()) add({ kind: "text", text, matrix, size, face, anchor, ...setting, ...paint });
  };
  const extend = (more: string): void => {
    d += more;
  };
  const lineTo = (x: number, y: number): void => extend(`${d ? "L" : "M"}${pair(x, y)}`);

  const drawing: Partial<CanvasRenderingContext2D> = {
    beginPath() {
      d = "";
    },
    lineTo,
    moveTo: (x, y) => extend(`M${pair(x, y)}`),
    closePath: () => extend(d && "Z"),
    quadraticCurveTo: (cx, cy, x, y) => extend(`Q${pair(cx, cy)} ${pair(x, y)}`),
    rect: (...box) => extend(boxPath(...box)),
    roundRect(x, y, width, height, radius) {
      const r = Number(radius ?? 0);
      const corner = (dx: number, dy: number) => `a${r} ${r} 0 0 1 ${dx * r} ${dy * r}`;
      const [across, down] = [rounded(width - 2 * r), rounded(height - 2 * r)];
      extend(`M${pair(x + r, y)}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}`);
      extend(`h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}Z`);
    },
    arc(x, y, radius, from, to, isBackwards = false) {
      const sign = isBackwards ? -1 : 1;
      const asked = sign * (to - from);
      const turn = asked >= FULL_TURN ? FULL_TURN : ((asked % FULL_TURN) + FULL_TURN) % FULL_TURN;
      const at = (share: number): Point => [
        x + radius * Math.cos(from + sign * turn * share),
        y + radius * Math.sin(from + sign * turn * share),
      ];
      lineTo(...at(0));
      for (const quarter of [0.25, 0.5, 0.75, 1])
        extend(`A${pair(radius, radius)} 0 0 ${isBackwards ? 0 : 1} ${pair(...at(quarter))}`);
    },
    fill: () => path(d, { fill: filling() }),
    stroke: () => path(d, { stroke: stroking() }),
    fillRect: (...box) => path(boxPath(...box), { fill: filling() }),
    strokeRect: (...box) => path(boxPath(...box), { stroke: stroking() }),
    fillText: (text, x, y) => write(text, [x, y], { color: ink(context.fillStyle) }),
    strokeText: (text, x, y) =>
      write(text, [x, y], { color: ink(context.strokeStyle), halo: context.lineWidth }),
    createLinearGradient(x0, y0, x1, y1) {
      const [real, stops] = [createGradient(x0, y0, x1, y1), [] as Gradient["stops"]];
      gradients.set(real, { from: [x0, y0], to: [x1, y1], stops });
      real.addColorStop = (offset, color) => void stops.push([offset, rgbaOf(color)]);
      return real;
    },
    drawImage(image: HTMLImageElement, x: number, y: number, width?: number, height?: number) {
      const placing = context.getTransform().translate(x, y);
      const matrix = matrixOf(
        placing.scale(
          (width ?? image.width) / image.width,
          (height ?? image.height) / image.height,
        ),
      );
      const marks = (images.get(image) ?? []).map((mark) =>
        mark.kind === "picture" ? { ...mark, opacity: context.globalAlpha } : mark,
      );
      add({ kind: "group", matrix, marks });
    },
  };
  return Object.assign(context, drawing);
}
