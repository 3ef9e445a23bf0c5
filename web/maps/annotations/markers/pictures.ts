/**
 * The Markers and Popups of a picture. MapLibre lays out a copy of each, and the browser draws it.
 * Pins are paths and the words of popups are text, so that they are so in an SVG or PDF too.
 */

import { type Map as MapLibre, Marker } from "maplibre-gl";
import type { Style } from "../../adapter/style.ts";
import { loadImage, svgAddress } from "../../images.ts";
import { loadFonts } from "../../overlay/draw.ts";
import { colorOr, FAMILY } from "../../overlay/pen.ts";
import { type Annotation, isElement, settingsOf } from "../../overlay/settings.ts";
import type { MarkerPictures } from "../../overlay/sheet.ts";
import { createObject, PIN, popupIn, update } from "./convert.ts";
import { copyOf, pixelsOf, rulesOf } from "./sanitize.ts";

/** Pixels of a picture to each CSS pixel: enough for print. */
const RATIO = 4;
const MOST_PIXELS = 4096;
/** For shadows and whatever else CSS draws outside of the boxes. */
const BLEED = 24;
const MAPLIBRE_SETS =
  /^(position|display|flex-direction|align-self|z-index|box-shadow|background-color|(padding|border)-(top|right|bottom|left).*)$/;

/** An element as it lies on the map. */
interface Placed {
  annotation: Annotation;
  element: HTMLElement;
  matrix: DOMMatrix;
  opacity: number;
}

interface Line {
  text: string;
  box: DOMRect;
  font: string;
  color: string;
}

function placed(annotation: Annotation, element: HTMLElement): Placed {
  const { transform, transformOrigin } = getComputedStyle(element);
  const [x = 0, y = 0] = transformOrigin.split(" ").map(Number.parseFloat);
  const { a, b, c, d, e, f } = new DOMMatrix(transform);
  const matrix = new DOMMatrix()
    .translate(element.offsetLeft + x, element.offsetTop + y)
    .multiply(new DOMMatrix([a, b, c, d, e, f]))
    .translate(-x, -y);
  return { annotation, element, matrix, opacity: Number(element.style.opacity || 1) };
}

const within = ({ x, y, width, height }: DOMRect, origin: DOMRect): DOMRect =>
  new DOMRect(x - origin.x, y - origin.y, width, height);

const isPopup = (element: Element): boolean => element.classList.contains("maplibregl-popup");

/** The text that is drawn apart from the picture of a popup. */
function textsIn(popup: HTMLElement): Text[] {
  return [...popup.querySelectorAll(":not(svg, svg *, textarea, option)")]
    .flatMap(({ childNodes }) => [...childNodes])
    .filter((node): node is Text => node instanceof Text && node.data.trim() !== "");
}

function linesOf(element: HTMLElement): Line[] {
  const [origin, range] = [element.getBoundingClientRect(), document.createRange()];
  const lines: Line[] = [];
  for (const node of textsIn(element)) {
    const parent = node.parentElement ?? element;
    const { fontWeight, fontSize, color, visibility, textTransform } = getComputedStyle(parent);
    if (visibility !== "visible") continue;
    const font = `${Number(fontWeight) >= 600 ? 700 : 400} ${fontSize} "${FAMILY}", sans-serif`;
    let line: Line | undefined;
    for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      const box = within(range.getBoundingClientRect(), origin);
      if (box.width === 0) continue;
      const letter = textTransform === "uppercase" ? segment.toUpperCase() : segment;
      if (!line || Math.abs(box.y - line.box.y) > box.height / 2) {
        line = { text: "", box, font, color };
        lines.push(line);
      }
      const [left, right] = [Math.min(line.box.x, box.x), Math.max(line.box.right, box.right)];
      line.text += letter.replace(/\s/g, " ");
      line.box = new DOMRect(left, line.box.y, right - left, line.box.height);
    }
  }
  return lines;
}

