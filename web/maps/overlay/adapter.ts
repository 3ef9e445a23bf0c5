/** Adds to a map's adapter all that is drawn over the map, and the objects that change it. */

import { omit } from "es-toolkit";
import { type Adapter, adapt } from "../../library/runtime/adapter.ts";
import { equal } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { createInsets } from "../annotations/insets/refresh.ts";
import { MarkerRecorder } from "../annotations/markers/recorder.ts";
import { withoutUnseenWords } from "../annotations/markers/unseen.ts";
import { assetUrl } from "../assets.ts";
import { builtInStyle } from "../basemap/built-in.ts";
import { createCharts } from "../charts/objects.ts";
import { tablesOf } from "../datasets/source-tables.ts";
import { offerMaki } from "../icons/maki.ts";
import { problemsOf } from "../legend/problems.ts";
import type { MapParts } from "../parts.ts";
import { styleOf } from "../style/live.ts";
import { createFraming } from "../theme/framing.ts";
import { createTheme } from "../theme/object.ts";
import { isFramed } from "../theme/options.ts";
import { letteringProblems } from "../theme/problems.ts";
import { SINCE, UNTIL } from "../timeline/time.ts";
import { changesWith } from "./changes.ts";
import { compose } from "./compose.ts";
import docs from "./docs.txt?raw";
import { addDragHandles } from "./dragging.ts";
import { declareFonts } from "./fonts.ts";
import { LiveOverlay } from "./live.ts";
import { createObjects, filterByTime } from "./objects.ts";
import { settingsOf, writeSettings } from "./settings.ts";

const SCREENSHOT_PIXELS = 1024;

function docsOf(name: string): string {
  const paragraph = docs.split("\n\n").find((text) => text.startsWith(`${name}: `));
  return paragraph?.slice(name.length + 2) ?? "";
}

/** Ids and text may come from cells, so only the kinds are told. */
function contextOf({ style, images }: MapSnapshot): string {
  const kinds = new Set(settingsOf(style).annotations.map(({ type }) => type));
  const own = Object.keys(images).filter((id) => id.startsWith("own-"));
  return [
    ...(kinds.size > 0 ? [`On the map: ${[...kinds].join(", ")}. See annotations.list().`] : []),
    ...(own.length > 0 ? [`The person's icons: ${own.slice(0, 20).join(", ")}`] : []),
  ].join("\n");
}

/** All beside the style and the datasets that decides which rows show. Moving the slider does not. */
const rowsKeyOf = ({ data, behaviour }: MapSnapshot): unknown => ({
  ...{ ...behaviour, data, isSliding: UNTIL in behaviour.globalState },
  globalState: omit(behaviour.globalState, [SINCE, UNTIL]),
});

