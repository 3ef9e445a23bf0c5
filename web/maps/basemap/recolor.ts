/** Gives a basemap other colours by role, and keeps how its layers stand to each other. No I/O. */

import { countBy, maxBy, memoize } from "es-toolkit";
import { propertiesOf } from "../adapter/properties.ts";
import { isHidden, type Layer, type Style } from "../adapter/style.ts";
import {
  cssOf,
  distance,
  isDark,
  type Lab,
  labOf,
  over,
  rgbaOf,
  WHITE,
} from "../colors/perception.ts";
import { cssColor, mapColors, mapNumbers, mostOf } from "../colors/results.ts";
import { mendLabels } from "./readable.ts";
import { NAMES, type Name, type Recoloring } from "./recolor-options.ts";
import { type Sorted, type Subject, sortedLayers, subjectOfBranch } from "./roles.ts";

/** One colour, where it stands in a layer. */
interface Use extends Subject {
  color: string;
  layer: Layer;
  property: string;
  /** A casing or an outline. */
  isEdge: boolean;
}

/** How far the layers of a role may stray from the colour that it is given. */
const SPREAD = 0.18;
/** What each rank between two roads of different colours adds to their distance. */
const RANK_STEP = 0.04;
/** Colours closer than this are hard to tell apart. */
const NEAR = 0.04;
/** How much of a picture is left on dark land, since its pixels cannot be recoloured. */
const DIMMED = { pattern: 0.15, raster: 0.35 };

/** The colours that a layer draws with, also where it leaves one to MapLibre's default. */
function paintOf({ layer, role }: Sorted): Record<string, unknown> {
  const { type, paint = {} } = layer;
  if (type === "symbol" && role === "icons" && layer.layout?.["text-field"]) return {};
  const main = { symbol: role === "labels" && "text", hillshade: "hillshade-highlight" }[type];
  const name = `${main ?? type}-color`;
  const preset = !paint[`${type}-pattern`] && propertiesOf(type, "paint")[name]?.default;
  const all = Object.entries({ ...(preset && { [name]: preset }), ...paint });
  return Object.fromEntries(all.filter(([property]) => property.endsWith("-color")));
}

/** The layer's colour properties, with what `visit` gives for each colour in them. */
function mapUses(sorted: Sorted, visit: (use: Use) => unknown): [string, unknown][] {
  const { layer, isCasing } = sorted;
  return Object.entries(paintOf(sorted)).flatMap(([property, value]) => {
    let hasChanged = false;
    const next = mapColors(value, (color, spelt, when) => {
      const isEdge = isCasing || /outline|stroke/.test(property);
      const made = visit({ ...subjectOfBranch(sorted, when), color, layer, property, isEdge });
      hasChanged ||= made !== color;
      return made === color ? spelt : made;
    });
    return hasChanged ? [[property, next]] : [];
  });
}

const isHalo = ({ property }: Use): boolean => property.includes("halo");
const alphaOf = (color: string): number => rgbaOf(color)[3];
const opacityOf = ({ color, layer }: Use): number =>
  alphaOf(color) * mostOf(layer.paint?.[`${layer.type}-opacity`], 1);

const onPaper = (color = "white"): string => cssColor(...over(rgbaOf(color), WHITE));

/** The names that can set this colour, the narrowest first. */
function namesOf(use: Use): string[] {
  if (isHalo(use)) return ["halos"];
  const { role, part, isEdge } = use;
  return [...(isEdge && role === "roads" ? ["casings"] : []), ...(part ? [part] : []), role];
}

/** The one that a reader takes for all these: of the commonest colour among the plainest. */
function typical(all: Use[]): Use | undefined {
  const preferences: ((use: Use) => boolean)[] = [
    ({ color, layer }) => alphaOf(color) > 0 && !isHidden(layer),
    ({ isEdge }) => !isEdge,
    ({ layer }) => layer.type === "fill",
    ({ part }) => part === undefined || part === "placeLabels",
    ({ layer }) => !/tunnel|bridge/i.test(layer.id) && (layer.maxzoom ?? 24) > 14,
    (use) => opacityOf(use) > 0.6,
    ({ rank = 0 }) => rank > 1,
  ];
  const uses = preferences.reduce((rest, is) => (rest.some(is) ? rest.filter(is) : rest), all);
  const counts = countBy(uses, ({ color }) => color);
  return maxBy(uses.toReversed(), ({ color }) => counts[color] ?? 0);
}

