/** Lays out and draws all that lies over a map: the same on screen, in pictures and in HTML. */

import { once } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { drawnSources, isDataLayer, type Style } from "../adapter/style.ts";
import { drawInsetFrame, insetBox } from "../annotations/insets/box.ts";
import { locatorBox } from "../annotations/locator.ts";
import { northBox } from "../annotations/north-arrow.ts";
import { drawArrow, drawMarker, pointOf } from "../annotations/pins-and-arrows.ts";
import { scaleBox } from "../annotations/scale-bar.ts";
import { chartBox } from "../charts/box.ts";
import type { Pair } from "../geojson.ts";
import { createContext } from "../images.ts";
import type { Obstacles } from "../internals/placement.ts";
import { legendColumn } from "../legend/box.ts";
import { legendsOf } from "../legend/derive.ts";
import type { Legend } from "../legend/legend.ts";
import { localeOf } from "../locale/locale.ts";
import { type Frame, frameOf, type Insets, NO_INSETS } from "../theme/frame.ts";
import { loadLogo } from "../theme/logo.ts";
import { isFramed, themeIn } from "../theme/options.ts";
import { periodOf, timeSpanOf } from "../timeline/time.ts";
import { type Box, familiesOf, type Pen, penFor, stack } from "./pen.ts";
import { type Annotation, type Corner, isElement, type Place, settingsOf } from "./settings.ts";
import type { Handle, Sheet } from "./sheet.ts";

export const MARGIN = 12;
const GAP = 8;
/** The width at which the words of a note, a marker or an arrow wrap. */
const WORDS = 170;

/** What the sources that are drawn ask to be credited with, as plain text. */
export function creditsOf(map: MapLibre, style: Style): string {
  const markup = new Set(drawnSources(style).map((id) => map.getSource(id)?.attribution ?? ""));
  // A parsed document is inert: it runs nothing and loads nothing.
  const texts = [...markup].map((html) =>
    new DOMParser().parseFromString(html, "text/html").body.textContent?.trim(),
  );
  return [...new Set(texts)].filter(Boolean).join(" | ");
}

/** All the words of the overlay, for a screen reader and for choosing fonts. */
export function wordsOf({ map, style, facts }: Sheet): string[] {
  const worded = ({ title, grid, ramp, rows }: Legend): string =>
    [title, grid?.across, ...[...(ramp?.ticks ?? []), ...rows].map(({ label }) => label)]
      .filter(Boolean)
      .join("; ");
  const texts = settingsOf(style).annotations.map(({ text, spec }) =>
    spec
      ? [spec.title, spec.description].filter((it) => typeof it === "string").join(". ")
      : (text ?? ""),
  );
  return [...texts, ...legendsOf(style, map.getZoom(), facts).map(worded)].filter(Boolean);
}

/** A canvas does not wait for fonts. One that cannot load leaves the system's in its place. */
export async function loadFonts(words: string[], style?: Style): Promise<void> {
  const { font, titleFont } = themeIn(style) ?? {};
  const families = [font, titleFont].flatMap((one) => familiesOf(one)).join('", "');
  const loads = [400, 700].map((weight) =>
    document.fonts.load(`${weight} 12px "${families}"`, `0${words.join("")}`),
  );
  await Promise.allSettled([...loads, style && loadLogo(style)]);
}

/** A live map has controls for these. */
function footnotesOf({ map, style, facts, controls }: Sheet) {
  if (controls) return { credits: "", period: "" };
  const [{ timeline }, span] = [settingsOf(style), timeSpanOf(style, facts)];
  const period =
    timeline && span && periodOf(timeline, map.getGlobalState(), span, localeOf(style));
  return { credits: creditsOf(map, style), period: period || "" };
}

/** Nothing for a map that has no frame. */
export const insetsOf = (sheet: Sheet): Insets | undefined =>
  frameOf(scratch(), sheet, footnotesOf(sheet))?.insets;

function textBox(pen: Pen, { type, text = "", color }: Annotation, width: number): Box {
  const { muted } = pen.theme;
  const room = Math.min(width - 2 * MARGIN - 84, 460);
  if (type === "title")
    return pen.text(text, { size: width < 520 ? 18 : 22, bold: true, isTitle: true, color }, room);
  if (type === "subtitle") {
    return pen.text(text, { size: 13, color: color ?? muted }, room);
  }
  if (type === "source")
    return pen.text(text, { size: 11, color: color ?? muted, halo: true }, room);
  return pen.text(text, { size: 12.5, color }, Math.min(room, 220));
}

