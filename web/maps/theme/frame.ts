/** Lays out the bands beside the map, which hold its title, legend, source and logo. */

import { legendColumn, legendRow } from "../legend/box.ts";
import { legendsOf } from "../legend/derive.ts";
import { type Box, isRightToLeft, type Pen, penFor, stack } from "../overlay/pen.ts";
import { type Annotation, settingsOf } from "../overlay/settings.ts";
import type { Handle, Sheet } from "../overlay/sheet.ts";
import { logoBox } from "./logo.ts";
import { isFramed, themeIn } from "./options.ts";

/** How far the bands reach in from each side. The camera has these as its padding. */
export type Insets = Record<"top" | "right" | "bottom" | "left", number>;

export const NO_INSETS: Insets = { top: 0, right: 0, bottom: 0, left: 0 };

export interface Frame {
  insets: Insets;
  /** The ids of the annotations that stand in it, and so not over the map. */
  holds: string[];
  hasLegend: boolean;
  draw(begin?: (name: string) => void): Handle[];
}

/** What only a picture writes. A live map has controls for these. */
export interface Footnotes {
  credits: string;
  period: string;
}

interface Item {
  name: string;
  box: Box;
  /** Left out for what cannot be moved. */
  ids?: string[];
}

const GAP = 10;
const TEXT_SIZE = 13;
/** A narrower map has no room for a legend at its side. */
const NARROW = 560;
const SHARES = { left: 0, center: 0.5, right: 1 };

