/** What was changed in a basemap since it came, and the same changes on another look. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { equal } from "../../library/runtime/compare.ts";
import { movedIds } from "../adapter/changes.ts";
import { merged } from "../adapter/merge.ts";
import { isDataLayer, type Layer, type Style, setMetadata } from "../adapter/style.ts";
import { themeOf } from "../overlay/pen.ts";
import { guidesOf, withGuides } from "../projections/guides.ts";
import { allLayers, builtInStyle, LOOKS, type Look } from "./built-in.ts";

/** The ids of deleted layers that the present look lacks anyway, so that the next leaves them out. */
export const DELETED = "tabwire:deleted-layers";

export const lookOf = ({ name }: Style): Look | undefined =>
  LOOKS.find((look) => name === `Tabwire ${look}`);

const find = (layers: Layer[], id: string): Layer | undefined =>
  layers.find((layer) => layer.id === id);

/** The built-in names are pale, for bare land. Over a drawing they must read on any fill. */
function strongPaint(style: Style): NonNullable<Layer["paint"]> {
  const { ink, halo } = themeOf(style);
  return { "text-color": ink, "text-halo-color": halo, "text-halo-width": 1.5 };
}

/** Those of the built-in labels that nobody has restyled, made strong. */
export function withStrongLabels(style: Style): Style {
  const pale = LOOKS.flatMap(allLayers).filter(({ type }) => type === "symbol");
  const layers = style.layers.map((layer) =>
    pale.some(({ id, paint }) => id === layer.id && equal(paint, layer.paint))
      ? { ...layer, paint: strongPaint(style) }
      : layer,
  );
  return { ...style, layers };
}

/** Not quite white, so that it is told from water that somebody made white. */
const PLAIN_WATER = "#fefefe";
/** As a distance in RGB, from 0 to 1 a channel. */
const ALIKE = 0.115;

const waterPaint = ({ id }: Layer): string | undefined =>
  ({ water: "fill-color", lakes: "fill-color", rivers: "line-color" })[id];

const withPlainPaint = (layer: Layer): Layer => ({
  ...layer,
  paint: { ...layer.paint, [waterPaint(layer) ?? ""]: PLAIN_WATER },
});

/** With white in place of the built-in blue of water, if that could be taken for one of `fills`. */
export function withPlainWater(style: Style, fills: string[]): Style {
  const blues = allLayers("light").filter(waterPaint);
  const rgbOf = (color: unknown) => Color.parse(String(color))?.rgb.slice(0, 3) ?? [];
  const water = rgbOf(blues[0]?.paint?.["fill-color"]);
  const isAlike = (fill: string) =>
    Math.hypot(...water.map((part, at) => part - Number(rgbOf(fill)[at]))) < ALIKE;
  if (!fills.some(isAlike)) return style;
  const layers = style.layers.map((layer) =>
    equal(find(blues, layer.id)?.paint, layer.paint ?? null) ? withPlainPaint(layer) : layer,
  );
  return { ...style, layers };
}

/** The layers of `look`, with strong labels where a drawing made those of `style`, of the look `from`, so. */
function drawnOn(look: Look, style: Style, from = look): Layer[] {
  const marks = Object.entries(strongPaint(builtInStyle(from)));
  const isStrong = ({ id }: Layer): boolean =>
    marks.filter(([name, value]) => find(style.layers, id)?.paint?.[name] === value).length > 1;
  const paint = strongPaint(builtInStyle(look));
  const isPlain = (layer: Layer): boolean =>
    look === "light" &&
    find(style.layers, layer.id)?.paint?.[waterPaint(layer) ?? ""] === PLAIN_WATER;
  return allLayers(look).map((layer) => {
    if (isPlain(layer)) return withPlainPaint(layer);
    return isStrong(layer) ? { ...layer, paint } : layer;
  });
}

/**
 * The ids of the basemap's layers that were changed, moved, added or deleted since `origin`. With
 * `sources`, those of the layers on them instead.
 */
export function editedLayers(origin: Style, style: Style, sources?: string[]): string[] {
  const [olds = [], news = []] = [origin, style].map((one) =>
    one.layers.filter((it) => sources?.includes(it.source ?? "") ?? !isDataLayer(it, one)),
  );
  const moved = movedIds(olds, news);
  const ids = new Set([...news, ...olds].map(({ id }) => id));
  return [...ids].filter((id) => moved.includes(id) || !equal(find(olds, id), find(news, id)));
}

/**
 * The present basemap as it came, with what drawings and projections have done to it. `past` are
 * the styles that led up to `style`, oldest first.
 */
export function originOf(style: Style, past: Style[] = []): Style {
  const look = lookOf(style);
  if (look) {
    const plain = builtInStyle(look);
    const layers = drawnOn(look, style).filter(({ id }) => find(plain.layers, id));
    return withGuides({ ...plain, layers }, guidesOf(style));
  }
  let origin = style;
  for (const earlier of past.toReversed()) {
    const layers = origin.layers.filter((layer) => !isDataLayer(layer, origin));
    const shared = layers.filter(({ id }) => find(earlier.layers, id));
    if (earlier.name !== origin.name || shared.length < layers.length / 2) break;
    origin = earlier;
  }
  return origin;
}

/** `style`, which began as the look `from`, as if the same had been done to the look `to`. */
export function withLook(style: Style, from: Look, to: Look): Style {
  const [was, wanted] = [builtInStyle(from), builtInStyle(to)];
  const [bases, nexts] = [drawnOn(from, style), drawnOn(to, style, from)];
  const stored = Object(style.metadata?.[DELETED]).ids;
  const deleted = bases
    .map(({ id }) => id)
    .filter((id) => find(was.layers, id) || (Array.isArray(stored) && stored.includes(id)))
    .filter((id) => !find(style.layers, id));
  const isStrong = !equal(bases, allLayers(from));
  const layers = style.layers.flatMap((layer) => {
    const base = isDataLayer(layer, style) ? undefined : find(bases, layer.id);
    if (!base) return layer;
    if (equal(base, layer) && !find(wanted.layers, layer.id)) return [];
    return merged(base, find(nexts, layer.id), layer);
  });
  const indexOf = ({ id }: Layer): number => layers.findIndex((layer) => layer.id === id);
  const borders = wanted.layers.findIndex(({ id }) => id.endsWith("-borders"));
  for (const [at, layer] of wanted.layers.entries()) {
    if (indexOf(layer) >= 0 || deleted.includes(layer.id)) continue;
    // Where data lies between its neighbours, ground goes under that, and borders and labels over.
    const after = Math.max(-1, ...wanted.layers.slice(0, at).map(indexOf)) + 1;
    const next = wanted.layers
      .slice(at)
      .map(indexOf)
      .find((index) => index >= 0);
    layers.splice(at < borders ? after : (next ?? layers.length), 0, layer);
  }
  const sources = { ...wanted.sources, ...style.sources };
  const next = { ...style, name: wanted.name, sources, layers };
  const ids = deleted.filter((id) => !find(wanted.layers, id));
  const note = ids.length > 0 ? { format: 1, ids } : undefined;
  return setMetadata(isStrong ? withStrongLabels(next) : next, DELETED, note);
}
