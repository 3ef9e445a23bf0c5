/** Finds the mistakes for which MapLibre gives no signal, in what a run has just changed. */

import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { nearest, suggest, suggestion } from "../../library/runtime/nearest.ts";
import { fact } from "../codes.ts";
import { isNoData, tagOf } from "../drawing/stored.ts";
import { movedIds } from "./changes.ts";
import { type FieldUse, fieldUsesOf } from "./expressions.ts";
import { missingLetters } from "./letters.ts";
import type { MapSnapshot } from "./snapshot.ts";
import type { Sources } from "./sources.ts";
import { isDataLayer, isHidden, type Layer, type Style } from "./style.ts";
import { coverOf, isOpaque, whyBlank } from "./visibility.ts";

/** More new layers than this are a new basemap, of which most are blank at any one zoom. */
const MOST_NEW_BASEMAP_LAYERS = 6;
const TYPE_WORDS = {
  number: "numbers",
  string: "text",
  boolean: "true or false",
  mixed: "values of several types",
};

function sourceLayerProblem(layer: Layer, sources: Sources): Fact | undefined {
  const wanted = layer["source-layer"] ?? "";
  const names = layer.source === undefined ? undefined : sources.layerNames(layer.source);
  if (!names || names.includes(wanted)) return undefined;
  const hint = names.includes("")
    ? "A GeoJSON source has none: leave it out."
    : suggest(wanted, names);
  return fact("no-source-layer", {
    layer: layer.id,
    source: String(layer.source),
    name: wanted,
    hint,
  });
}

function fieldProblems(layer: Layer, uses: FieldUse[], sources: Sources): Fact[] {
  if (uses.length === 0 || layer.source === undefined) return [];
  const all = sources.facts(layer.source)?.layers[layer["source-layer"] ?? ""];
  if (sources.inlineFacts(layer.source)?.count === 0) return [];
  const fields = all ?? sources.loadedFields(layer.source, layer["source-layer"]);
  const names = Object.keys(fields);
  return uses.flatMap(({ field, where, needs, compared }) => {
    const use = { layer: layer.id, where, field };
    const type = Object.hasOwn(fields, field) ? fields[field] : undefined;
    if (!type) {
      if (!all && !nearest(field, names)) return [];
      // Few places have a name in every language, which is why a label falls back to their own.
      const isTranslation = /^name[:_]([a-z]{2,3}(-\w+)?|latin)$/.test(field);
      if (isTranslation && fieldUsesOf(layer).some((other) => other.field === "name")) return [];
      const feature = all ? "feature" : "loaded feature";
      return fact("no-field", { ...use, feature, hint: suggestion(field, names) });
    }
    if (!needs || type === needs || type === "unknown" || (type === "mixed" && compared)) return [];
    const types = { ...use, needs, holds: TYPE_WORDS[type], other: TYPE_WORDS[needs] };
    if (!compared) return fact("needs-numbers", types);
    if (type === "number") return fact("compares-numbers", types);
    return fact(type === "string" ? "compares-text" : "compares-other", types);
  });
}

function imageProblems(
  map: MapLibre,
  layer: Layer,
  old: Layer | undefined,
  missing: Set<string>,
): Fact[] {
  const known = { ...old?.paint, ...old?.layout };
  return Object.entries({ ...layer.paint, ...layer.layout }).flatMap(([name, value]) => {
    if (!/^icon-image$|-pattern$/.test(name) || equal(value, known[name])) return [];
    const use = { layer: layer.id, property: name };
    if (typeof value !== "string" || value.includes("{")) {
      // Their names may be cells of a table, so they are only counted.
      return missing.size > 0 ? fact("icons-missing", { ...use, count: String(missing.size) }) : [];
    }
    if (!value || map.hasImage(value)) return [];
    const meant = nearest(value, map.listImages());
    return meant
      ? fact("icon-misspelt", { ...use, name: value, meant })
      : fact("icon-missing", { ...use, name: value });
  });
}

