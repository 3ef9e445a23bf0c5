/** From a Marker or Popup of MapLibre's to an annotation, and back. */

import { isNil, mapValues, memoize, omitBy } from "es-toolkit";
import { type LngLat, type Map as MapLibre, Marker, Popup } from "maplibre-gl";
import { equal } from "../../../library/runtime/compare.ts";
import { validOptions } from "../../../library/runtime/options.ts";
import type { Pair } from "../../geojson.ts";
import {
  contentOf,
  copyOptions,
  followsPointer,
  hiddenOptionsOf,
} from "../../internals/markers.ts";
import { type Annotation, MARKER_RULES, POPUP_RULES } from "../../overlay/settings.ts";
import { copyOf, elementOf } from "./sanitize.ts";

export type MapObject = Marker | Popup;
/** Its markup is as the page has it, and not yet cleaned. */
export type Reading = Omit<Annotation, "id">;

export const PIN = { color: "#3FB1CE", height: 41 };
const MARKER_DEFAULTS = {
  ...{ scale: 1, rotation: 0, anchor: "center", draggable: false },
  ...{ rotationAlignment: "auto", pitchAlignment: "auto", opacity: 1, opacityWhenCovered: 0.2 },
};
const POPUP_DEFAULTS = {
  ...{ className: "", maxWidth: "240px" },
  ...{ closeButton: true, closeOnClick: true, closeOnMove: false },
};
const isMapLibres = (name: string): boolean => name.startsWith("maplibregl-");

const changed = <T extends object>(options: T, defaults: object): T =>
  omitBy(options, (value, name) => isNil(value) || equal(value, Object(defaults)[name])) as T;

/** MapLibre moves a longitude into the nearest copy of the world as the map pans. */
export function pairOf(place: LngLat): Pair {
  const { lng, lat } = place.wrap();
  return [Number(lng.toFixed(7)), Number(lat.toFixed(7))];
}

/** An offset, in which any Point is a pair. */
function plain(offset: unknown): unknown {
  if (typeof offset !== "object" || !offset || Array.isArray(offset)) return offset;
  return "x" in offset && "y" in offset ? [offset.x, offset.y] : mapValues(offset, plain);
}

/** Without what MapLibre puts there itself. */
function markupOf(element: HTMLElement, edit?: (copy: HTMLElement) => void): string {
  const copy = copyOf(element);
  edit?.(copy);
  copy.classList.remove(...[...copy.classList].filter(isMapLibres));
  for (const name of ["class", "style"]) if (!copy.getAttribute(name)) copy.removeAttribute(name);
  return copy.outerHTML;
}

const markerMarkup = (element: HTMLElement, isPin: boolean): string =>
  markupOf(element, (copy) => {
    for (const name of ["transform", "opacity"]) copy.style.removeProperty(name);
    if (copy.style.pointerEvents === "auto") copy.style.removeProperty("pointer-events");
    for (const name of isPin ? ["tabindex", "role", "aria-label"] : ["tabindex"])
      copy.removeAttribute(name);
  });

const pinMarkup = memoize((options: string) =>
  markerMarkup(new Marker(JSON.parse(options)).getElement(), true),
);

function popupOf(popup: Popup, defaults: object = {}): Annotation["popup"] {
  const content = contentOf(popup);
  if (!content) return undefined;
  const html = markupOf(content, (copy) =>
    copy.querySelector(":scope > .maplibregl-popup-close-button")?.remove(),
  );
  const classes = [...(popup.getElement()?.classList ?? [])].filter((name) => !isMapLibres(name));
  const className = popup.getElement() ? classes.join(" ") : popup.options.className;
  const given = { ...popup.options, className, offset: plain(popup.options.offset) };
  const options = validOptions(POPUP_RULES, changed(given, { ...POPUP_DEFAULTS, ...defaults }));
  return { html, ...options };
}

/** What MapLibre gives the popup of a pin. */
const pinsPopupOffset = memoize(() => new Marker().setPopup(new Popup()).getPopup().options.offset);

