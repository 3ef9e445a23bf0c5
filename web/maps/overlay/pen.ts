/** Text and cards on a canvas, in the colours that suit the basemap. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { sumBy } from "es-toolkit";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { Style } from "../adapter/style.ts";
import { type ThemeOptions, themeIn } from "../theme/options.ts";

export const FAMILY = "Tabwire Sans";
export const SERIF = "Tabwire Serif";

export const LIGHT = {
  ink: "#1c2027",
  muted: "#555b65",
  card: "rgba(255,255,255,0.92)",
  edge: "rgba(28,32,39,0.13)",
  halo: "rgba(255,255,255,0.9)",
  accent: "#c2362b",
  /** Of a chart's marks. */
  series: "#2b7a9b",
  /** Around a globe, and wherever else the map draws nothing. */
  backdrop: "#ffffff",
};
const DARK = {
  ink: "#f1f3f5",
  muted: "#b0b8c3",
  card: "rgba(15,19,25,0.88)",
  edge: "rgba(255,255,255,0.14)",
  halo: "rgba(12,16,22,0.9)",
  accent: "#ff8a70",
  series: "#6cc3e0",
  backdrop: "#070a0f",
};

export type Theme = typeof LIGHT;

function paletteOn(value: unknown): Theme | undefined {
  const color = typeof value === "string" ? Color.parse(value) : undefined;
  if (!color?.a) return undefined;
  const [red, green, blue] = color.rgb;
  return 0.3 * red + 0.59 * green + 0.11 * blue < 0.4 ? DARK : LIGHT;
}

/** Goes by the land, or else by the lowest layer that has a plain colour. */
function paletteOf({ layers }: Style): Theme {
  const grounds = [...layers.filter(({ id }) => id === "land"), ...layers];
  for (const { paint } of grounds) {
    const palette = paletteOn(paint?.["background-color"] ?? paint?.["fill-color"]);
    if (palette) return palette;
  }
  return LIGHT;
}

export function themeOf(style: Style): Theme {
  const [palette, { background } = {}] = [paletteOf(style), themeIn(style)];
  return background ? { ...palette, backdrop: background } : palette;
}

/** The colours of the frame, which suit its own background. */
export function frameColorsOf(style: Style): Theme {
  const { background, color } = themeIn(style) ?? {};
  const palette = paletteOn(background) ?? paletteOf(style);
  return { ...palette, ink: color ?? palette.ink, backdrop: background ?? palette.backdrop };
}

