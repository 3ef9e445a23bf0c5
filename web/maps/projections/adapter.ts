/** Gives a map's adapter the projection that is in its style's metadata. */

import type { Map as MapLibre, ProjectionSpecification } from "maplibre-gl";
import type { Adapter } from "../../library/runtime/adapter.ts";
import { equal } from "../../library/runtime/compare.ts";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import type { AdaptedMap } from "../adapter/index.ts";
import { override } from "../adapter/override.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import type { Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { answer, loadAsset, requests, viaFetch } from "../tiles/protocol.ts";
import type { Host } from "./map/enter.ts";
import { Projector } from "./map/projector.ts";
import {
  isRound,
  KEY,
  nameIn,
  planeSpecOf,
  storedIn,
  unprojectable,
  withStored,
} from "./stored.ts";

const host: Host = {
  loadAsset,
  transformRequest: (...asked) => requests.transform(...asked),
  datasetTiles: answer,
  async fetchJson(address) {
    const { url } = viaFetch(new URL(address, document.baseURI).href);
    if (!url.startsWith("tabwire://")) return (await fetch(url)).json();
    const { data } = await answer({ url, type: "json" }, new AbortController());
    return data instanceof ArrayBuffer ? new Response(data).json() : data;
  },
};

/** The sources that keep a style from the projection that it names. */
const blockersOf = (style: Style): string =>
  storedIn(style)?.plane && !isRound(style) ? unprojectable(style).join(", ") : "";

function changeOf(before: Style, after: Style): Fact[] {
  const words = (style: Style): string => {
    const [name, definition] = [nameIn(style), storedIn(style)?.plane?.definition];
    const isPicked = name === "auto" || storedIn(style)?.center !== undefined;
    return (isPicked && definition ? `${name} (${definition})` : name).slice(0, 200);
  };
  const isSame = equal(before.metadata?.[KEY], after.metadata?.[KEY]);
  if (isSame) return [];
  const [was, is] = [words(before), words(after)];
  const change = was === is ? `projection set to ${is}` : `projection: ${was} → ${is}`;
  return [fact("projection-changed", { change })];
}

/** `map.setProjection` takes the map out of a plane, and `map.getProjection` names one. */
function joinIn(map: MapLibre, projector: Projector): void {
  const [set, get] = [map.setProjection.bind(map), map.getProjection.bind(map)];
  override(map, {
    setProjection(projection: ProjectionSpecification): MapLibre {
      const type = String(projection?.type);
      // No projection with a colon has been added here, so MapLibre would draw Mercator.
      if (/:|^identity$/.test(type))
        throw new Error(
          `MapLibre has no projection ${JSON.stringify(type)}. Use await geo.project(name).`,
        );
      set(projection);
      if (!storedIn(styleOf(map)) || !equal(get(), projection)) return map;
      setStyle(map, withStored(styleOf(map), undefined));
      projector.enter(undefined);
      return map;
    },
    getProjection: () => (projector.plane ? { type: nameIn(styleOf(map)) } : get()),
  });
}

/** Any map needs this to restore a snapshot: the main one, and each that is drawn off the screen. */
export function projected(plain: AdaptedMap): AdaptedMap & { projector: Projector } {
  const map = plain.object;
  const inner = plain.adapter as Required<Adapter<MapSnapshot>>;
  const projector = new Projector(map, host);
  let failure: Fact | undefined;
  joinIn(map, projector);

  async function follow(style: Style): Promise<boolean> {
    failure = undefined;
    return projector.follow(style).catch((error) => {
      failure = fact("projection-failed", { cause: messageOf(error) });
      plain.currentRun()?.problem(failure);
      return true;
    });
  }

  const withheld = (style: Style): Fact | undefined =>
    blockersOf(style) ? fact("projection-withheld", { sources: blockersOf(style) }) : undefined;

  const adapter = {
    ...inner,
    async restore(wanted, leaving) {
      // First, so that the camera is not held to the limits of the projection that it leaves.
      const hasMoved = await follow(wanted.style);
      await inner.restore(wanted, leaving);
      if ((await follow(wanted.style)) || hasMoved) map.jumpTo(wanted.camera);
    },
    async snapshot() {
      const now = await inner.snapshot();
      // A panel, or a handler that a run left behind, may have set a style.
      return (await follow(now.style)) ? inner.snapshot() : now;
    },
    async settle() {
      await adapter.snapshot();
      await inner.settle();
    },
    async context() {
      const { style } = await inner.snapshot();
      const note = planeSpecOf(style)
        ? `Projection: ${nameIn(style).slice(0, 200)}`
        : withheld(style)?.message;
      return [await inner.context(), note].filter(Boolean).join("\n");
    },
    changes(before, after) {
      const own = changeOf(before.style, after.style);
      const bare = (one: MapSnapshot) => ({ ...one, style: withStored(one.style, undefined) });
      return own[0]
        ? [...own, ...inner.changes(bare(before), bare(after))]
        : inner.changes(before, after);
    },
    async inspect(before, after, watcher) {
      const [name, sources] = [nameIn(after.style), blockersOf(after.style)];
      if (sources && !blockersOf(before.style)) {
        // What was picked for the person gives way. What they chose does not, unasked.
        if (name === "auto") watcher.problem(fact("projection-withheld", { sources }));
        else
          watcher.fail(factError("projection-in-the-way", { name: JSON.stringify(name), sources }));
      }
      await inner.inspect(before, after, watcher);
    },
  } satisfies Adapter<MapSnapshot>;

  function troubles() {
    const own = failure ?? withheld(styleOf(map));
    return [...plain.troubles(), ...(own ? [own] : [])];
  }

  return { ...plain, adapter: adapter as Adapter, troubles, projector };
}
