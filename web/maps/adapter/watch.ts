/** Listens to a map during runs: for refusals, failed loads, and effects outside the style. */

import type { ErrorEvent, Map as MapLibre } from "maplibre-gl";
import type { Watcher } from "../../library/runtime/adapter.ts";
import { equal } from "../../library/runtime/compare.ts";
import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import { ownerOfCall } from "../../library/runtime/effects/side-effects.ts";
import { namedError } from "../../library/runtime/errors.ts";
import { isRunCode } from "../../library/runtime/execution/instrument.ts";
import { toFact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import type { StyleDocument } from "./document.ts";
import type { Edits } from "./edits.ts";
import { isAboutSourceLayer, refusalOf } from "./maplibre-messages.ts";

import type { MarkerEffects } from "./marker-effects.ts";

export type MapError = ErrorEvent & { sourceId?: string };

/** Whether this call is the run's work, and not of the app, of an earlier run, or for a pointer. */
export function isRunsCall(run: Watcher): boolean {
  const { event } = globalThis;
  if (event instanceof UIEvent && event.isTrusted) return false;
  return run.isActing() || ownerOfCall()?.effect === run.effect;
}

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

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
    private readonly edits: Edits,
    private readonly markers: MarkerEffects,
  ) {
    map.on("style.load", () => this.styleLoads++);
    map.on("error", (event: MapError) => this.current && this.hear(event, this.current));
    this.observe(["on", "once"], (run, args) => this.answerWait(run, args));
    this.followHandlers();
    this.observe(["addControl"], (run, args) => {
      const added = args as Parameters<MapLibre["addControl"]>;
      const isPresent = () => map.hasControl(added[0]);
      const remove = () => isPresent() && map.removeControl(added[0]);
      run.effect("a control", remove, { restore: () => map.addControl(...added), isPresent });
    });
    this.observe(["addLayer"], (run, args) => {
      const [layer, under] = args as Parameters<MapLibre["addLayer"]>;
      if (layer.type !== "custom") return;
      const isPresent = () => map.getLayer(layer.id) !== undefined;
      const restore = () => map.addLayer(layer, under && map.getLayer(under)?.id);
      run.effect("a custom layer", () => isPresent() && map.removeLayer(layer.id), {
        restore,
        isPresent,
      });
    });
  }

  /** Returns the function that ends the watch. */
  start(run: Watcher): () => void {
    const { map, edits } = this;
    const { sources, sprite } = this.document.outline();
    const known = new Set(Object.keys(sources).map((id) => map.getSource(id)));
    const stopMarkers = this.markers.watch(run);
    this.current = { run, sources: known, sprite, reported: new Set() };
    edits.inRun = true;
    edits.onLateRefusal = run.fail;
    return () => {
      this.current = undefined;
      edits.inRun = false;
      if (map.isMoving()) run.effect("a move of the camera", () => map.stop());
      stopMarkers();
    };
  }

  /** Also those that an earlier run's handler adds, which then belong to that run. */
  private followHandlers(): void {
    const { map } = this;
    const ended = new WeakMap<object, Set<unknown>>();
    observeCalls(map, "off", (_, args) => ended.get(Object(args.at(-1)))?.add(args[0]));
    for (const name of ["on", "once"] as const) {
      observeCalls(map, name, (_, args) => {
        const [type, handler] = [args[0], Object(args.at(-1))];
        const owner = isRunCode(handler) && (ownerOfCall() ?? this.current?.run);
        if (!owner) return;
        const types = ended.get(handler) ?? new Set();
        ended.set(handler, types);
        types.delete(type);
        const call = (method: "on" | "once" | "off", ...last: unknown[]) =>
          Reflect.apply(map[method], map, [...args.slice(0, -1), ...last]);
        if (name === "once") call("once", () => types.add(type));
        owner.effect("a map handler", () => call("off", handler), {
          restore() {
            types.delete(type);
            call(name, handler);
          },
          isPresent: () => !types.has(type),
        });
      });
    }
  }

  private observe(names: string[], note: (run: Watcher, args: unknown[]) => void): void {
    for (const name of names) {
      observeCalls(this.map, name, (_, args) => this.current && note(this.current.run, args));
    }
  }

  private hear(event: MapError, { run, sources, sprite, reported }: Watch): void {
    if (isAboutSourceLayer(event.error)) return;
    const { error, sourceId } = event;
    const style = this.document.outline();
    if (this.edits.isAnswering()) {
      // The adapter's own refusals come this way too.
      const cause = toFact(error).code ? error : refusalOf(error.message, style, this.edits.adding);
      run.fail(namedError("MapLibreError", cause));
      return;
    }
    const isNew = sourceId
      ? !sources.has(this.map.getSource(sourceId))
      : !equal(sprite, style.sprite);
    if (!isNew || reported.has(sourceId)) return;
    reported.add(sourceId);
    run.problem(
      sourceId
        ? fact("source-failed", { source: sourceId, cause: error })
        : fact("sprite-failed", { cause: error }),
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