/** The families of a theme's `font`, in their order. The last has the most scripts. */
export function familiesOf(font = ""): string[] {
  const families = font.split(",").map((given) => {
    const name = given.replace(/["']/g, "").trim();
    if (/^(noto )?serif$/i.test(name)) return SERIF;
    return /^(noto )?sans(-serif)?$|^$/i.test(name) ? FAMILY : name;
  });
  return [...new Set([...families, FAMILY])];
}

/** By its first letter, as `dir="auto"` decides. */
export const isRightToLeft = (text = ""): boolean =>
  /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(text);

export function penFor(context: CanvasRenderingContext2D, style: Style, isForFrame = false): Pen {
  const [colors, options = {}] = [(isForFrame ? frameColorsOf : themeOf)(style), themeIn(style)];
  return new Pen(context, { ...colors, accent: options.accent ?? colors.accent }, options);
}

/** A canvas passes over a colour that is not valid, and would go on in the one before. */
export const colorOr = (color: string | undefined, otherwise: string): string =>
  color && CSS.supports("color", color) ? color : otherwise;

export interface Lettering {
  size: number;
  bold?: boolean;
  isTitle?: boolean;
  color?: string | undefined;
  halo?: boolean;
  align?: "left" | "center" | "right";
}

/** Something measured, which can then be drawn anywhere. */
export interface Box {
  width: number;
  height: number;
  draw(x: number, y: number): void;
}

const words = new Intl.Segmenter("en", { granularity: "word" });

export class Pen {
  /** The left, top, right and bottom of each text that it has drawn. */
  readonly written: Bounds[] = [];
  /** By how much the box that it is drawing is scaled. */
  scale = 1;

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly theme: Theme,
    private readonly fonts: Pick<ThemeOptions, "font" | "titleFont"> = {},
  ) {}

  /** Wraps at `room`, and ends with an ellipsis after `most` lines. */
  text(text: string, lettering: Lettering, room = Infinity, most = 12): Box {
    const { context, theme } = this;
    const direction = isRightToLeft(text) ? "rtl" : "ltr";
    const { size, bold, color, halo, align = direction === "rtl" ? "right" : "left" } = lettering;
    const families = familiesOf((lettering.isTitle && this.fonts.titleFont) || this.fonts.font);
    const font = `${bold ? 700 : 400} ${size}px "${families.join('", "')}", system-ui, sans-serif`;
    context.font = font;
    const lines = text.split("\n").flatMap((paragraph) => this.wrap(paragraph, room));
    if (lines.length > most) lines.splice(most - 1, Infinity, `${lines[most - 1]?.slice(0, -1)}…`);
    const width = Math.ceil(Math.max(...lines.map((line) => context.measureText(line).width)));
    const leading = Math.round(size * (size > 16 ? 1.22 : 1.36));
    const draw = (x: number, y: number): void => {
      Object.assign(context, { font, direction, textAlign: align, textBaseline: "alphabetic" });
      Object.assign(context, { strokeStyle: theme.halo, lineWidth: 3.5, lineJoin: "round" });
      context.fillStyle = colorOr(color, theme.ink);
      this.written.push([x, y, x + width, y + leading * lines.length]);
      const left = x + { left: 0, center: width / 2, right: width }[align];
      for (const [at, line] of lines.entries()) {
        const base = y + Math.round(leading * (at + 0.5) + size * 0.36);
        if (halo) context.strokeText(line, left, base);
        context.fillText(line, left, base);
      }
    };
    return { width, height: leading * lines.length, draw };
  }

  card(contents: Box, across = 12, down = 10): Box {
    const { context, theme } = this;
    const [width, height] = [contents.width + 2 * across, contents.height + 2 * down];
    const draw = (x: number, y: number): void => {
      Object.assign(context, { fillStyle: theme.card, strokeStyle: theme.edge, lineWidth: 1 });
      context.beginPath();
      context.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, 5);
      context.fill();
      context.stroke();
      contents.draw(x + across, y + down);
    };
    return { width, height, draw };
  }

  scaled(box: Box, scale: number): Box {
    const { context } = this;
    const draw = (x: number, y: number): void => {
      context.save();
      context.transform(scale, 0, 0, scale, x, y);
      this.scale *= scale;
      box.draw(0, 0);
      this.scale /= scale;
      context.restore();
    };
    return { width: box.width * scale, height: box.height * scale, draw };
  }

  private wrap(paragraph: string, room: number): string[] {
    const fits = (line: string): boolean => this.context.measureText(line.trimEnd()).width <= room;
    if (fits(paragraph)) return [paragraph];
    const lines: string[] = [];
    let line = "";
    for (const { segment, isWordLike } of words.segment(paragraph)) {
      for (const piece of fits(segment) ? [segment] : segment) {
        if (line && isWordLike && !fits(line + piece)) {
          // An opening bracket goes down with its word.
          const [opening = ""] = line.match(/[(“‘[]+$/) ?? [];
          lines.push(line.slice(0, line.length - opening.length).trimEnd());
          line = opening;
        }
        line += piece;
      }
    }
    return [...lines, line];
  }
}

/** One under the other, or side by side. A smaller one leaves this `share` of its room before it. */
export function stack(boxes: Box[], gap: number, isAcross = false, share = 0): Box {
  const [along, other] = isAcross ? (["width", "height"] as const) : (["height", "width"] as const);
  const length = Math.max(0, sumBy(boxes, (box) => box[along] + gap) - gap);
  const breadth = Math.max(0, ...boxes.map((box) => box[other]));
  const draw = (x: number, y: number): void => {
    let at = 0;
    for (const box of boxes) {
      const aside = Math.round((breadth - box[other]) * share);
      box.draw(x + (isAcross ? at : aside), y + (isAcross ? aside : at));
      at += box[along] + gap;
    }
  };
  return { width: isAcross ? length : breadth, height: isAcross ? breadth : length, draw };
}

/** Side by side, and on in another line where one would be wider than `room`. */
export function flow(boxes: Box[], [across, down]: [number, number], room: number, share = 0): Box {
  const lines: Box[][] = [];
  for (const box of boxes) {
    const line = lines.at(-1);
    if (line && stack([...line, box], across, true).width <= room) line.push(box);
    else lines.push([box]);
  }
  return stack(
    lines.map((line) => stack(line, across, true, share)),
    down,
  );
}