export function frameOf(
  context: CanvasRenderingContext2D,
  { map, style, facts, footer }: Sheet,
  { credits, period }: Footnotes,
): Frame | undefined {
  if (!isFramed(style)) return undefined;
  const [options = {}, settings] = [themeIn(style), settingsOf(style)];
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const pen: Pen = penFor(context, style, true);
  const { muted, backdrop } = pen.theme;
  const isSmall = width < NARROW || height < 400;
  const margin = isSmall ? 10 : 16;
  const room = width - 2 * margin;
  const scale = ((options.textSize ?? TEXT_SIZE) / TEXT_SIZE) * (isSmall ? 0.85 : 1);

  const loose = (wanted: string): Annotation[] =>
    settings.annotations.filter(({ type, at, text }) => type === wanted && !at && text);
  const titles = [...loose("title"), ...loose("subtitle")];
  const heading = options.title === "over" || titles.some(({ place }) => place) ? [] : titles;
  const sources = loose("source").filter(({ place }) => !place);
  const { align = isRightToLeft([...titles, ...sources][0]?.text) ? "right" : "left" } = options;
  const share = SHARES[align];

  const logo = logoBox(pen, style, room / 4);
  const besideLogo = room - (logo ? (logo.width + GAP) * (align === "center" ? 2 : 1) : 0);
  const lines = heading.map(({ type, text = "", color }) => {
    const lettering =
      type === "title"
        ? { size: (options.titleSize ?? 24) * (isSmall ? 0.75 : 1), bold: true, isTitle: true }
        : { size: 14 * scale };
    const ink = color ?? (type === "title" ? undefined : muted);
    return pen.text(text, { ...lettering, color: ink, align }, Math.min(besideLogo, 960), 4);
  });
  const bands: Record<"top" | "bottom", Item[]> = { top: [], bottom: [] };
  const ids = heading.map(({ id }) => id);
  if (ids[0] !== undefined) {
    const item = { name: ids[0], box: stack(lines, 3, false, share), ids };
    bands[options.title === "bottom" ? "bottom" : "top"].push(item);
  }

  const { legend: asked = "top" } = options;
  const side = width < NARROW && (asked === "left" || asked === "right") ? "bottom" : asked;
  const hasLegend = side !== "over" && !settings.legend.place;
  const legends = hasLegend ? legendsOf(style, map.getZoom(), facts) : [];
  if (legends[0] && (side === "top" || side === "bottom")) {
    const rowOf = (size: number) => pen.scaled(legendRow(pen, legends, besideLogo / size), size);
    // A long key gives way, so that there is still a map to see.
    const box = [rowOf(scale)].find((one) => one.height < height / 4) ?? rowOf(scale * 0.8);
    bands[side].push({ name: "legend", box, ids: [] });
  }

  const small = { size: 11 * scale, color: muted, align };
  const notes: Item[] = [
    ...(period ? [{ name: "period", box: pen.text(period, { ...small, bold: true }, room) }] : []),
    ...sources.map(({ id, text = "", color = muted }) => ({
      ...{ name: id, ids: [id] },
      box: pen.text(text, { ...small, color }, room, 4),
    })),
  ];
  const credit = credits && pen.text(credits, { size: 10, color: muted, align: "right" }, room);
  const [cornerWidth = 0, cornerHeight = 0] = credit
    ? [credit.width + margin, credit.height + 6]
    : (footer ?? []);

  const placed: (Item & { x: number; y: number })[] = [];
  const lefts = (box: Box) => margin + (room - box.width) * share;
  let top = margin - 3;
  for (const item of bands.top) {
    placed.push({ ...item, x: lefts(item.box), y: top });
    top += item.box.height + GAP;
  }
  if (logo) {
    const x = align === "right" ? margin : width - margin - logo.width;
    placed.push({ name: "logo", box: logo, x, y: margin });
    top = Math.max(top, margin + logo.height + GAP);
  }
  if (placed.length === 0) top = 0;
  const isBeside = notes.every(({ box }) => lefts(box) + box.width + GAP < width - cornerWidth);
  let bottom = isBeside ? 5 : cornerHeight;
  for (const item of notes.toReversed()) {
    bottom += item.box.height;
    placed.push({ ...item, x: lefts(item.box), y: height - bottom });
  }
  bottom = Math.max(bottom, cornerHeight);
  for (const item of bands.bottom.toReversed()) {
    bottom += item.box.height + GAP / 2;
    placed.push({ ...item, x: lefts(item.box), y: height - bottom });
  }
  if (bottom > 5) bottom += bands.bottom[0] ? GAP : 5;
  else bottom = 0;
  if (credit) {
    const [x, y] = [width - margin - credit.width, height - 5 - credit.height];
    placed.push({ name: "credits", box: credit, x, y });
  }

  const insets = { ...NO_INSETS, top: Math.round(top), bottom: Math.round(bottom) };
  if (legends[0] && (side === "left" || side === "right")) {
    const [y, tall] = [top || margin, Math.max(60, height - (top || margin) - bottom)];
    const whole = legendColumn(pen, legends, tall / scale);
    const box = pen.scaled(whole, Math.min(scale, tall / whole.height, width / 3 / whole.width));
    const x = side === "left" ? margin : width - margin - box.width;
    placed.push({ name: "legend", box, ids: [], x, y });
    insets[side] = Math.round(box.width + 2 * margin);
  }
  // On a tiny map the frame would leave no room, so all lies over it and gives way.
  if (height - top - bottom < Math.max(60, height / 5)) return undefined;

  function draw(begin?: (name: string) => void): Handle[] {
    const { top, right, bottom, left } = insets;
    begin?.("frame");
    context.fillStyle = backdrop;
    if (top) context.fillRect(0, 0, width, top);
    if (bottom) context.fillRect(0, height - bottom, width, bottom);
    if (left || right) context.fillRect(left ? 0 : width - right, 0, left || right, height);
    return placed.flatMap(({ name, box, ids, ...at }): Handle[] => {
      const [x, y] = [Math.round(at.x), Math.round(at.y)];
      begin?.(name);
      box.draw(x, y);
      return ids ? [{ ids, field: "place", x, y, width: box.width, height: box.height }] : [];
    });
  }
  return { insets, holds: [...heading, ...sources].map(({ id }) => id), hasLegend, draw };
}