function survey(style: Style) {
  const all = sortedLayers(style);
  const known = all.filter(({ role }) => !/^(other|data|labels|icons)$/.test(role));
  // A layer of no known kind on a source of its own is somebody's data.
  const layers = all.filter(({ role, layer }) =>
    role === "other" ? known.some((it) => it.layer.source === layer.source) : role !== "data",
  );
  const uses: Use[] = [];
  for (const sorted of layers) mapUses(sorted, (use) => uses.push(use));
  const usesOf = (name: string) => uses.filter((use) => namesOf(use).includes(name));
  const colorOf = memoize((name: string) => typical(usesOf(name))?.color);
  return { layers, uses, colorOf };
}

/** The present colour of each role and part that the basemap has. */
export function roleColors(style: Style): Partial<Record<Name, string>> {
  const { colorOf } = survey(style);
  return Object.fromEntries(NAMES.filter(colorOf).map((name) => [name, colorOf(name)]));
}

const scaled = ({ a, b }: Lab, l: number, by: number): Lab => ({ l, a: a * by, b: b * by });

/** Follows a small `gap`, and never reaches `most`. So no outlier squeezes the rest together. */
const eased = (gap: number, most: number): number =>
  most > 0 ? most * (1 - Math.exp(-gap / most)) : 0;

const byAxis = (on: (axis: keyof Lab) => number): Lab => ({ l: on("l"), a: on("a"), b: on("b") });

/** `own`, moved as far as `from` has moved to become `to`. */
const moved = (own: Lab, from: Lab, to: Lab): Lab => byAxis((it) => own[it] + to[it] - from[it]);

/**
 * A colour for land that has gone from light to dark, or back. What stood out from the land still
 * does, and in the same order. A mere negative would sink white streets below the land.
 */
function turned(use: Use, from: Lab, to: Lab): Lab {
  const own = labOf(use.color);
  const away = Math.sign(from.l - to.l);
  const at = (step: number, chroma: number): Lab =>
    moved(scaled(own, to.l + away * step, chroma), scaled(from, 0, chroma), scaled(to, 0, 0.8));
  const gap = Math.abs(own.l - from.l);
  if (isHalo(use)) return to;
  if (use.role === "labels" || use.role === "icons") return at(eased(2.2 * gap, 0.8), 0.8);
  // Light and shade keep their sides, or hills would read as hollows.
  if (use.role === "relief") return scaled(own, to.l + (own.l - from.l) / 2, 0.5);
  if (use.role === "water") return at(0.04 + eased(gap, 0.25), 0.7);
  if (use.role !== "roads") return at(eased(gap, 0.4), 0.4);
  if (use.isEdge) return at(-0.04, 0.2);
  return at((use.part === "paths" ? 0.08 : 0.13) + eased(distance(own, from), 0.3), 0.55);
}

/**
 * Gives `color` to the typical one of `uses`. Those that stood out more from the land get a deeper
 * shade of it, and those that stood out less a tint. Among roads, rank comes before that.
 */
function spread(uses: Use[], color: string, oldLand: Lab, land: Lab): (use: Use) => string {
  const [base, target] = [typical(uses) as Use, labOf(color)];
  const [reach, away] = [distance(target, land), target.l < land.l ? -1 : 1];
  const most = base.role === "labels" ? SPREAD / 2 : SPREAD;
  const prominenceOf = (use: Use): number => distance(labOf(use.color), oldLand);
  const gapOf = (one: Use, other: Use): number => distance(labOf(one.color), labOf(other.color));

  function stepOf(use: Use): number {
    const kept = prominenceOf(use) - reach;
    // A town has more paths than streets, and in a strong colour they would drown those.
    if (use.part === "paths" && base.part !== "paths") return Math.max(kept, -reach);
    if (use.color === base.color) return 0;
    const ranks = Number(use.rank) - Number(base.rank) || 0;
    const side = Math.sign(ranks || prominenceOf(use) - prominenceOf(base));
    const step = side * gapOf(use, base) + ranks * RANK_STEP;
    // What the land shines through has no strength to spare.
    return opacityOf(use) < 0.6 ? Math.max(kept, step) : step;
  }

  function shadeOf(use: Use): Lab {
    if (use.isEdge && !base.isEdge) {
      const inner = typical(uses.filter((it) => !it.isEdge && it.rank === use.rank)) ?? base;
      const [shade, step] = [shadeOf(inner), eased(2 * gapOf(use, inner), most)];
      const l = shade.l + (labOf(use.color).l > labOf(inner.color).l ? step : -step);
      return { ...shade, l: l > 1 || l < 0.1 ? 2 * shade.l - l : l };
    }
    const step = stepOf(use);
    const room = away > 0 ? 1 - target.l : target.l - 0.1;
    if (step >= 0) return { ...target, l: target.l + away * eased(step, Math.min(most, room)) };
    const share = eased(-step, Math.min(most, reach / 2)) / (reach || 1);
    return byAxis((it) => target[it] + (land[it] - target[it]) * share);
  }

  const shareOf = (use: Use): number =>
    use.color === base.color ? 1 : alphaOf(use.color) / (alphaOf(base.color) || 1);
  return (use) => cssOf(shadeOf(use), Math.min(1, alphaOf(color) * shareOf(use)));
}

