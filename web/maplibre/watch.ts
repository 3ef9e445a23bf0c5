/** Listens to a map during a run: for refusals, failed loads, and effects outside the style. */

import type { ErrorEvent, IControl, Map as MapLibre } from "maplibre-gl";
import type { Watcher } from "../runtime/adapter.ts";
import { observeCalls } from "../runtime/effects.ts";
import { namedError } from "../runtime/errors.ts";
import { isRunCode } from "../runtime/instrument.ts";
import type { StyleDocument } from "./document.ts";
import type { Edits } from "./edits.ts";
import { withHint } from "./faults.ts";
import type { Layer } from "./style.ts";

export type MapError = ErrorEvent & { sourceId?: string };

const OVERLAYS = ".maplibregl-marker, .maplibregl-popup";

/** MapLibre reports this as an error but adds the layer. The inspection has the better hint. */
export const isAboutSourceLayer = ({ error }: MapError): boolean =>
  /^Source layer "/.test(error.message);

function watchErrors(
  map: MapLibre,
  document: StyleDocument,
  edits: Edits,
  run: Watcher,
): () => void {
  const known = new Set(Object.keys(document.outline().sources).map((id) => map.getSource(id)));
  const { sprite } = document.outline();
  const reported = new Set<string | undefined>();
  const listening = map.on("error", (event: MapError) => {
    const { error, sourceId } = event;
    if (isAboutSourceLayer(event)) return;
    if (edits.isAnswering()) {
      const message = withHint(error.message, document.outline(), edits.adding);
      run.fail(namedError("MapLibreError", message));
      return;
    }
    const isNew = sourceId
      ? !known.has(map.getSource(sourceId))
      : sprite !== document.outline().sprite;
    if (!isNew || reported.has(sourceId)) return;
    reported.add(sourceId);
    run.problem(
      `${sourceId ? `Source "${sourceId}"` : "The sprite"} failed to load: ${error.message}`,
    );
  });
  return () => listening.unsubscribe();
}

function watchEffects(map: MapLibre, run: Watcher): (() => void)[] {
  const handler = (name: string) =>
    observeCalls(map, name, (_, args) => {
      if (!isRunCode(args.at(-1))) return;
      run.effect("a map handler", () => map.off(...(args as Parameters<MapLibre["off"]>)));
    });
  const overlays = new Set(map.getContainer().querySelectorAll(OVERLAYS));
  return [
    handler("on"),
    handler("once"),
    observeCalls(map, "addControl", (_, [control]) => {
      run.effect(
        "a control",
        () => map.hasControl(control as IControl) && map.removeControl(control as IControl),
      );
    }),
    observeCalls(map, "addLayer", (_, [layer]) => {
      const { id, type } = layer as Layer;
      if (type === "custom")
        run.effect("a custom layer", () => map.getLayer(id) && map.removeLayer(id));
    }),
    observeCalls(map, "setFeatureState", () => run.effect("feature state")),
    observeCalls(map, "removeFeatureState", () => run.effect("feature state")),
    () => {
      const now = [...map.getContainer().querySelectorAll(OVERLAYS)];
      const added = now.filter((element) => !overlays.has(element));
      for (const element of added) run.effect("a marker or popup", () => element.remove());
      if (added.length > 0)
        run.problem(
          "Markers and popups are not in the style: they are neither saved nor exported.",
        );
      if (now.length - added.length < overlays.size) run.effect("the removal of a marker or popup");
    },
  ];
}

/** Code often waits for an event that has passed, or that a map with nothing to do never fires. */
function answerWaits(map: MapLibre, run: Watcher): (() => void)[] {
  let styleLoads = 0;
  const counting = map.on("style.load", () => styleLoads++);
  const answer = (_: unknown, [type, listener]: unknown[]): void => {
    if (type === "idle") map.triggerRepaint();
    if ((type !== "load" && type !== "style.load") || typeof listener !== "function") return;
    const before = styleLoads;
    queueMicrotask(async () => {
      if (type === "style.load" && styleLoads > before) return;
      map.off(type, listener as () => void);
      try {
        await listener({ type, target: map });
      } catch (error) {
        run.fail(error);
      }
    });
  };
  return [
    observeCalls(map, "on", answer),
    observeCalls(map, "once", answer),
    () => counting.unsubscribe(),
  ];
}

export function watchMap(
  map: MapLibre,
  document: StyleDocument,
  edits: Edits,
  run: Watcher,
): () => void {
  edits.inRun = true;
  edits.onLateRefusal = run.fail;
  const stops = [
    watchErrors(map, document, edits, run),
    ...watchEffects(map, run),
    ...answerWaits(map, run),
  ];
  return () => {
    edits.inRun = false;
    for (const stop of stops.reverse()) stop();
  };
}
