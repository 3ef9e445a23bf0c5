/** Finds the mistakes for which MapLibre gives no signal, in what a run has just changed. */

import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { nearest, suggest } from "../../library/runtime/nearest.ts";
import { movedIds } from "./changes.ts";
import { type FieldUse, fieldUsesOf } from "./expressions.ts";
import { missingLetters } from "./letters.ts";
import type { MapSnapshot } from "./snapshot.ts";
import type { Sources } from "./sources.ts";
import { isDataLayer, isHidden, type Layer } from "./style.ts";
import { coverOf, isOpaque, whyBlank } from "./visibility.ts";

/** More new layers than this are a new basemap, of which most are blank at any one zoom. */
const MOST_NEW_BASEMAP_LAYERS = 6;
const TYPE_WORDS = {
  number: "numbers",
  string: "text",
  boolean: "true or false",
  mixed: "values of several types",
};

function sourceLayerProblem(layer: Layer, sources: Sources): string | undefined {
  const wanted = layer["source-layer"] ?? "";
  const names = layer.source === undefined ? undefined : sources.layerNames(layer.source);
  if (!names || names.includes(wanted)) return undefined;
  const hint = names.includes("")
    ? "A GeoJSON source has none: leave it out."
    : suggest(wanted, names);
  return `the source "${layer.source}" has no source-layer "${wanted}". ${hint}`;
}

function fieldProblems(layer: Layer, uses: FieldUse[], sources: Sources): string[] {
  if (uses.length === 0 || layer.source === undefined) return [];
  const all = sources.facts(layer.source)?.layers[layer["source-layer"] ?? ""];
  if (sources.inlineFacts(layer.source)?.count === 0) return [];
  const fields = all ?? sources.loadedFields(layer.source, layer["source-layer"]);
  const names = Object.keys(fields);
  return uses.flatMap(({ field, where, needs, compared }) => {
    const type = Object.hasOwn(fields, field) ? fields[field] : undefined;
    if (!type) {
      if (!all && !nearest(field, names)) return [];
      return `${where} reads "${field}", which no ${all ? "" : "loaded "}feature has. ${suggest(field, names)}`;
    }
    if (!needs || type === needs || type === "unknown" || (type === "mixed" && compared)) return [];
    const holds = `"${field}" holds ${TYPE_WORDS[type]}`;
    const mend = `["to-${needs}", ["get", "${field}"]] converts it.`;
    return compared
      ? `${where} compares across types, which never matches: ${holds}, but is compared with ${TYPE_WORDS[needs]}. Change the value, or ${mend}`
      : `${where} needs numbers, but ${holds}. ${mend}`;
  });
}

function imageProblems(
  map: MapLibre,
  layer: Layer,
  old: Layer | undefined,
  missing: Set<string>,
): string[] {
  const known = { ...old?.paint, ...old?.layout };
  return Object.entries({ ...layer.paint, ...layer.layout }).flatMap(([name, value]) => {
    if (!/^icon-image$|-pattern$/.test(name) || equal(value, known[name])) return [];
    if (typeof value !== "string" || value.includes("{")) {
      // Their names may be cells of a table, so they are only counted.
      return missing.size > 0
        ? `${missing.size} of the images that its ${name} asks for are missing.`
        : [];
    }
    if (!value || map.hasImage(value)) return [];
    const match = nearest(value, map.listImages());
    const hint = match ? `Did you mean "${match}"?` : "Add it with map.addImage(id, imageData).";
    return `its ${name} "${value}" is missing. ${hint}`;
  });
}

export function inspect(
  map: MapLibre,
  sources: Sources,
  before: MapSnapshot,
  after: MapSnapshot,
  missingImages: Set<string>,
): string[] {
  const problems: string[] = [];
  const refilled = new Set(
    Object.keys(after.data).filter((id) => !equal(before.data[id], after.data[id])),
  );
  const unsound = new Set<string | undefined>();
  for (const id of refilled) {
    for (const fault of sources.inlineFacts(id)?.faults ?? []) {
      problems.push(`Source "${id}": ${fault}`);
      unsound.add(id);
    }
  }

  const olds = new Map(before.style.layers.map((layer) => [layer.id, layer]));
  const layers = after.style.layers.filter(({ id }) => map.getLayer(id));
  const moved = new Set(movedIds(before.style.layers, layers));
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
    const found: string[] = [];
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
      const blank =
        (refed || refiltered) && hasTiles && whyBlank(map, layer, sources.facts(source));
      const above = layers.slice(index + 1);
      const isLaidOver = (other: Layer): boolean =>
        isOpaque(other) && (isData ? isPlaced(other) : moved.has(other.id));
      const buried = isPlaced(layer) || above.some(isLaidOver);
      const cover = !blank && buried && layer.type !== "background" && coverOf(map, layer, above);
      if (blank) found.push(`it draws nothing: ${blank}`);
      if (cover) {
        found.push(
          `it is hidden under the opaque layer "${cover.id}". ` +
            `map.moveLayer("${layer.id}") puts it on top; moveLayer(a, b) puts a just under b.`,
        );
      }
    }
    problems.push(...found.map((problem) => `Layer "${layer.id}": ${problem}`));
  }
  const relettered = layers.filter(
    (layer) => refilled.has(layer.source ?? "") || !equal(olds.get(layer.id), layer),
  );
  const inView = equal(before.camera, after.camera) ? relettered : layers;
  return [...problems, ...missingLetters(map, inView).map(({ message }) => message)];
}
