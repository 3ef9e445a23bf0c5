/** Reads a layer of an ArcGIS feature or map service, page by page, into one GeoJSON file. */

import { chunk, omit, pick } from "es-toolkit";
import type { Feature } from "geojson";
import { factError } from "../codes.ts";
import { checkSize, LIMITS } from "../read/limits.ts";
import type { NamedBlob, Progress } from "../read/options.ts";
import { listed } from "../wording.ts";

const SERVICE = /^(.*\/(?:Feature|Map)Server)(?:\/(\d+))?(\/query)?\/?$/i;
const LARGEST_PAGE = 2000;
/** So many fit in an address. */
const IDS_PER_PAGE = 150;

interface Field {
  name: string;
  type: string;
  domain?: { codedValues?: { code: unknown; name: string }[] } | null;
}

/** The members that are read, of all the service's answers. */
interface Answer {
  error?: { code: number; message: string };
  layers?: { id: number; name: string }[];
  name?: string;
  fields?: Field[] | null;
  maxRecordCount?: number;
  supportedQueryFormats?: string;
  advancedQueryCapabilities?: { supportsPagination?: boolean };
  count?: number;
  objectIds?: number[] | null;
  features?: Feature[];
}

type Query = (parameters: Record<string, string>) => Promise<Answer>;

/** A query that sums up or limits its rows is a file like any other. */
export const isArcGis = ({ pathname, searchParams }: URL): boolean =>
  SERVICE.test(pathname) &&
  !(searchParams.get("outStatistics") || searchParams.get("resultRecordCount"));

/** In GeoJSON, the service gives a date as a number, and a coded value as its code. */
function spelledOut(feature: Feature, fields: Field[]): Feature {
  const properties = { ...feature.properties };
  for (const { name, type, domain } of fields) {
    const cell = properties[name];
    const coded = domain?.codedValues?.find(({ code }) => code === cell);
    if (coded) properties[name] = coded.name;
    else if (type === "esriFieldTypeDate" && typeof cell === "number")
      properties[name] = new Date(cell).toJSON();
  }
  return { type: "Feature", properties, geometry: feature.geometry };
}

/** A service may give fewer rows than were asked for, so each page starts after those that came. */
async function* pagesOf(query: Query, layer: Answer, count: number) {
  const size = Math.min(layer.maxRecordCount || 1000, LARGEST_PAGE);
  const rows = { f: "geojson", outSR: "4326" };
  if (!layer.advancedQueryCapabilities?.supportsPagination) {
    const ids = (await query({ returnIdsOnly: "true" })).objectIds ?? [];
    for (const some of chunk(ids, Math.min(size, IDS_PER_PAGE)))
      yield (await query({ ...rows, objectIds: some.join() })).features ?? [];
    return;
  }
  const key = layer.fields?.find(({ type }) => type === "esriFieldTypeOID")?.name;
  const page = { ...rows, ...(key && { orderByFields: key }), resultRecordCount: String(size) };
  for (let offset = 0; offset < count; ) {
    const { features = [] } = await query({ ...page, resultOffset: String(offset) });
    if (features.length === 0) return;
    offset += features.length;
    yield features;
  }
}

export async function readLayer(
  url: URL,
  get: (url: URL) => Promise<Blob>,
  onProgress?: Progress,
): Promise<NamedBlob> {
  const [, root, number, isQuery] = SERVICE.exec(url.pathname) ?? [];
  const { host } = url;
  const given = Object.fromEntries([...url.searchParams].filter(([, value]) => value));
  let bytes = 0;

  async function ask(path: string, parameters: Record<string, string>): Promise<Answer> {
    const search = new URLSearchParams({ ...pick(given, ["token"]), f: "json", ...parameters });
    const body = await get(new URL(`${url.origin}${root}${path}?${search}`));
    bytes += body.size;
    checkSize(bytes, LIMITS.jsonBytes, "a layer");
    const answer: Answer = await new Response(body).json().catch(() => {
      throw factError("not-a-layer", { host });
    });
    // It tells of an error under the status 200.
    const { code, message } = answer.error ?? {};
    if (code === 403 || code === 498 || code === 499) throw factError("needs-sign-in", { host });
    if (answer.error)
      throw factError("service-refused", { host, cause: `${message}`.slice(0, 200) });
    return answer;
  }

  async function onlyLayer(): Promise<number> {
    const { layers = [] } = await ask("", {});
    if (layers[0] && !layers[1]) return layers[0].id;
    if (!layers[0]) throw factError("not-a-layer", { host });
    const names = layers.map(({ id, name }) => `/${id} ${name}`);
    throw factError("several-layers", { layers: listed(names, 12) });
  }

  const path = `/${number ?? (await onlyLayer())}`;
  const layer = await ask(path, {});
  const { fields, name = "layer", supportedQueryFormats = "geojson" } = layer;
  if (!fields) throw factError("not-a-layer", { host });
  if (!/geojson/i.test(supportedQueryFormats)) throw factError("layer-too-old", { host });
  const own = isQuery ? omit(given, ["f", "resultOffset", "returnCountOnly", "returnIdsOnly"]) : {};
  const query: Query = (more) =>
    ask(`${path}/query`, { where: "1=1", outFields: "*", ...own, ...more });
  const { count = 0 } = await query({ returnCountOnly: "true" });
  const [parts, ids] = [[] as string[], new Set<unknown>()];
  for await (const features of pagesOf(query, layer, count)) {
    for (const feature of features) {
      ids.add(feature.id ?? feature);
      parts.push(`${parts.length > 0 ? "," : ""}${JSON.stringify(spelledOut(feature, fields))}`);
    }
    onProgress?.(parts.length / count);
  }
  if (ids.size !== count || parts.length !== count)
    throw factError("layer-incomplete", { host, got: ids.size, count });
  const blob = new Blob(['{"type":"FeatureCollection","features":[', ...parts, "]}"]);
  return { name: `${String(name).replace(/[/\\~]/g, "-")}.geojson`, blob };
}