/** Draws an annotation that belongs to a place on the earth. */
function drawPinned(pen: Pen, map: MapLibre, annotation: Annotation, width: number): Handle[] {
  const { id, type, text, color } = annotation;
  const at = annotation.at && pointOf(map, annotation.at);
  const from = annotation.from && pointOf(map, annotation.from);
  if (!at) return [];
  const handle = (field: Handle["field"], [x, y]: Pair, across = 22, down = across): Handle => ({
    ...{ ids: [id], field, width: across, height: down },
    ...{ x: x - across / 2, y: y - down / 2 },
  });
  const label = (align: "left" | "center" | "right", room = WORDS): Box =>
    pen.text(text ?? "", { size: 12.5, bold: type === "marker", halo: true, color, align }, room);

  if (type === "marker") {
    drawMarker(pen, at, annotation);
    const box = label("left");
    const isCramped = at[0] + 12 + box.width > width;
    box.draw(isCramped ? at[0] - 12 - box.width : at[0] + 12, at[1] - 15 - box.height / 2);
    return [handle("at", [at[0], at[1] - 11], 22, 28)];
  }
  if (type === "arrow") {
    if (!from) return [];
    drawArrow(pen, from, at, annotation);
    // The words stand at the tail, on the side away from the tip.
    const [dx, dy] = [from[0] - at[0], from[1] - at[1]];
    const side = Math.abs(dy) > Math.abs(dx) ? 0 : Math.sign(dx);
    // Near the edge of the map they wrap sooner, so as not to run off it.
    const { left: start = 0, right: end = 0 } = map.getPadding();
    const toEdge = (side > 0 ? width - end - from[0] : from[0] - start) - GAP;
    const room = side === 0 || toEdge < WORDS / 3 ? WORDS : Math.min(WORDS, toEdge);
    const box = label(side === 0 ? "center" : side > 0 ? "left" : "right", room);
    const left = from[0] + side * 5 + ((side - 1) * box.width) / 2;
    const top = from[1] - box.height / 2 + (side === 0 ? Math.sign(dy) * (box.height / 2 + 3) : 0);
    box.draw(Math.round(left), Math.round(top));
    return [handle("at", at), handle("from", from)];
  }
  const box = type === "note" ? label("center") : pen.card(textBox(pen, annotation, width));
  box.draw(Math.round(at[0] - box.width / 2), Math.round(at[1] - box.height / 2));
  return [handle("at", at, box.width, box.height)];
}

const drawAllPinned = (pen: Pen, { map, style }: Sheet): Handle[] =>
  settingsOf(style).annotations.flatMap((annotation) =>
    annotation.type === "scale" || isElement(annotation)
      ? []
      : drawPinned(pen, map, annotation, map.getContainer().clientWidth),
  );

const scratch = once(createContext);

/** In a frame, the basemap's labels give way to notes and markers, and none is cut by a band. */
export function obstaclesOf(sheet: Sheet | undefined): Obstacles {
  if (!sheet || !isFramed(sheet.style)) return { layers: [], boxes: [] };
  const { map, style } = sheet;
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const { top = 0, right = 0, bottom = 0, left = 0 } = map.getPadding();
  const bands: Bounds[] = [
    [0, 0, width, top],
    [0, 0, left, height],
    [width - right, 0, width, height],
    [0, height - bottom, width, height],
  ];
  const pen = penFor(scratch(), style);
  const marks = drawAllPinned(pen, sheet).map(
    ({ x, y, width, height }): Bounds => [x, y, x + width, y + height],
  );
  const layers = style.layers.flatMap((layer) => (isDataLayer(layer, style) ? [] : layer.id));
  return { layers, boxes: [...bands, ...marks, ...pen.written] };
}

interface Placed {
  box: Box;
  place: Place;
  /** Left out for what cannot be moved. */
  ids?: string[];
}