function markerOf(marker: Marker): Reading {
  const { hasPin, color, scale, ...hidden } = hiddenOptionsOf(marker);
  const html = markerMarkup(marker.getElement(), hasPin);
  const isPin = hasPin && html === pinMarkup(JSON.stringify({ color, scale }));
  const options = {
    ...hidden,
    scale: isPin ? scale : undefined,
    rotation: Number(marker.getRotation()),
    offset: plain(marker.getOffset()),
    draggable: marker.isDraggable(),
    rotationAlignment: marker.getRotationAlignment(),
    pitchAlignment: marker.getPitchAlignment(),
  };
  const defaults = { ...MARKER_DEFAULTS, offset: isPin ? [0, -14] : [0, 0] };
  const bound = marker.getPopup();
  const reading = {
    ...({ type: "html-marker", at: pairOf(marker.getLngLat()) } as const),
    ...(isPin ? { color } : { html }),
    marker: validOptions(MARKER_RULES, changed(options, defaults)),
    popup: bound && popupOf(bound, isPin ? { offset: pinsPopupOffset() } : {}),
    open: bound?.isOpen(),
  };
  return changed(reading, { color: PIN.color, marker: {}, open: false });
}

/** Nothing for one that is not in the page, or that follows the pointer. */
export function readingOf(object: MapObject): Reading | undefined {
  if (!object.getElement()?.isConnected || !object.getLngLat()) return undefined;
  if (object instanceof Marker) return markerOf(object);
  if (followsPointer(object)) return undefined;
  return { type: "popup", at: pairOf(object.getLngLat()), popup: popupOf(object) };
}

export function cleaned(reading: Reading): Reading {
  const { html, popup } = reading;
  return {
    ...reading,
    ...(html && { html: elementOf(html).outerHTML }),
    ...(popup && { popup: { ...popup, html: elementOf(popup.html ?? "").outerHTML } }),
  };
}

const looksAlike = (one: string, other: string): boolean =>
  one === other || elementOf(one).outerHTML === elementOf(other).outerHTML;

/** Makes `element` look like `model`, and leaves it MapLibre's classes. */
function restyle(element: HTMLElement, model: HTMLElement): void {
  const own = [...element.classList].filter(isMapLibres);
  for (const name of element.getAttributeNames()) element.removeAttribute(name);
  for (const { name, value } of model.attributes) element.setAttribute(name, value);
  element.classList.add(...own);
}

function updatePopup(popup: Popup, { html = "", ...options }: Partial<Annotation["popup"] & {}>) {
  const was = popupOf(popup);
  popup.options = { ...POPUP_DEFAULTS, ...options, focusAfterOpen: false };
  // MapLibre throws at an empty name.
  popup.options.className = options.className?.trim().replace(/\s+/g, " ");
  if (was && looksAlike(was.html ?? "", html) && was.closeButton === options.closeButton)
    return popup;
  const model = elementOf(html);
  const content = document.createDocumentFragment();
  // Code may give a bare piece of markup, where a reading has the content's own <div>.
  const isWhole = model.localName === "div";
  content.append(...(isWhole ? model.childNodes : [model]));
  restyle(
    contentOf(popup.setDOMContent(content)) as HTMLElement,
    isWhole ? model : document.createElement("div"),
  );
  return popup;
}

function newMarker({ html, color, marker }: Annotation): Marker {
  return new Marker({ ...marker, color, element: html ? elementOf(html) : undefined });
}

export const createObject = (annotation: Annotation): MapObject =>
  annotation.type === "popup" ? new Popup() : newMarker(annotation);

/** Puts an object on the map as the annotation says. What is right already keeps its listeners. */
export function update(map: MapLibre, object: MapObject, annotation: Annotation): void {
  const { at = [0, 0], popup, open } = annotation;
  object.setLngLat(at);
  if (object instanceof Popup) {
    updatePopup(object, popup ?? {}).addTo(map);
    return;
  }
  const model = newMarker(annotation);
  const [element, wanted] = [object.getElement(), model.getElement()];
  if (!looksAlike(markerMarkup(element, true), markerMarkup(wanted, true))) {
    restyle(element, wanted);
    element.replaceChildren(...wanted.childNodes);
  }
  copyOptions(model, object);
  // In the other order, MapLibre drops the key that opens the popup.
  object.addTo(map).setPopup(popup && updatePopup(object.getPopup() ?? new Popup(), popup));
  if (open) object.getPopup()?.setLngLat(at).addTo(map);
}

/** The popup that an object is, or has. */
export const popupIn = (object: MapObject): Popup | undefined =>
  object instanceof Popup ? object : (object.getPopup() ?? undefined);
