/** Writes the Markers and Popups that runs add, change and remove into the style, as annotations. */

import { uniq } from "es-toolkit";
import { Marker, Popup } from "maplibre-gl";
import type { Watcher } from "../../../library/runtime/adapter.ts";
import { equal } from "../../../library/runtime/compare.ts";
import { observeCalls } from "../../../library/runtime/effects/intercept.ts";
import type { AdaptedMap } from "../../adapter/index.ts";
import { fact } from "../../codes.ts";
import { contentOf, isOnMap } from "../../internals/markers.ts";
import {
  ANNOTATION_RULES,
  type Annotation,
  amended,
  settingsOf,
  writeSettings,
} from "../../overlay/settings.ts";
import type { MapParts } from "../../parts.ts";
import { setStyle, styleOf } from "../../style/live.ts";
import { cleaned, type MapObject, pairOf, popupIn, type Reading, readingOf } from "./convert.ts";
import { needsMore, rulesFor, rulesOf } from "./sanitize.ts";
import type { MarkerView, Shown } from "./view.ts";

interface Recording {
  run: Watcher;
  /** As each saved object was when the run began, or was last recorded. */
  readings: Map<MapObject, Reading | undefined>;
  added: Set<MapObject>;
  /** Whether the run has called a method of it. False if only a timer or a hand has. */
  touched: Map<MapObject, boolean>;
  sheets: string;
}

const sheetsIn = (root: ParentNode | undefined) => [...(root?.querySelectorAll("style") ?? [])];
const cssOf = (sheets: Element[]): string => sheets.map((one) => one.textContent).join("\n");

/** Only what differs between the readings, so that a popup that the person opened is not saved. */
function withChanges(saved: Partial<Annotation>, before: Reading | undefined, after: Reading) {
  const clean = cleaned(after);
  const names = Object.keys({ ...before, ...after }) as (keyof Reading)[];
  const changes = names.filter((name) => !equal(before?.[name], after[name]));
  const fields = Object.fromEntries(changes.map((name) => [name, clean[name]]));
  return amended<Annotation>("A Marker or Popup", ANNOTATION_RULES, saved, fields);
}

export class MarkerRecorder {
  private recording: Recording | undefined;
  private readonly followed = new WeakSet<object>();
  /** The <style> elements whose rules were saved, which go and come with those. */
  private readonly sheets = new Map<HTMLStyleElement, string[]>();

  constructor(
    private readonly adapted: AdaptedMap,
    private readonly view: MarkerView,
    private readonly notify: MapParts["notify"],
  ) {
    adapted.saveAll(() => {
      const objects = [...this.saved(), ...(this.recording?.added ?? [])];
      return new Set(
        objects.flatMap((one) => [one, popupIn(one)].flatMap((it) => it?.getElement() ?? [])),
      );
    });
    this.observe(Marker.prototype, ["addTo", "setLngLat", "setRotation", "togglePopup"]);
    this.observe(Popup.prototype, ["addTo", "setLngLat", "setDOMContent"]);
    view.onShow = (shown) => this.follow(shown);
    view.onRules = (css) => {
      for (const [sheet, rules] of this.sheets)
        sheet.disabled = !rules.every((rule) => css.includes(rule));
    };
  }

  /** Returns the function that ends the watch. */
  watch(run: Watcher): () => void {
    const { view } = this;
    const readings = new Map(this.saved().map((object) => [object, readingOf(object)]));
    const sheets = cssOf(sheetsIn(document));
    const recording = { run, readings, added: new Set<MapObject>(), touched: new Map(), sheets };
    [this.recording, view.isEditing] = [recording, true];
    return () => {
      [this.recording, view.isEditing] = [undefined, false];
      // What no snapshot has taken in is of a run that failed. Those that it added are its effects.
      for (const shown of [...view.shown.values()])
        if (this.hasChanged(recording, shown.object, readingOf(shown.object))) view.put(shown);
    };
  }

  record(): void {
    const { recording } = this;
    if (!recording || recording.added.size + this.view.shown.size === 0) return;
    try {
      this.write(recording);
    } catch (error) {
      recording.run.fail(error);
    }
  }

  private saved(): MapObject[] {
    return [...this.view.shown.values()].map(({ object }) => object);
  }

  private hasChanged({ readings, touched }: Recording, object: MapObject, now?: Reading): boolean {
    const calls = [object, popupIn(object) ?? object].map((one) => touched.get(one));
    const isOthers = calls.includes(false) && !calls.includes(true);
    const isRemoved = !now && object instanceof Marker;
    return (isRemoved || !isOthers) && !equal(readings.get(object), now);
  }

