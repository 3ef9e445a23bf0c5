/** What inline GeoJSON holds, and what is wrong with it. No I/O, and never a value from it. */

import { DEPTHS } from "../../tables/columns/shape-list.ts";
import type { FieldType } from "./expressions.ts";

export interface SourceFacts {
  /** The fields of each source layer. GeoJSON has one, named "". */
  layers: Record<string, Record<string, FieldType | "mixed" | "unknown">>;
  geometry?: "Point" | "LineString" | "Polygon" | "mixed" | null;
  bounds?: [number, number, number, number] | null;
}

export interface GeoJsonFacts extends SourceFacts {
  count: number;
  faults: string[];
}

interface Loose {
  type?: unknown;
  features?: unknown;
  geometry?: Loose | null;
  geometries?: Loose[];
  coordinates?: unknown;
  properties?: Record<string, unknown> | null;
}

const FAULTS = {
  malformed:
    'are malformed: each needs {type: "Feature", properties, geometry: {type, coordinates}}, ' +
    "with coordinates nested to suit the type.",
  notNumbers:
    "have coordinates that are not finite numbers. Check the column names and filter out missing values.",
  swapped: "seem to have latitude first. GeoJSON wants [longitude, latitude].",
  outside: "have coordinates beyond ±360 and ±90. They may be projected: MapLibre needs degrees.",
};
type Fault = keyof typeof FAULTS;

function featuresOf(data: Loose): Loose[] | undefined {
  if (data.type === "FeatureCollection")
    return Array.isArray(data.features) ? data.features : undefined;
  if (data.type === "Feature") return [data];
  const isGeometry = data.type === "GeometryCollection" || DEPTHS.has(data.type);
  return isGeometry ? [{ geometry: data }] : undefined;
}

class Survey {
  readonly fields: SourceFacts["layers"][string] = Object.create(null);
  readonly kinds = new Set<string>();
  readonly bounds: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];

  feature(feature: Loose | null): Fault | undefined {
    if (!feature || feature.geometry === undefined) return "malformed";
    let latitude: unknown;
    for (const [name, value] of Object.entries(feature.properties ?? {})) {
      const type = typeof value;
      const seen = this.fields[name];
      if (type === "number" || type === "string" || type === "boolean") {
        this.fields[name] =
          seen === undefined || seen === "unknown" || seen === type ? type : "mixed";
      } else this.fields[name] ??= "unknown";
      if (name.length < 9 && /^lat(itude)?$/i.test(name)) latitude = value;
    }
    if (!feature.geometry) return undefined;
    const { type, coordinates } = feature.geometry;
    const [x, y] = type === "Point" && Array.isArray(coordinates) ? coordinates : [];
    const fault = this.geometry(feature.geometry);
    return fault ?? (x !== y && x === latitude ? "swapped" : undefined);
  }

  private geometry({ type, coordinates, geometries }: Loose): Fault | undefined {
    if (Array.isArray(geometries))
      return geometries.map((part) => this.geometry(Object(part))).find(Boolean);
    const depth = DEPTHS.get(type);
    if (depth === undefined) return "malformed";
    this.kinds.add(String(type).replace("Multi", ""));
    return this.positions(coordinates, depth);
  }

  private positions(node: unknown, depth: number): Fault | undefined {
    if (!Array.isArray(node) || (depth === 0 && Array.isArray(node[0]))) return "malformed";
    if (depth > 0) {
      let fault: Fault | undefined;
      for (const inner of node) fault = this.positions(inner, depth - 1) ?? fault;
      return fault;
    }
    const [x, y] = node;
    if (!Number.isFinite(x) || !Number.isFinite(y)) return "notNumbers";
    if (Math.abs(y) > 90.001)
      return Math.abs(y) <= 180 && Math.abs(x) <= 90 ? "swapped" : "outside";
    if (Math.abs(x) > 540) return "outside";
    const { bounds } = this;
    if (x < bounds[0]) bounds[0] = x;
    if (y < bounds[1]) bounds[1] = y;
    if (x > bounds[2]) bounds[2] = x;
    if (y > bounds[3]) bounds[3] = y;
    return undefined;
  }
}

export function geoJsonFacts(data: unknown): GeoJsonFacts {
  const features = featuresOf(Object(data));
  if (!features) {
    const fault = 'its data is not GeoJSON. Give it {type: "FeatureCollection", features: [...]}.';
    return { layers: { "": {} }, count: 0, faults: [fault] };
  }
  const survey = new Survey();
  const counts = new Map<Fault, number>();
  for (const feature of features) {
    const fault = survey.feature(feature);
    if (fault) counts.set(fault, (counts.get(fault) ?? 0) + 1);
  }
  const [kind = null] = survey.kinds as Set<"Point">;
  return {
    layers: { "": survey.fields },
    geometry: survey.kinds.size > 1 ? "mixed" : kind,
    bounds: Number.isFinite(survey.bounds[0]) ? survey.bounds : null,
    count: features.length,
    faults: [...counts].map(
      ([fault, count]) => `${count} of ${features.length} features ${FAULTS[fault]}`,
    ),
  };
}