/** The export's font is not the page's, so each line is fitted to the room that it had. */
function drawLine(context: CanvasRenderingContext2D, { text, box, font, color }: Line): void {
  context.save();
  Object.assign(context, { font, fillStyle: color, textAlign: "left", textBaseline: "alphabetic" });
  const fitting = box.width / (context.measureText(text).width || 1);
  context.transform(fitting, 0, 0, 1, box.x, box.y + box.height * 0.8);
  context.fillText(text, 0, 0);
  context.restore();
}

function drawPin(context: CanvasRenderingContext2D, { color, marker }: Annotation): void {
  const disc = (x: number, y: number, radius: number, fillStyle: string): void => {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle }).fill();
  };
  context.scale(marker?.scale ?? 1, marker?.scale ?? 1);
  context.save();
  context.transform(1, 0, 0, 0.5, 13.5, 34.8);
  for (const radius of [10.5, 8.5, 6.5, 4.5]) disc(0, 0, radius, "rgba(0,0,0,0.08)");
  context.restore();
  context.beginPath();
  context.arc(13.5, 13.5, 13.2, Math.PI, 0);
  context.quadraticCurveTo(26.4, 20, 14.6, 34.4);
  context.quadraticCurveTo(13.5, 35.6, 12.4, 34.4);
  context.quadraticCurveTo(0.6, 20, 0.3, 13.5);
  context.fillStyle = colorOr(color ?? PIN.color, "#000");
  context.fill();
  Object.assign(context, { strokeStyle: "rgba(0,0,0,0.25)", lineWidth: 0.8 }).stroke();
  disc(13.5, 13.5, 5.5, "#fff");
}

/** An SVG image sees none of the page's style sheets, so MapLibre's rules are written out. */
function withOwnStyles(element: HTMLElement): HTMLElement {
  const copy = copyOf(element);
  const partsOf = (root: HTMLElement) => [
    root,
    ...root.querySelectorAll<HTMLElement>(".maplibregl-popup-tip, .maplibregl-popup-content"),
  ];
  const copies = partsOf(copy);
  for (const [at, part] of partsOf(element).entries()) {
    const style = getComputedStyle(part);
    for (const name of [...style].filter((one) => MAPLIBRE_SETS.test(one)))
      copies[at]?.style.setProperty(name, style.getPropertyValue(name));
  }
  return copy;
}

/** How far a ::before or an ::after, whose box no script can ask for, may stand out. */
function reachOf(element: HTMLElement): number {
  const sizes = [element, ...element.querySelectorAll("*")].flatMap((part) =>
    ["::before", "::after"].flatMap((name) => {
      const { content, width, height } = getComputedStyle(part, name);
      return content === "none" ? [] : [width, height].map((size) => Number.parseFloat(size) || 0);
    }),
  );
  return Math.ceil(Math.max(0, ...sizes));
}

/** An element, with the room around it that it draws in, as an SVG image. */
function svgOf(element: HTMLElement, css: string) {
  const origin = element.getBoundingClientRect();
  const range = document.createRange();
  range.selectNodeContents(element);
  const parts = [origin, ...range.getClientRects()];
  for (const part of element.querySelectorAll("*")) parts.push(...part.getClientRects());
  const boxes = parts.map((part) => within(part, origin));
  const edge = (side: "left" | "top" | "right" | "bottom", most: typeof Math.min): number =>
    Math.round(most(...boxes.map((box) => box[side])));
  const bleed = BLEED + reachOf(element);
  const [x, y] = [edge("left", Math.min) - bleed, edge("top", Math.min) - bleed];
  const [width, height] = [
    edge("right", Math.max) + bleed - x,
    edge("bottom", Math.max) + bleed - y,
  ];

  const copy = withOwnStyles(element);
  for (const text of isPopup(copy) ? textsIn(copy) : []) {
    // No rule of a style sheet names this element.
    const clear = copy.ownerDocument.createElement("clear-text");
    clear.style.webkitTextFillColor = "transparent";
    text.replaceWith(clear);
    clear.append(text);
  }
  const size = {
    width: `${origin.width}px`,
    height: `${origin.height}px`,
    boxSizing: "border-box",
  };
  Object.assign(copy.style, { left: `${-x}px`, top: `${-y}px`, margin: 0, opacity: 1 }, size);
  const page = copy.ownerDocument.createElement("div");
  const ratio = Math.min(RATIO, MOST_PIXELS / Math.max(width, height));
  // WebKit misplaces shadows in an SVG that is scaled as it is drawn.
  page.style.zoom = String(ratio);
  page.style.font = getComputedStyle(element.parentElement ?? element).font;
  const sheet = Object.assign(copy.ownerDocument.createElement("style"), { textContent: css });
  page.append(sheet, copy);
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width * ratio}" height="${height * ratio}">` +
    `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(page)}` +
    "</foreignObject></svg>";
  return { svg, box: [x, y, width, height] as const };
}