export function withOverlay(parts: MapParts) {
  const { adapted, data, notify } = parts;
  const map = adapted.object;
  const inner = adapted.adapter as Required<Adapter<MapSnapshot>>;
  const tables = tablesOf(map, data);
  const overlay = new LiveOverlay(map, (...asked) => visible.facts(...asked), tables.cellOf);
  const markers = new MarkerRecorder(adapted, overlay.markers, notify);
  const framing = createFraming(parts);
  /** At once, so that code which goes on to move the view has the room that it will end with. */
  const reframe = (refits = true) => void framing.apply(overlay.insets(styleOf(map)), refits);
  const { theme, useHouseStyle, startNewMap } = createTheme(map, reframe);
  const objects = { ...createObjects(map, tables, () => markers.record(), reframe), theme };
  const charts = createCharts(parts, objects);
  const insets = createInsets();
  let shown: { snapshot: MapSnapshot; datasets: unknown } | undefined;
  let visible = tables.visible(builtInStyle());

  /** Rides on the snapshots that are taken anyway, so that a run that changes nothing pays nothing. */
  async function snapshot(refits = false): Promise<MapSnapshot> {
    markers.record();
    const [was, now] = [shown, await inner.snapshot()];
    shown = { snapshot: now, datasets: data.datasets.adapter.snapshot?.() };
    const isSame = now.style === was?.snapshot.style && shown.datasets === was.datasets;
    if (!isSame || now !== was.snapshot) {
      if (await insets.refresh(now, shown.datasets)) overlay.draw();
    }
    if (!isSame || !equal(rowsKeyOf(now), rowsKeyOf(was.snapshot))) {
      await charts.refresh(now.style);
      visible = tables.visible(now.style, now.data);
      await overlay.show(visible.style);
      if (framing.apply(overlay.insets(), refits)) return snapshot();
    } else if (now !== was.snapshot) overlay.slider.follow();
    return now;
  }

  async function settled(): Promise<MapSnapshot> {
    await adapter.settle();
    return snapshot();
  }

  const adapter = {
    ...inner,
    snapshot: () => snapshot(adapted.currentRun() !== undefined),
    async restore(wanted, leaving) {
      await inner.restore(wanted, leaving);
      await snapshot();
    },
    async settle() {
      if (overlay.slider.isPlaying()) overlay.slider.pause();
      // Code that sets a filter, or adds a layer, need not know of the slider.
      if (adapted.currentRun() && settingsOf(shown?.snapshot.style).timeline)
        filterByTime(map, tables.facts);
      // The frame may move the view, whose tiles must then be waited for.
      if (adapted.currentRun() && isFramed(shown?.snapshot.style)) await snapshot(true);
      return inner.settle();
    },
    watch(run) {
      const stop = inner.watch(run);
      const stopMarkers = markers.watch(run);
      return () => {
        stopMarkers();
        stop?.();
      };
    },
    changes: (before, after) => changesWith(inner.changes, before, after),
    async inspect(before, after, run) {
      await inner.inspect(before, after, run);
      for (const problem of insets.problems()) run.problem(problem);
      if (!equal(before.style.layers, after.style.layers)) {
        // Editing goes on while the server is away.
        const audit = await import("../audit/audit.ts").catch(() => undefined);
        for (const problem of audit?.labelProblems(map, before.style, after.style) ?? [])
          run.problem(problem);
      }
      if (!equal(before.style.metadata, after.style.metadata)) {
        const [olds, news] = [before, after].map(({ style }) =>
          letteringProblems({ map, style, facts: tables.facts }),
        );
        // The logo that was loaded is no longer the old one.
        const isOld = (it: Fact) =>
          it.code !== "logo-broken" && olds?.some((old) => equal(old, it));
        for (const problem of news ?? []) if (!isOld(problem)) run.problem(problem);
      }
      const known = problemsOf(before.style, before.camera.zoom, tables.facts);
      for (const problem of problemsOf(after.style, after.camera.zoom, tables.facts))
        if (!known.some((old) => equal(old, problem))) run.problem(problem);
    },
    async screenshot() {
      const { clientWidth, clientHeight } = map.getContainer();
      const fitting = SCREENSHOT_PIXELS / Math.max(clientWidth, clientHeight);
      const ratio = Math.min(map.getPixelRatio(), fitting);
      await snapshot(true);
      return compose(map, visible.style, visible.facts, { ratio });
    },
  } satisfies Adapter<MapSnapshot>;

  declareFonts(assetUrl);
  offerMaki(map);
  const current = () => visible.style;
  addDragHandles(map, overlay, current, (move) => notify("placed", move));
  overlay.onLayout = () => adapted.currentRun() || framing.apply(overlay.insets(), false);
  overlay.onTimeChosen = () => notify("moved");
  // A timer or a handler that a run left behind can change the paint between runs.
  let isStale = false;
  map.on("styledata", () => {
    isStale ||= !adapted.currentRun();
  });
  map.on("idle", () => {
    if (isStale && !adapted.currentRun()) void snapshot();
    isStale = false;
  });

  const exposed = (name: keyof typeof objects, more: Adapter = {}) =>
    adapt(objects[name], { docs: docsOf(name), stateless: true, ...more });
  // This `map` takes the place of the plain one: the same object, with the overlay in its adapter.
  const expose = {
    map: adapt(map, adapter),
    annotations: exposed("annotations", { context: async () => contextOf(await snapshot()) }),
    legend: exposed("legend"),
    theme: exposed("theme"),
    tooltips: exposed("tooltips"),
    timeline: exposed("timeline"),
    ...charts.expose,
  };
  const actions = {
    useHouseStyle,
    /** For a map that has no locale of its own. */
    async setLanguage(language: string): Promise<void> {
      document.documentElement.lang = language;
      if (shown) await overlay.show(visible.style);
    },
  };

  /** The page is asked, since any rule of a style sheet may hide one. */
  function withoutHiddenMarkers(whole: MapSnapshot): MapSnapshot {
    const settings = settingsOf(whole.style);
    const seen = settings.annotations.filter(({ id, open, marker }) => {
      const element = overlay.markers.shown.get(id)?.object.getElement();
      const isSeen = element?.checkVisibility({ visibilityProperty: true }) ?? true;
      return open || (isSeen && marker?.opacity !== 0);
    });
    const annotations = withoutUnseenWords(seen, settings.css ?? [], map.getCanvasContainer());
    if (equal(annotations, settings.annotations)) return whole;
    const style = structuredClone(whole.style);
    writeSettings(style, { ...settings, annotations });
    return { ...whole, style };
  }
  const frame = { ...framing, reframe, startNewMap };
  return { expose, actions, objects, tables, frame, settled, withoutHiddenMarkers };
}
