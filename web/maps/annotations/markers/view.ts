/** Keeps the Markers and Popups of a live map as its annotations say, in an app or in an exported page. */

import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../../library/runtime/compare.ts";
import { keepOpen } from "../../internals/markers.ts";
import { type Annotation, isElement, type Settings } from "../../overlay/settings.ts";
import { createObject, type MapObject, popupIn, update } from "./convert.ts";
import { rulesOf } from "./sanitize.ts";

const REMEMBERED = 10_000;

export interface Shown {
  annotation: Annotation;
  object: MapObject;
}

export class MarkerView {
  readonly shown = new Map<string, Shown>();
  /** Called once an object is on the map as its annotation says. */
  onShow: (shown: Shown) => void = () => {};
  onRules: (css: string[]) => void = () => {};
  /** While this is set, an annotation that changes is still the same thing, and keeps its object. */
  isEditing = false;
  /** While this is set, what happens to the objects is not code's doing. */
  isBusy = false;
  /** By annotation. Undo brings back the very object that code may still hold, with its listeners. */
  private readonly known = new Map<string, MapObject>();
  private readonly sheet = new CSSStyleSheet();
  private css: string[] = [];

  constructor(private readonly map: MapLibre) {
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, this.sheet];
  }

  show({ annotations, css = [] }: Settings): void {
    if (!equal(css, this.css)) {
      this.css = css;
      this.sheet.replaceSync(rulesOf(css.join("\n")).join("\n"));
      this.onRules(css);
    }
    const wanted = new Map(
      annotations.filter((one) => isElement(one) && one.at).map((one) => [one.id, one]),
    );
    const olds = new Map(this.shown);
    for (const [id, { annotation, object }] of olds) {
      if (equal(annotation, wanted.get(id))) continue;
      this.shown.delete(id);
      this.quietly(() => object.remove());
    }
    for (const [id, annotation] of wanted) {
      if (this.shown.has(id)) continue;
      const old = olds.get(id);
      const edited = this.isEditing && old?.annotation.type === annotation.type && old.object;
      const object = edited || this.known.get(JSON.stringify(annotation));
      this.put({ annotation, object: object ?? createObject(annotation) });
    }
  }

  put(shown: Shown): void {
    this.quietly(() => update(this.map, shown.object, shown.annotation));
    this.adopt(shown);
  }

  /** Takes an object that is on the map already. */
  adopt(shown: Shown): void {
    const { annotation, object } = shown;
    this.shown.set(annotation.id, shown);
    this.known.set(JSON.stringify(annotation), object);
    const [oldest = ""] = this.known.keys();
    if (this.known.size > REMEMBERED) this.known.delete(oldest);
    // One that is saved as open is part of the map, and no stray click or move takes it away.
    const popup = popupIn(object);
    if (popup?.isOpen()) keepOpen(this.map, popup);
    this.onShow(shown);
  }

  private quietly(action: () => void): void {
    this.isBusy = true;
    try {
      action();
    } finally {
      this.isBusy = false;
    }
  }
}
