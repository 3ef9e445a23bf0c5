/** The adapter for any MapLibre map. */

import type { Map as MapLibre } from "maplibre-gl";
import { type Adapted, adapt, type Watcher } from "../../library/runtime/adapter.ts";
import { SUMMARY } from "../../library/runtime/describe/serialize.ts";
import { fact } from "../codes.ts";
import { captureMap } from "../images.ts";
import { changesOf } from "./changes.ts";
import { contextOf } from "./context.ts";
import docs from "./docs.md?raw";
import { StyleDocument } from "./document.ts";
import { Edits } from "./edits.ts";
import { FeatureStates } from "./feature-state.ts";
import { inspect } from "./inspect.ts";
import { warningProblems } from "./maplibre-messages.ts";
import { MarkerEffects } from "./marker-effects.ts";
import { Settling } from "./settle.ts";
import { type MapSnapshot, Snapshots } from "./snapshot.ts";
import { type DescribeSource, Sources } from "./sources.ts";
import { type Trouble, Troubles } from "./troubles.ts";
import { isRunsCall, Watching } from "./watch.ts";

export { withDataLayers } from "./data-layers.ts";
export { faultsOf } from "./faults.ts";
export type { MapSnapshot } from "./snapshot.ts";
export type { Layer, Source, Style } from "./style.ts";
export { assertStyle, isDataLayer } from "./style.ts";
export { parseStyle } from "./style-file.ts";
export type { Trouble } from "./troubles.ts";

export interface MapLibreOptions {
  /** Tells the fields of sources that the app serves itself, for better hints. */
  describeSource?: DescribeSource;
}

export interface AdaptedMap extends Adapted<MapLibre> {
  /** Like `setStyle`, but a broken layer is kept aside, for mending, and the rest is drawn. */
  open(style: unknown): void;
  /** What is in the style and cannot be drawn or loaded. */
  troubles(): Trouble[];
  /** Takes a warning from MapLibre's worker, for an app that forwards them. */
  warn(message: string): void;
  /**
   * @experimental For an exclusive map whose snapshots are stored. From now on the feature state
   * that runs set is in the style's metadata, and the markers and popups with these `elements` are
   * no effects, since the app saves them.
   */
  saveAll(elements: () => Set<Element>): void;
  /** @experimental After `saveAll`, a restore leaves the feature state that no run has set. */
  keepAppsState(): void;
  /** @experimental The run in progress. */
  currentRun(): Watcher | undefined;
  /** @experimental Whether the present call is a run's work, and not for a hover or a click. */
  isRunsCall(): boolean;
  /** @experimental After `saveAll`, whether the map may show feature state that is not saved. */
  hasUnsavedState(): boolean;
}

const PICTURE_PIXELS = 1024;
const adaptedMaps = new WeakMap<MapLibre, AdaptedMap>();

function picture(map: MapLibre): string {
  const { width, height } = map.getCanvas();
  const scale = Math.min(1, PICTURE_PIXELS / Math.max(width, height));
  return captureMap(map, width * scale, height * scale).canvas.toDataURL();
}

export function assertRecent(map: MapLibre, caller = "maplibre"): void {
  if (typeof map?.getStyle !== "function")
    throw new TypeError(
      `${caller}() takes a Map of MapLibre GL JS, not its wrapper or its element.`,
    );
  if (typeof map.getGlobalState === "function") return;
  throw new Error(
    `This is MapLibre GL JS ${map.version ?? "from before 4"}, which is too old for maplibre(). Upgrade it to ` +
      "5.24 or later, or expose the map bare, without rollback.",
  );
}

/**
 * Gives a map of MapLibre 5.24 or 6 rollback, undo, change reports and hints. One map has one adapter.
 *
 * @example
 * connect({ expose: { map: maplibre(map) } });
 */
export function maplibre(map: MapLibre, options: MapLibreOptions = {}): AdaptedMap {
  assertRecent(map);
  const adapted = adaptedMaps.get(map) ?? create(map, options);
  adaptedMaps.set(map, adapted);
  return adapted;
}

function create(map: MapLibre, { describeSource }: MapLibreOptions): AdaptedMap {
  const document = new StyleDocument(map);
  const edits = new Edits(map, document);
  const snapshots = new Snapshots(map, document);
  const sources = new Sources(map, document, describeSource);
  const settling = new Settling(map, document);
  const troubles = new Troubles(map, document, edits, sources);
  const markers = new MarkerEffects(map);
  const states = new FeatureStates(map, document);
  const watching = new Watching(map, document, edits, markers);
  let running: Watcher | undefined;
  let code = "";
  let keepsState = false;
  const warnings = new Set<string>();

  const summary = (): string => {
    const { layers, sources } = document.outline();
    const counts = `${layers.length} layers, ${Object.keys(sources).length} sources`;
    return `MapLibre Map: ${counts}, zoom ${map.getZoom().toFixed(1)}. describe(map) lists its methods.`;
  };
  Object.defineProperty(map, SUMMARY, { value: summary });

  const adapted = adapt<MapLibre, MapSnapshot>(map, {
    docs,
    exclusive: ["camera"],
    context: () =>
      contextOf(
        map,
        document.outline(),
        sources,
        troubles.all().map(({ message }) => message),
      ),
    prepare(text) {
      code = text;
    },
    async snapshot() {
      if (!document.isLoaded()) await settling.wait();
      states.sync();
      return snapshots.take();
    },
    async restore(wanted, leaving) {
      await snapshots.restore(wanted, leaving);
      if (!keepsState) states.reset();
      states.sync();
    },
    async settle() {
      await Promise.all(edits.loading);
      states.sync();
      for (const id of await settling.wait()) {
        running?.problem(fact("source-loading", { source: id }));
      }
    },
    watch(run) {
      running = run;
      troubles.missingImages.clear();
      warnings.clear();
      const stops = [watching.start(run), states.watch(run)];
      return () => {
        for (const stop of stops) stop();
        [running, code] = [undefined, ""];
      };
    },
    screenshot: () => picture(map),
    changes: (before, after) => changesOf(before, after, code),
    inspect(before, after, run) {
      const found = inspect(map, sources, before, after, troubles.missingImages, settling.idle);
      for (const problem of [
        ...found,
        ...warningProblems(warnings, before.style, after.style, found),
      ])
        run.problem(problem);
    },
  });
  return {
    ...adapted,
    open: (style) => document.open(style),
    troubles: () => troubles.all(),
    warn: (message) => void (running && warnings.add(message)),
    saveAll(elements) {
      [states.isSaved, markers.saved] = [true, elements];
    },
    keepAppsState() {
      keepsState = true;
    },
    currentRun: () => running,
    isRunsCall: () => running !== undefined && isRunsCall(running),
    hasUnsavedState: () => states.unsaved.size > 0,
  };
}