function dimmed({ type, paint = {} }: Layer, isNowDark: boolean): [string, unknown][] {
  const [property, share] =
    type === "raster"
      ? ["raster-brightness-max", DIMMED.raster]
      : [`${type}-opacity`, DIMMED.pattern];
  if (type !== "raster" && !paint[`${type}-pattern`]) return [];
  const dim = (value: number) =>
    Number(Math.min(1, value * share ** (isNowDark ? 1 : -1)).toFixed(3));
  return [[property, mapNumbers(paint[property] ?? 1, dim)]];
}

/** Also gives the names among `options` of which the basemap has nothing. */
export function recolored(style: Style, options: Recoloring): { style: Style; absent: string[] } {
  const { layers, uses, colorOf } = survey(style);
  const given = (name: string | undefined) => options[name as Name];
  const nameOf = (use: Use) => namesOf(use).find(given);

  const oldColor = onPaper(colorOf("land"));
  const [oldLand, wasDark] = [labOf(oldColor), isDark(rgbaOf(oldColor))];
  const asked = options.dark ?? wasDark;
  const opposite = asked ? { l: 0.24, a: -0.002, b: -0.014 } : { l: 0.97, a: 0, b: 0.004 };
  const landColor = onPaper(options.land ?? (asked === wasDark ? oldColor : cssOf(opposite)));
  const land = labOf(landColor);
  const isTurned = isDark(rgbaOf(landColor)) !== wasDark;

  const named = (name: string) => uses.filter((use) => nameOf(use) === name);
  const spreadOf = memoize((name: string) => spread(named(name), given(name) ?? "", oldLand, land));

  /** For a colour that no option names. */
  function following(use: Use): Lab {
    const own = labOf(use.color);
    const isGround = use.role === "landuse" || use.role === "land";
    if (options.water && use.color === colorOf("water") && (isHalo(use) || isGround))
      return labOf(options.water);
    if (isTurned && use.role !== "land") return turned(use, oldLand, land);
    const gap = distance(own, oldLand);
    // These were chosen as shades of the land.
    const isShade = use.isEdge || use.role === "parks" || use.role === "buildings";
    const blends = isHalo(use) ? gap < 2 * NEAR : isShade && gap < NEAR;
    const isLost = distance(own, land) < 0.75 * Math.min(gap, NEAR);
    return isGround || blends || isLost ? moved(own, oldLand, land) : own;
  }

  function colorFor(use: Use): string {
    const [name, alpha] = [nameOf(use), alphaOf(use.color)];
    if (name) return spreadOf(name)(use);
    if (alpha === 0) return use.color;
    const next = following(use);
    if (!options.muted) return cssOf(next, alpha);
    const softening = use.role === "labels" ? 1 : 0.75;
    return cssOf(scaled(next, land.l + (next.l - land.l) * softening, 0.35), alpha);
  }

  function repainted(sorted: Sorted): Layer {
    const { layer } = sorted;
    const changes = [...mapUses(sorted, colorFor), ...(isTurned ? dimmed(layer, !wasDark) : [])];
    const paint = { ...layer.paint, ...Object.fromEntries(changes) };
    return changes.length > 0 ? { ...layer, paint } : layer;
  }
  const changed = new Map(layers.map((sorted) => [sorted.layer, repainted(sorted)]));
  const next = { ...style, layers: style.layers.map((layer) => changed.get(layer) ?? layer) };
  const absent = NAMES.filter((name) => given(name) && name !== "halos" && !colorOf(name));
  const now = roleColors(next);
  const bases = { oldLand: oldColor, land: onPaper(now.land), water: now.water ?? landColor };
  return { style: mendLabels(style, next, bases, options), absent };
}