/** A PNG, since the writers of SVG and PDF take no other picture. */
const rasterized = async (svg: string) => loadImage(pixelsOf(await loadImage(svgAddress(svg))));

/** Those in view, measured in one go: no frame shows the copies. */
function measure(map: MapLibre, annotations: Annotation[], css: string) {
  const objects = annotations.map((annotation) => ({
    annotation,
    object: createObject(annotation),
  }));
  try {
    for (const { annotation, object } of objects) update(map, object, annotation);
    const view = map.getContainer().getBoundingClientRect();
    const isInView = (element: HTMLElement | undefined): element is HTMLElement => {
      const box = element && within(element.getBoundingClientRect(), view);
      if (!box || element.getClientRects().length === 0) return false;
      return box.right >= 0 && box.bottom >= 0 && box.x <= view.width && box.y <= view.height;
    };
    const all = objects.flatMap(({ annotation, object }) =>
      [object instanceof Marker ? object : undefined, popupIn(object)]
        .map((one) => one?.getElement())
        .filter(isInView)
        .map((element) => placed(annotation, element)),
    );
    for (const { element } of all)
      Object.assign(element.style, { transition: "none", transform: "none" });
    return all.map((one) => {
      const hasWords = isPopup(one.element);
      // Nobody can press it in a picture.
      one.element.querySelector(".maplibregl-popup-close-button")?.remove();
      const picture = hasWords || one.annotation.html ? svgOf(one.element, css) : undefined;
      return { ...one, picture, lines: hasWords ? linesOf(one.element) : [] };
    });
  } finally {
    for (const { object } of objects) object.remove();
  }
}

export async function markerPictures(
  map: MapLibre,
  style: Style,
): Promise<MarkerPictures | undefined> {
  const settings = settingsOf(style);
  const annotations = settings.annotations
    .filter((one) => isElement(one) && one.at)
    .map((one) => (one.open || one.type === "popup" ? one : { ...one, popup: undefined }));
  if (annotations.length === 0) return undefined;
  const css = rulesOf(settings.css?.join("\n") ?? "").join("\n");
  const all = measure(map, annotations, css);
  await loadFonts(all.flatMap(({ lines }) => lines.map(({ text }) => text)));
  const images = new Map<string, HTMLImageElement>();
  for (const { picture } of all)
    if (picture && !images.has(picture.svg)) images.set(picture.svg, await rasterized(picture.svg));

  const drawing =
    (popups: boolean) =>
    (context: CanvasRenderingContext2D): void => {
      for (const { annotation, matrix, opacity, picture, lines, element } of all) {
        if (isPopup(element) !== popups) continue;
        context.save();
        context.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
        context.globalAlpha = opacity;
        const image = picture && images.get(picture.svg);
        if (image) context.drawImage(image, ...picture.box);
        else drawPin(context, annotation);
        for (const line of lines) drawLine(context, line);
        context.restore();
      }
    };
  return { drawMarkers: drawing(false), drawPopups: drawing(true), images: [...images.values()] };
}