  private write(recording: Recording): void {
    const { view, adapted } = this;
    const { readings, added, run } = recording;
    const ids = new Map([...view.shown].map(([id, { object }]) => [object, id]));
    const objects = uniq([...ids.keys(), ...added]);
    const bound = new Set(objects.map((one) => one instanceof Marker && one.getPopup()));
    const changes = objects.flatMap((object) => {
      const now = object instanceof Popup && bound.has(object) ? undefined : readingOf(object);
      const isNews = ids.has(object) ? this.hasChanged(recording, object, now) : now;
      return isNews ? { object, now } : [];
    });
    const sheets = cssOf(sheetsIn(document));
    if (changes.length === 0 && sheets === recording.sheets) return;

    const style = styleOf(adapted.object);
    const settings = settingsOf(style);
    const all = new Map(settings.annotations.map((one) => [one.id, one]));
    const kept: Shown[] = [];
    let count = 1;
    for (const { object, now } of changes) {
      let id = ids.get(object);
      if (id !== undefined && !now) all.delete(id);
      if (!now || (id !== undefined && !all.has(id))) continue;
      const isTaken = (name: string) => all.has(name) || view.shown.has(name);
      while (id === undefined && isTaken(`${now.type}-${count}`)) count++;
      id ??= `${now.type}-${count}`;
      const before = readings.get(object);
      all.set(id, withChanges(all.get(id) ?? { id }, before, now));
      const annotation = withChanges(view.shown.get(id)?.annotation ?? { id }, before, now);
      kept.push({ object, annotation });
      if ([now.html, now.popup?.html].some((html) => needsMore(html ?? "")))
        run.problem(fact("marker-stripped"));
    }
    const annotations = [...all.values()];
    const css = this.cssFor(annotations, objects, settings.css ?? []);
    writeSettings(style, { ...settings, annotations, css });
    setStyle(adapted.object, style);

    for (const { object, now } of changes) {
      if (now) continue;
      view.shown.delete(ids.get(object) ?? "");
      // Code often takes only the element away.
      if (!bound.has(object as Popup)) object.remove();
    }
    for (const shown of kept) {
      view.adopt(shown);
      added.delete(shown.object);
    }
    recording.sheets = sheets;
  }

  private cssFor(annotations: Annotation[], objects: MapObject[], saved: string[]): string[] {
    const markup = JSON.stringify(annotations);
    const closed = objects.flatMap((object) => sheetsIn(contentOf(popupIn(object))));
    const sheets = uniq([...sheetsIn(document), ...closed]).filter(({ disabled }) => !disabled);
    const rules = new Map(sheets.map((sheet) => [sheet, rulesOf(sheet.textContent)]));
    const all = [...saved, ...[...rules.values()].flat()];
    // Of two equal rules, the later decides.
    const css = rulesFor(markup, uniq(all.toReversed()).toReversed());
    for (const [sheet, own] of rules) {
      const fresh = own.filter((rule) => css.includes(rule) && !saved.includes(rule));
      if (fresh.length > 0) this.sheets.set(sheet, fresh);
    }
    return css;
  }

  private observe(prototype: object, names: string[]): void {
    const note = (object: MapObject, isAdded: boolean): void => {
      const { recording, view, adapted } = this;
      if (!recording || view.isBusy || !isOnMap(object, adapted.object)) return;
      const isWork = adapted.isRunsCall();
      recording.touched.set(object, isWork || (recording.touched.get(object) ?? false));
      if (isWork && isAdded) recording.added.add(object);
    };
    for (const name of names)
      observeCalls(prototype, name, (object) => note(object as MapObject, name === "addTo"));
  }

  /** What a hand does to a saved one becomes a step of its own. */
  private follow({ object }: Shown): void {
    const { view, notify, followed } = this;
    this.recording?.readings.set(object, readingOf(object));
    const idOf = () => [...view.shown].find(([, shown]) => shown.object === object)?.[0];
    if (object instanceof Marker && !followed.has(object)) {
      followed.add(object);
      object.on("dragend", () =>
        notify("placed", { ids: [idOf()], field: "at", to: pairOf(object.getLngLat()) }),
      );
    }
    const popup = popupIn(object);
    if (!popup || followed.has(popup)) return;
    followed.add(popup);
    popup.on("close", () => {
      const isWork = view.isBusy || this.adapted.isRunsCall();
      if (!view.isBusy && !this.recording?.touched.get(popup))
        this.recording?.touched.set(popup, isWork);
      // A handler that shows it elsewhere closes it first.
      if (!isWork && /^(click|keypress)$/.test(globalThis.event?.type ?? ""))
        queueMicrotask(() => popup.isOpen() || notify("closed", idOf()));
    });
  }
}