function hasTooltip({ metadata }: Style, { id }: Layer): boolean {
  const { tooltips } = Object(metadata?.["tabwire:publish"]);
  return Array.isArray(tooltips) && tooltips.some((tooltip) => tooltip?.layer === id);
}

export function inspect(
  map: MapLibre,
  sources: Sources,
  before: MapSnapshot,
  after: MapSnapshot,
  missingImages: Set<string>,
  arePlaced: boolean,
): Fact[] {
  const problems: Fact[] = [];
  const refilled = new Set(
    Object.keys(after.data).filter((id) => !equal(before.data[id], after.data[id])),
  );
  const unsound = new Set<string | undefined>();
  for (const id of refilled) {
    for (const fault of sources.inlineFacts(id)?.faults ?? []) {
      problems.push(fact("source-unsound", { source: id, fault }));
      unsound.add(id);
    }
  }

  const olds = new Map(before.style.layers.map((layer) => [layer.id, layer]));
  const present = after.style.layers.filter(({ id }) => map.getLayer(id));
  const moved = new Set(movedIds(before.style.layers, present));
  // A drawing's areas without data belong under it, and may well lie out of view.
  const layers = present.filter((layer) => !isNoData(tagOf(layer).part));
  const isPlaced = (layer: Layer): boolean => !olds.has(layer.id) || moved.has(layer.id);
  const newBasemap = layers.filter(
    (layer) => !olds.has(layer.id) && !isDataLayer(layer, after.style),
  );

  for (const [index, layer] of layers.entries()) {
    const isData = isDataLayer(layer, after.style);
    if (!isData && newBasemap.length > MOST_NEW_BASEMAP_LAYERS) continue;
    const old = olds.get(layer.id);
    const { source = "" } = layer;
    const refed =
      refilled.has(source) ||
      !old ||
      old.source !== layer.source ||
      old["source-layer"] !== layer["source-layer"];
    const found: Fact[] = [];
    if (refed || !equal(old, layer)) {
      const known = old && !refed ? fieldUsesOf(old) : [];
      const fresh = fieldUsesOf(layer).filter((use) => !known.some((other) => equal(other, use)));
      const wrongLayer = refed ? sourceLayerProblem(layer, sources) : undefined;
      found.push(...(wrongLayer ? [wrongLayer] : fieldProblems(layer, fresh, sources)));
      found.push(...imageProblems(map, layer, old, missingImages));
    }

    const isLoaded = !source || map.getSource(source)?.loaded();
    if (found.length === 0 && !isHidden(layer) && !unsound.has(source) && isLoaded) {
      const refiltered = isData && !equal(old?.filter, layer.filter);
      const hasTiles = !source || map.isSourceLoaded(source);
      const known = { arePlaced, hasTooltip: hasTooltip(after.style, layer) };
      const blank =
        (refed || refiltered) && hasTiles && whyBlank(map, layer, sources.facts(source), known);
      // A drawing's sheet is there to cover the basemap.
      const above = layers.slice(index + 1).filter((it) => isData || tagOf(it).part !== "sheet");
      const isLaidOver = (other: Layer): boolean =>
        isOpaque(other) && (isData ? isPlaced(other) : moved.has(other.id));
      // A drawing's areas without a row lie under its others on purpose, and touch them.
      const buried = !isNoData(tagOf(layer).part) && (isPlaced(layer) || above.some(isLaidOver));
      const cover = !blank && buried && layer.type !== "background" && coverOf(map, layer, above);
      if (blank) found.push(blank);
      if (cover) found.push(fact("layer-covered", { layer: layer.id, cover: cover.id }));
    }
    problems.push(...found);
  }
  const relettered = layers.filter(
    (layer) =>
      refilled.has(layer.source ?? "") ||
      !equal({ ...olds.get(layer.id), paint: null }, { ...layer, paint: null }),
  );
  const inView = equal(before.camera, after.camera) ? relettered : layers;
  return [...problems, ...missingLetters(map, inView)];
}
