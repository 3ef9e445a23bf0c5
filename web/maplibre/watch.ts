/** Listens to a map during runs: for refusals, failed loads, and effects outside the style. */

import type { ErrorEvent, IControl, Map as MapLibre } from "maplibre-gl";
import type { Watcher } from "../runtime/adapter.ts";
import { equal } from "../runtime/compare.ts";
import { namedError } from "../runtime/errors.ts";
import { isRunCode } from "../runtime/instrument.ts";
import { observeCalls } from "../runtime/intercept.ts";
import type { StyleDocument } from "./document.ts";
import type { Edits } from "./edits.ts";
import { withHint } from "./faults.ts";
import type { Layer } from "./style.ts";

export type MapError = ErrorEvent & { sourceId?: string };

/** MapLibre reports this as an error but adds the layer. The inspection has the better hint. */
export const isAboutSourceLayer = ({ error }: MapError): boolean =>
  /^Source layer "/.test(error.message);

interface Watch {
  run: Watcher;
  /** The sources and the sprite from before the run, whose trouble is not the run's. */
  sources: Set<unknown>;
  sprite: unknown;
  reported: Set<string | undefined>;
}

/** It hooks in once: changing the map's methods at each run would slow all code that uses them. */
export class Watching {
  private current: Watch | undefined;
  private styleLoads = 0;
  private readonly overlays: HTMLCollection[];

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
    private readonly edits: Edits,
  ) {
    const container = map.getContainer();
    this.overlays = ["maplibregl-marker", "maplibregl-popup"].map((name) =>
      container.getElementsByClassName(name),
    );
    map.on("style.load", () => this.styleLoads++);
    map.on("error", (event: MapError) => this.current && this.hear(event, this.current));
    this.observe(["on", "once"], (run, args) => {
      this.answerWait(run, args);
      if (!isRunCode(args.at(-1))) return;
      run.effect("a map handler", () => map.off(...(args as Parameters<MapLibre["off"]>)));
    });
    this.observe(["addControl"], (run, [added]) => {
      const control = added as IControl;
      run.effect("a control", () => map.hasControl(control) && map.removeControl(control));
    });
    this.observe(["addLayer"], (run, [layer]) => {
      const { id, type } = layer as Layer;
      if (type === "custom")
        run.effect("a custom layer", () => map.getLayer(id) && map.removeLayer(id));
    });
    this.observe(["setFeatureState", "removeFeatureState"], (run) => run.effect("feature state"));
  }

  /** Returns the function that ends the watch. */
  start(run: Watcher): () => void {
    const { map, edits } = this;
    const { sources, sprite } = this.document.outline();
    const known = new Set(Object.keys(sources).map((id) => map.getSource(id)));
    const shown = (): Element[] => this.overlays.flatMap((elements) => [...elements]);
    const before = new Set(shown());
    this.current = { run, sources: known, sprite, reported: new Set() };
    edits.inRun = true;
    edits.onLateRefusal = run.fail;
    return () => {
      this.current = undefined;
      edits.inRun = false;
      if (map.isMoving()) run.effect("a move of the camera", () => map.stop());
      const now = shown();
      const added = now.filter((element) => !before.has(element));
      for (const element of added) run.effect("a marker or popup", () => element.remove());
      if (added.length > 0)
        run.problem(
          "Markers and popups are not in the style: they are neither saved nor exported.",
        );
      if (now.length - added.length < before.size) run.effect("the removal of a marker or popup");
    };
  }

  private observe(names: string[], note: (run: Watcher, args: unknown[]) => void): void {
    for (const name of names) {
      observeCalls(this.map, name, (_, args) => this.current && note(this.current.run, args));
    }
  }

  private hear(event: MapError, { run, sources, sprite, reported }: Watch): void {
    if (isAboutSourceLayer(event)) return;
    const { error, sourceId } = event;
    const style = this.document.outline();
    if (this.edits.isAnswering()) {
      run.fail(namedError("MapLibreError", withHint(error.message, style, this.edits.adding)));
      return;
    }
    const isNew = sourceId
      ? !sources.has(this.map.getSource(sourceId))
      : !equal(sprite, style.sprite);
    if (!isNew || reported.has(sourceId)) return;
    reported.add(sourceId);
    run.problem(
      `${sourceId ? `Source "${sourceId}"` : "The sprite"} failed to load: ${error.message}`,
    );
  }

  /** Code often waits for an event that has passed, or that a map with nothing to do never fires. */
  private answerWait(run: Watcher, [type, listener]: unknown[]): void {
    const { map, styleLoads } = this;
    if (type === "idle") map.triggerRepaint();
    if ((type !== "load" && type !== "style.load") || typeof listener !== "function") return;
    queueMicrotask(async () => {
      if (type === "style.load" && this.styleLoads > styleLoads) return;
      map.off(type, listener as () => void);
      try {
        await listener({ type, target: map });
      } catch (error) {
        run.fail(error);
      }
    });
  }
}
