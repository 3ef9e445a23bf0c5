/** Validates what is being typed, and says where in it each fault lies. No I/O. */

import { mapValues } from "es-toolkit";
import { assertStyle, faultsOf, type Layer, type Source, type Style } from "tabwire/maplibre";
import { isRecord } from "../../json.ts";

export interface Finding {
  message: string;
  /** The keys and indices that lead to the fault. */
  path: string[];
}

const NO_FEATURES = { type: "FeatureCollection", features: [] };

/** Editors leave inline GeoJSON out, and a source without `data` keeps what it has. */
export const keepsData = (source: unknown): boolean =>
  isRecord(source) && source.type === "geojson" && !("data" in source);

export function checkStyle(style: unknown): Finding[] {
  try {
    assertStyle(style);
  } catch (error) {
    return [{ message: (error as Error).message, path: [] }];
  }
  const sources = mapValues(style.sources, (source) =>
    keepsData(source) ? { ...source, data: NO_FEATURES } : source,
  );
  return faultsOf({ ...style, sources }).map(({ layer, message }) => {
    const rest = layer ? message.replace(`Layer "${layer.id}": `, "") : message;
    const [, part, name] = rest.match(/has no (paint|layout) property "(.*?)"/) ?? [];
    const place = name ? `${part}.${name}` : (rest.match(/^([^\s:]+): /)?.[1] ?? "");
    const keys = place.split(/[.[\]]+/).filter(Boolean);
    const start = layer ? ["layers", String(style.layers.indexOf(layer))] : [];
    return { message: rest, path: [...start, ...keys] };
  });
}

function within(findings: Finding[], ...start: string[]): Finding[] {
  return findings
    .filter(({ path }) => start.every((key, index) => path[index] === key))
    .map(({ message, path }) => ({ message, path: path.slice(start.length) }));
}

export function checkLayer(style: Style, layer: unknown): Finding[] {
  if (!isRecord(layer))
    return [{ message: 'A layer is an object with "id" and "type".', path: [] }];
  return within(checkStyle({ ...style, layers: [layer] }), "layers", "0");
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
