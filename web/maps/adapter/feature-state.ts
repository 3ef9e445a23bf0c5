/**
 * Follows the feature state that runs set. An app that saves it gets it in the style's metadata. In
 * any other it is an effect, since the app's own state, as of a hover, lies among the run's.
 */

import { pickBy } from "es-toolkit";
import type { FeatureIdentifier, Map as MapLibre } from "maplibre-gl";
import type { Watcher } from "../../library/runtime/adapter.ts";
import { equal, type Fields } from "../../library/runtime/compare.ts";
import { interceptCalls, observeCalls } from "../../library/runtime/effects/intercept.ts";
import { idsWithState } from "../internals/style.ts";
import type { StyleDocument } from "./document.ts";
import {
  changeState,
  type SavedState,
  STATE_KEY,
  savedStateOf,
  showSavedState,
  writeSavedState,
} from "./saved-state.ts";
import { isRunsCall } from "./watch.ts";

/** What one call did to one feature. */
interface Change {
  target: FeatureIdentifier;
  before: Fields;
  after: Fields;
}

type Edit = (state: SavedState) => void;

function editOf({ source, sourceLayer, id }: FeatureIdentifier, given: unknown, isSet: boolean) {
  const values: Fields = isSet ? JSON.parse(JSON.stringify(given ?? {})) : {};
  const keys = isSet ? Object.keys(Object(given)) : given ? [String(given)] : undefined;
  return (state: SavedState): void => {
    const layers = Object.hasOwn(state, source) ? state[source] : undefined;
    const [layer, name] = [sourceLayer ?? "", String(id)];
    const features = (id !== undefined && layers?.[layer]) || {};
    const kept = keys && pickBy(features[name] ?? {}, (_, key) => !keys.includes(key));
    if (name !== "__proto__") features[name] = { ...kept, ...values };
    state[source] = { ...layers, [layer]: features };
  };
}

export class FeatureStates {
  isSaved = false;
  /** Where a handler or a timer has set state, which then differs from what is saved. */
  readonly unsaved = new Map<string, FeatureIdentifier>();
  private run: { watcher: Watcher; changes: Change[]; edits: Edit[] } | undefined;
  private shown: { stored: unknown; state: SavedState } = { stored: undefined, state: {} };
  /** Those that were given their state. MapLibre drops it with the object. */
  private readonly served = new WeakSet<object>();
  private isWriting = false;

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
  ) {
    for (const name of ["setFeatureState", "removeFeatureState"]) {
      interceptCalls(map, name, (call, [target, given]) => {
        const make = () => call(target, given);
        if (this.isWriting || !(this.isSaved || this.run)) return make();
        return this.follow(Object(target), given, name === "setFeatureState", make);
      });
    }
    observeCalls(map, "removeSource", (_, [id]) => {
      if (!map.getSource(String(id))) this.run?.edits.push((state) => delete state[String(id)]);
    });
  }

  /** Returns the function that ends the watch. */
  watch(watcher: Watcher): () => void {
    const changes: Change[] = [];
    this.run = { watcher, changes, edits: [] };
    return () => {
      this.run = undefined;
      if (changes.length === 0) return;
      const undo = () => this.cross(changes.toReversed(), "after", "before");
      const restore = () => this.cross(changes, "before", "after");
      // What no snapshot has taken in by now is of a run that failed.
      if (this.isSaved) undo();
      else if (changes.some(({ before, after }) => !equal(before, after)))
        watcher.effect("feature state", undo, { restore });
    };
  }

  /** Writes what the run has set into the document, and gives the map what the document holds. */
  sync(): void {
    const { document, run } = this;
    if (this.isSaved && run && run.edits.length > 0) {
      const style = document.read();
      const state = savedStateOf(style);
      for (const edit of run.edits.splice(0)) edit(state);
      run.changes.length = 0;
      writeSavedState(style, state);
      if (!equal(style.metadata, document.outline().metadata)) document.open(style);
    }
    this.show();
  }

  /** Takes away what handlers and timers have set, as when the map goes to another state. */
  reset(): void {
    for (const { source, sourceLayer } of this.unsaved.values()) {
      const object = this.map.getSource(source);
      if (!object) continue;
      this.served.delete(object);
      const changes = this.targetsOf({ source, sourceLayer }).map((target) => {
        return { target, before: {}, after: this.map.getFeatureState(target) };
      });
      this.cross(changes, "after", "before");
    }
    this.unsaved.clear();
  }

  private show(): void {
    const { map, shown, served } = this;
    const style = this.document.outline();
    const stored = style.metadata?.[STATE_KEY];
    if (stored === undefined && shown.stored === undefined) return;
    const sources = Object.keys(style.sources).flatMap((id) => map.getSource(id) ?? []);
    if (stored === shown.stored && sources.every((source) => served.has(source))) return;
    const held = pickBy(shown.state, (_, id) => served.has(map.getSource(id) ?? {}));
    this.shown = { stored, state: savedStateOf(style) };
    this.write(() => showSavedState(map, this.shown.state, held as SavedState));
    for (const source of sources) served.add(source);
  }

  private follow(given: FeatureIdentifier, value: unknown, isSet: boolean, call: () => unknown) {
    const { map, run } = this;
    const { source, id } = given;
    const type = map.getSource(source)?.type;
    const sourceLayer = type === "vector" ? given.sourceLayer : undefined;
    // MapLibre refuses these.
    if (!type || (type === "vector" && !sourceLayer) || (isSet && id === undefined)) return call();
    if (!run || !isRunsCall(run.watcher)) {
      if (this.isSaved) this.unsaved.set(`${source}/${sourceLayer}`, { source, sourceLayer });
      return call();
    }
    const targets = this.targetsOf({ source, sourceLayer, id });
    const befores = targets.map((target) => map.getFeatureState(target));
    const result = call();
    for (const [at, target] of targets.entries())
      run.changes.push({ target, before: befores[at], after: map.getFeatureState(target) });
    if (this.isSaved) run.edits.push(editOf({ source, sourceLayer, id }, value, isSet));
    return result;
  }

  /** Without an id, all that have a state. */
  private targetsOf(target: FeatureIdentifier): FeatureIdentifier[] {
    if (target.id !== undefined) return [target];
    return idsWithState(this.map, target).map((id) => ({ ...target, id }));
  }

  /** A key that somebody else has changed since stays as it is. */
  private cross(changes: Change[], from: "before" | "after", to: "before" | "after"): void {
    const { map } = this;
    for (const change of changes.filter(({ target }) => map.getSource(target.source))) {
      const now = map.getFeatureState(change.target);
      const untouched = (state: Fields) =>
        pickBy(state, (_, key) => equal(now[key], change[from][key]));
      this.write(() =>
        changeState(map, change.target, untouched(change[from]), untouched(change[to])),
      );
    }
  }

  private write(action: () => void): void {
    this.isWriting = true;
    try {
      action();
    } finally {
      this.isWriting = false;
    }
  }
}
