/** Finds out which source layers and fields a source has. */

import type { Map as MapLibre } from "maplibre-gl";
import type { StyleDocument } from "./document.ts";
import { type GeoJsonFacts, geoJsonFacts, type SourceFacts } from "./geojson-facts.ts";
import { Inline } from "./inline-data.ts";
import type { Source } from "./style.ts";

export type DescribeSource = (source: Source) => SourceFacts | undefined;

const CLUSTER_FIELDS = {
  cluster: "boolean",
  cluster_id: "number",
  point_count: "number",
  point_count_abbreviated: "mixed",
} as const;

export class Sources {
  private readonly surveyed = new WeakMap<Inline, GeoJsonFacts>();

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
    private readonly describe?: DescribeSource,
  ) {}

  inlineFacts(id: string): GeoJsonFacts | undefined {
    const inline = this.document.inline.of(id);
    if (!(inline instanceof Inline)) return undefined;
    const facts = this.surveyed.get(inline) ?? geoJsonFacts(inline.data);
    this.surveyed.set(inline, facts);
    return facts;
  }

  /** Every field, where the app or inline data can tell. */
  facts(id: string): SourceFacts | undefined {
    const source = this.document.outline().sources[id];
    const inline = this.inlineFacts(id);
    if (!inline) return source && this.describe?.(source);
    if (!source?.cluster) return inline;
    const sums = Object.keys(source.clusterProperties ?? {}).map((name) => [name, "unknown"]);
    const fields = { ...inline.layers[""], ...CLUSTER_FIELDS, ...Object.fromEntries(sums) };
    return { ...inline, layers: { "": fields } };
  }

  layerNames(id: string): string[] | undefined {
    const facts = this.facts(id);
    return facts ? Object.keys(facts.layers) : this.map.getSource(id)?.vectorLayerIds;
  }

  /** The fields of the features that happen to be loaded. There may be others elsewhere. */
  loadedFields(id: string, sourceLayer: string | undefined): SourceFacts["layers"][string] {
    const features = this.map.querySourceFeatures(id, { sourceLayer }).slice(0, 3000);
    const bare = features.map(({ properties }) => ({ properties, geometry: null }));
    return geoJsonFacts({ type: "FeatureCollection", features: bare }).layers[""] ?? {};
  }
}
