/** `geo.project`. All that can go wrong does so before the map is touched. */

import { clamp } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import * as v from "valibot";
import type { Watcher } from "../../library/runtime/adapter.ts";
import { equal, isRecord } from "../../library/runtime/compare.ts";
import { messageOf } from "../../library/runtime/errors.ts";
import { toFact } from "../../library/runtime/facts.ts";
import { checkOptions, flag, rule } from "../../library/runtime/options.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { AdaptedMap } from "../adapter/index.ts";
import type { Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import type { Datasets } from "../datasets/assemble.ts";
import { placeOf } from "../geojson.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { loadAsset } from "../tiles/protocol.ts";
import { type Extent, extentOf } from "./extent.ts";
import { builtInSourceOf, type Guides, guidesOf, withGuides } from "./guides.ts";
import type { Projector } from "./map/projector.ts";
import { autoPlane, equalEarth, PACIFIC } from "./plane/auto.ts";
import { eastward, near, type Plane, WORLD } from "./plane/plane.ts";
import {
  ALBERS_USA,
  nameIn,
  type PlaneSpec,
  planeSpecOf,
  unprojectable,
  withStored,
} from "./stored.ts";

interface Parts {
  adapted: AdaptedMap & { projector: Projector };
  data: Datasets;
  /** The one that asked. Once it has ended, nothing is changed. */
  run: Watcher | undefined;
}

const finite = v.pipe(v.number(), v.finite());
const GUIDE_RULES = { graticule: flag, outline: flag };
const RULES = {
  center: rule(
    '"pacific" or a longitude',
    v.union([v.literal("pacific"), v.pipe(finite, v.minValue(-360), v.maxValue(360))]),
  ),
  /** What "auto" is for and what comes into view, in place of all the data. */
  bounds: rule("[west, south, east, north]", v.strictTuple([finite, finite, finite, finite])),
  ...GUIDE_RULES,
};
const NAMES =
  '"auto", "equal-earth", "albers-usa", "mercator", "globe", an EPSG code or a PROJ string';
const KNOWN = ["auto", "equal-earth", ALBERS_USA, "mercator", "globe"];
const METHODS: Record<string, string> = { robinson: "robin", mollweide: "moll" };

/** "Equal Earth" and "equalEarth" are "equal-earth". */
function tidy(given: unknown): string {
  if (typeof given === "number") return `EPSG:${given}`;
  if (typeof given !== "string" || !given.trim())
    throw new TypeError(`geo.project takes ${NAMES}.`);
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  if (/^((epsg:)?3857|webmercator)$/.test(letters(given))) return "mercator";
  return (
    [...KNOWN, ...Object.keys(METHODS)].find((name) => letters(name) === letters(given)) ??
    given.trim()
  );
}

async function systemSpec(name: string, extent: Extent): Promise<PlaneSpec> {
  const { projStringOf } = await import("../../tables/read/place/crs.ts");
  try {
    const { definition, area } = await projStringOf({ loadAsset }, name);
    const [west, south, east, north] = area ?? extent.bounds ?? WORLD;
    // A PROJ string does not say where it is meant for. The data does, unless it is everywhere.
    const isKnown = area || east - west < 90;
    return { definition, area: isKnown ? eastward([west, south, east, north]) : undefined };
  } catch (cause) {
    throw factError("projection-unknown", { names: NAMES, cause: toFact(cause) });
  }
}

async function specOf(name: string, center: number | undefined, extent: Extent) {
  if (name === "equal-earth") return { definition: equalEarth(center ?? 0) };
  if (Object.hasOwn(METHODS, name))
    return { definition: `+proj=${METHODS[name]} +lon_0=${center ?? 0} +datum=WGS84` };
  if (name === "auto" && center !== undefined) return { definition: equalEarth(center) };
  if (name === "auto") return autoPlane(extent.bounds, extent.shapes.map(placeOf));
  if (name === "mercator" || name === "globe") return undefined;
  if (center !== undefined)
    throw new Error(
      'center is for a map of the world, such as "equal-earth". A PROJ string has +lon_0.',
    );
  return name === ALBERS_USA ? { definition: ALBERS_USA } : systemSpec(name, extent);
}

/** The data, unless the projection is made for much less than that, or has none of it. */
function viewOf(plane: Plane, { area }: PlaneSpec, bounds: Bounds | undefined): Bounds {
  const whole = plane.kind === "world" ? WORLD : (area ?? WORLD);
  if (!bounds || plane.span(bounds).length === 0) return whole;
  const [width, height] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
  if (plane.kind === "usa") return width > 60 ? WORLD : bounds;
  const isVast =
    plane.kind === "world"
      ? width > 200
      : width > Math.max(90, 2 * (whole[2] - whole[0])) ||
        height > Math.max(45, 2 * (whole[3] - whole[1]));
  return isVast ? whole : bounds;
}

function fit(map: MapLibre, [west, south, east, north]: Bounds, limit: number): void {
  const { clientWidth, clientHeight } = map.getContainer();
  const padding = Math.round(0.05 * Math.min(clientWidth, clientHeight));
  const held = (lat: number): number => clamp(lat, -limit, limit);
  const maxZoom = west === east ? 12 : 16;
  map.fitBounds([west, held(south), east, held(north)], { padding, maxZoom, animate: false });
}

function guided(style: Style, usual: Guides, options: Partial<Guides>, run?: Watcher): Style {
  const { graticule = usual.graticule, outline = usual.outline } = options;
  if ((options.graticule || options.outline) && builtInSourceOf(style) === undefined)
    run?.problem(fact("guides-need-basemap"));
  return withGuides(style, { graticule, outline });
}

/** Gives the name of what is now in force. With options alone, it changes only the guides. */
export async function project(
  { adapted, data, run }: Parts,
  given: unknown,
  more: unknown = {},
): Promise<string> {
  const { object: map, projector } = adapted;
  if (adapted.currentRun() !== run) return nameIn(styleOf(map));
  if (isRecord(given) && !("type" in given || "name" in given)) {
    const options = checkOptions("geo.project without a name", GUIDE_RULES, given);
    setStyle(map, guided(styleOf(map), guidesOf(styleOf(map)), options, run));
    return nameIn(styleOf(map));
  }
  const name = tidy(given);
  const options = checkOptions("geo.project", RULES, more);
  const center = options.center === "pacific" ? PACIFIC : options.center && near(options.center, 0);
  const blockers = name === "mercator" || name === "globe" ? [] : unprojectable(styleOf(map));
  if (blockers[0]) throw factError("projection-blocked", { sources: blockers });
  const found = extentOf(map, styleOf(map), data);
  const extent = { ...found, bounds: options.bounds ?? found.bounds };
  const spec: PlaneSpec | undefined = await specOf(name, center, extent);
  const prepared = await (spec && projector.prepare(spec))?.catch((cause) => {
    throw factError("projection-unusable", {
      name: JSON.stringify(name.slice(0, 80)),
      cause: messageOf(cause),
    });
  });
  if (adapted.currentRun() !== run) return nameIn(styleOf(map));

  const { projection: _, ...style } = styleOf(map);
  const [before, wasName] = [projector.plane, nameIn(styleOf(map))];
  const isSame = equal(planeSpecOf(styleOf(map)), spec) && (spec !== undefined || wasName === name);
  const isWorld = prepared?.plane.kind === "world";
  const keepsGuides = isWorld === (before?.kind === "world");
  const usual = keepsGuides ? guidesOf(style) : { graticule: isWorld, outline: isWorld };
  const next = guided(style, usual, options, run);
  const { center: looking, zoom } = { center: map.getCenter(), zoom: map.getZoom() };
  if (name === "globe")
    setStyle(map, { ...withStored(next, undefined), projection: { type: "globe" } });
  else setStyle(map, withStored(next, { format: 1, name, center, plane: spec }));
  projector.enter(prepared);

  if (prepared && spec) {
    if (!isSame || options.bounds) fit(map, viewOf(prepared.plane, spec, extent.bounds), 90);
  } else if (center !== undefined) map.jumpTo({ center: [center, looking.lat], zoom });
  else if (extent.bounds && (before || options.bounds)) fit(map, extent.bounds, 80);
  return name === "auto" && spec ? spec.definition : name;
}