/** In the order in which they leave their corner. */
function boxesOf(pen: Pen, sheet: Sheet, [width, height]: Pair, frame?: Frame): Placed[] {
  const { map, style, facts } = sheet;
  const [settings, locale] = [settingsOf(style), localeOf(style)];
  const loose = settings.annotations.filter(
    ({ id, at, type }) => (!at || type === "scale") && !frame?.holds.includes(id),
  );
  const ofType = (wanted: string): Annotation[] =>
    loose.filter(({ type, text }) => type === wanted && (text || type === "scale"));
  // On a small map the boxes give way, so that there is still a map to see.
  const scale = height < 400 || width < 440 ? 0.72 : 1;
  const placed: Placed[] = [];
  const add = (box: Box | undefined, group: Annotation[], corner: Corner): void => {
    const place = group.find((annotation) => annotation.place)?.place ?? corner;
    // A scale bar must keep its length.
    const size = group[0]?.type === "scale" ? 1 : scale;
    if (box) placed.push({ box: pen.scaled(box, size), place, ids: group.map(({ id }) => id) });
  };

  const heading = [...ofType("title"), ...ofType("subtitle")];
  const lines = heading.map((annotation) => textBox(pen, annotation, width / scale));
  if (lines.length > 0) add(pen.card(stack(lines, 3), 14, 11), heading, "top-left");
  for (const one of ofType("source")) add(textBox(pen, one, width / scale), [one], "bottom-left");
  for (const one of ofType("scale")) add(scaleBox(pen, map, one, locale), [one], "bottom-right");

  const period = !frame && footnotesOf(sheet).period;
  if (period) placed.push({ box: pen.card(pen.text(period, { size: 12 })), place: "bottom-right" });
  const legends = frame?.hasLegend ? [] : legendsOf(style, map.getZoom(), facts);
  if (legends.length > 0) {
    const box = pen.card(legendColumn(pen, legends, height * 0.55));
    const fitting = Math.min(1, (height * 0.6) / box.height, (width * 0.7) / box.width);
    const place = settings.legend.place ?? "bottom-left";
    placed.push({ box: pen.scaled(box, Math.max(0.7, Math.min(scale, fitting))), place, ids: [] });
  }
  for (const one of ofType("note")) add(pen.card(textBox(pen, one, width)), [one], "top-right");
  for (const one of loose.filter(({ type }) => type === "chart"))
    add(chartBox(pen, one.id, [width, height]), [one], "bottom-right");
  for (const one of loose) {
    if (one.type === "north") add(northBox(pen, map, one), [one], "top-right");
    if (one.type === "locator") add(locatorBox(pen, map, one), [one], "top-right");
    if (one.type === "inset") add(insetBox(pen, one, [width, height]), [one], "bottom-right");
  }
  return placed;
}

/** `context` is scaled to CSS pixels. `begin` hears the name of each box. Gives what can be moved. */
export function drawOverlay(
  context: CanvasRenderingContext2D,
  sheet: Sheet,
  begin?: (name: string) => void,
): Handle[] {
  const { map, style, controls } = sheet;
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const pen = penFor(context, style);
  const footnotes = footnotesOf(sheet);
  const frame = frameOf(context, sheet, footnotes);
  sheet.markers?.drawMarkers(context);
  for (const one of settingsOf(style).annotations)
    if (one.type === "inset") drawInsetFrame(pen, map, one);
  const handles = drawAllPinned(pen, sheet);

  const taken = { "top-left": 0, "top-right": 0, "bottom-left": 0, "bottom-right": 0, ...controls };
  const { top, right, bottom, left } = frame?.insets ?? NO_INSETS;
  if (frame) {
    handles.push(...frame.draw(begin));
    Object.assign(taken, { "bottom-left": 0, "bottom-right": 0 });
  }
  const credits = !frame && footnotes.credits;
  if (credits) {
    begin?.("credits");
    const box = pen.text(credits, { size: 10, color: pen.theme.muted, align: "right" }, width - 16);
    context.fillStyle = pen.theme.card;
    context.fillRect(
      width - box.width - 12,
      height - box.height - 4,
      box.width + 12,
      box.height + 4,
    );
    box.draw(width - box.width - 6, height - box.height - 2);
    taken["bottom-right"] = box.height;
    if (box.width > width * 0.4) taken["bottom-left"] = box.height;
  }

  for (const { box, place, ids } of boxesOf(pen, sheet, [width, height], frame)) {
    const room: Pair = [width - box.width - 2 * MARGIN, height - box.height - 2 * MARGIN];
    let [x, y] = [0, 0];
    if (typeof place === "string") {
      x = place.endsWith("left") ? left : room[0] - right;
      y = place.startsWith("top") ? top + taken[place] : room[1] - bottom - taken[place];
      taken[place] += box.height + GAP;
    } else [x, y] = [place[0] * room[0], place[1] * room[1]];
    [x, y] = [Math.round(x + MARGIN), Math.round(y + MARGIN)];
    begin?.(ids ? (ids[0] ?? "legend") : "period");
    box.draw(x, y);
    if (ids) handles.push({ ids, field: "place", x, y, width: box.width, height: box.height });
  }
  begin?.("popups");
  sheet.markers?.drawPopups(context);
  return handles;
}
