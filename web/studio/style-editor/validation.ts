/** Validates what is being typed, and says where in it each fault lies. No I/O. */

import { mapValues } from "es-toolkit";
import { type Fact, toFact } from "tabwire/facts";
import { assertStyle, faultsOf, type Layer, type Source, type Style } from "tabwire/maplibre";
import { isRecord } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { stopsOf } from "./values/stops.ts";

export interface Finding extends Fact {
  /** The keys and indices that lead to the fault. */
  path: string[];
}

const NO_FEATURES = { type: "FeatureCollection", features: [] };

/** Editors leave inline GeoJSON out, and a source without `data` keeps what it has. */
export const keepsData = (source: unknown): boolean =>
  isRecord(source) && source.type === "geojson" && !("data" in source);

export const takenName = (name: string): string =>
  t("There is already a layer named {name}. Choose another name.", { name });

/** MapLibre takes this, and never draws the layer. */
export function zoomFault({ minzoom = 0, maxzoom = 24 }: Partial<Layer>): string | undefined {
  if (!(minzoom > maxzoom)) return undefined;
  return t("The lowest zoom, {minzoom}, is above the highest, {maxzoom}.", { minzoom, maxzoom });
}

/** The validator holds a constant to its property's limits, but not the same value in a stop. */
function stopFindings(style: Style, layer: Layer): Finding[] {
  const { paint, layout, filter, ...bare } = layer;
  const properties = (["paint", "layout"] as const).flatMap((part) =>
    Object.entries(Object(layer[part])).map(([name, value]) => ({ part, name, value })),
  );
  return properties.flatMap(({ part, name, value }) =>
    (Array.isArray(value) ? (stopsOf(value) ?? []) : []).flatMap(([, output]) => {
      const layers = [{ ...bare, [part]: { [name]: output } }];
      return validated({ version: 8, sources: style.sources, layers })
        .filter(({ path, code }) => path[3] === name && code !== "no-property")
        .map((finding) => ({ ...finding, path: [part, name] }));
    }),
  );
}

export function checkStyle(style: unknown): Finding[] {
  try {
    assertStyle(style);
  } catch (error) {
    return [{ message: (error as Error).message, path: [] }];
  }
  const unsaid = style.layers.flatMap((layer, index) => {
    const message = zoomFault(layer);
    return [
      ...(message ? [{ message, path: ["minzoom"] }] : []),
      ...stopFindings(style, layer),
    ].map((one) => ({ ...one, path: ["layers", String(index), ...one.path] }));
  });
  return [...validated(style), ...unsaid];
}

function validated(style: Style): Finding[] {
  const sources = mapValues(style.sources, (source) =>
    keepsData(source) ? { ...source, data: NO_FEATURES } : source,
  );
  // An editor shows which layer it is about.
  return faultsOf({ ...style, sources }).map(({ path, ...fault }) => ({
    ...toFact(fault.code === "in-layer" ? fault.params?.cause : fault),
    path,
  }));
}

/** Leaves out what `before` has too: a style keeps its broken parts, and they block no other edit. */
export function newFindings(before: Finding[], after: Finding[]): Finding[] {
  const known = before.map(({ message }) => message);
  return after.filter(({ message }) => {
    const index = known.indexOf(message);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
}

function within(findings: Finding[], ...start: string[]): Finding[] {
  return findings
    .filter(({ path }) => start.every((key, index) => path[index] === key))
    .map((finding) => ({ ...finding, path: finding.path.slice(start.length) }));
}

export function checkLayer(style: Style, layer: unknown): Finding[] {
  if (!isRecord(layer))
    return [{ message: 'A layer is an object with "id" and "type".', path: [] }];
  return within(checkStyle({ ...style, layers: [layer] }), "layers", "0");
}

/** Checks what is to take the place of `old`. */
export function checkReplacement(style: Style, old: Layer, layer: unknown): Finding[] {
  const { id } = Object(layer);
  const isTaken = id !== old.id && style.layers.some((other) => other.id === id);
  return [
    ...(isTaken ? [{ message: takenName(id), path: ["id"] }] : []),
    ...newFindings(checkLayer(style, old), checkLayer(style, layer)),
  ];
}

/** Checks one value of a layer, at `path`, whatever else is wrong with the layer. */
export function checkValue(style: Style, layer: Layer, path: string[], value: unknown): Finding[] {
  const { paint, layout, filter, ...bare } = layer;
  const known = checkLayer(style, bare).map(({ message }) => message);
  const nested = path.reduceRight((inner, key) => ({ [key]: inner }), value);
  return checkLayer(style, { ...bare, ...Object(nested) })
    .filter(({ message }) => !known.includes(message))
    .map((finding) => ({ ...finding, path: finding.path.slice(path.length) }));
}

export function checkSource(source: unknown): Finding[] {
  if (!isRecord(source)) return [{ message: 'A source is an object with a "type".', path: [] }];
  const style = { version: 8, sources: { source: source as Source }, layers: [] };
  return within(checkStyle(style), "sources", "source");
}
