/** Gathers the files of each export. Loaded when the first is asked for. */

import { mapValues } from "es-toolkit";
import { nanoid } from "nanoid";
import { faultsOf, isDataLayer, type MapSnapshot, type Style } from "tabwire/maplibre";
import { BASEMAP_FIELDS, isBuiltIn } from "../../basemap/looks.ts";
import { rowsFor } from "../../charts/drawing.ts";
import { withOwnAddresses } from "../../editor/logic/tiles.ts";
import { chartPictures } from "../../finish/overlay/chart-pictures.ts";
import { type Pair, settingsOf, writeSettings } from "../../finish/settings.ts";
import type { Tables } from "../../finish/stage/tables.ts";
import { insetPictures } from "../../projection/overlay/inset.ts";
import { nameIn, planeSpecOf } from "../../projection/stored.ts";
import type { StageParts } from "../../stage/parts.ts";
import { loadAsset } from "../../stage/routes.ts";
import { type ExportedFile, type ExportedMap, ROWS } from "../html-format.ts";
import { type Pace, partOf } from "../pace.ts";
import * as stock from "../stock-style.ts";
import {
  blobOf,
  gzipped,
  type Rows,
  type TableFormat,
  toCsv,
  toGeoJson,
  toPageRows,
  toSourceData,
} from "../table.ts";
import { spriteFiles } from "./sprite.ts";

interface Parts {
  snapshot: MapSnapshot;
  data: StageParts["data"];
  tables: Tables;
  pace: Pace;
}

const LARGEST_INLINE = 1_000_000;
const MOST_PLAIN_ROWS = 20_000;
/** What a thinned tile tells expressions. An export has every row, so it is 1. */
const WEIGHT = "_weight";

export async function tableFile(
  { files }: Parts["data"],
  id: string,
  format: TableFormat,
  pace: Pace,
): Promise<Blob> {
  const rows = files.rows(id);
  if (format === "geojson") return toGeoJson(rows, pace);
  const { location, crsName } = files.list().find((info) => info.id === id)?.guesses ?? {};
  const isInColumns = location && location.kind !== "features" && !crsName;
  const write = format === "csv" ? toCsv : (await import("../workbook.ts")).toWorkbook;
  return write(isInColumns ? { ...rows, geometries: undefined } : rows, pace);
}

/** Whether a layer, a tooltip or the time slider reads this column of a source. */
function usesOf(style: Style, source: string): (column: string) => boolean {
  const layers = style.layers.filter((layer) => layer.source === source);
  const shown = settingsOf(style).tooltips.filter(({ layer }) =>
    layers.some(({ id }) => id === layer),
  );
  const json = JSON.stringify([
    layers.map(({ filter, paint, layout }) =>
      [filter, paint, layout].map((one) => Object.values(one ?? {})),
    ),
    shown.map(({ columns }) => columns),
    style.sources[source]?.promoteId,
  ]);
  return (column) => {
    const literal = JSON.stringify(column);
    return [literal, `{${literal.slice(1, -1)}}`, '["properties"]'].some((text) =>
      json.includes(text),
    );
  };
}

/** Each gives the `data` of a source. */
interface Keeper {
  inline(source: string, geoJson: Blob): unknown;
  rows(source: string, rows: Rows, pace: Pace): Promise<unknown>;
}

/** A copy of the style, whose datasets and inline data are wherever `keep` puts them. */
async function withData(
  { snapshot, data, tables, pace }: Parts,
  keep: Keeper,
  columns: "all" | "used",
): Promise<Style> {
  const style = structuredClone(snapshot.style);
  const drawn = Object.keys(style.sources).filter((id) => tables.datasetOf(id));
  for (const [id, source] of Object.entries(style.sources)) {
    const given = snapshot.data[id];
    if (given) source.data = typeof given === "string" ? given : await keep.inline(id, given.blob);
    if (!source.tiles?.[0]?.startsWith("tabwire://dataset/")) continue;
    const dataset = tables.datasetOf(id);
    const isUsed = usesOf(style, id);
    const rows: Rows = dataset ? data.files.rows(dataset.id) : { length: 0, columns: [] };
    if (columns === "used") rows.columns = rows.columns.filter(({ name }) => isUsed(name));
    if (isUsed(WEIGHT) && !rows.columns.some(({ name }) => name === WEIGHT)) {
      rows.columns.push({ name: WEIGHT, type: "number", cells: { at: () => 1 } });
    }
    const done = drawn.indexOf(id);
    const part = partOf(pace, done / drawn.length, (done + 1) / drawn.length);
    stock.asGeoJson(style, id, await keep.rows(id, rows, part));
  }
  return style;
}

/** Indented for reading, but with each source's inline data on one line. */
function styleText(style: Style): string {
  const inline: string[] = [];
  const mark = nanoid();
  const sources = mapValues(style.sources, (source) => {
    if (typeof source.data !== "object") return source;
    inline.push(JSON.stringify(source.data));
    return { ...source, data: mark };
  });
  const text = JSON.stringify({ ...style, sources }, null, 2);
  return `${text.replaceAll(JSON.stringify(mark), () => inline.shift() ?? "")}\n`;
}

/** A style has no datasets, so each of its charts takes its own rows along. */
function withChartRows(style: Style, { data }: Parts): void {
  const settings = settingsOf(style);
  const specs = settings.annotations.flatMap(({ id, spec }) =>
    spec && chartPictures.has(id) ? [spec] : [],
  );
  for (const spec of specs)
    spec.datasets = { ...rowsFor(spec, data.datasets.object), ...Object(spec.datasets) };
  if (specs.length > 0) writeSettings(style, settings);
}

export async function styleFiles(
  parts: Parts,
  name: string,
  { address = "", view }: stock.StyleOptions,
) {
  const { snapshot } = parts;
  const folder = `${name.replace(/\.json$/i, "").replace(/[^\w.-]+/g, "-")}-files`;
  const addressOf = (path: string): string =>
    `${address.replace(/([^/])$/, "$1/")}${folder}/${path}`;
  const files: ExportedFile[] = [];
  const notes = faultsOf(snapshot.style).map(({ message }) => `Still broken: ${message}`);

  if (planeSpecOf(snapshot.style)) {
    notes.push(
      `A style cannot carry the projection ${JSON.stringify(nameIn(snapshot.style))}, so stock MapLibre draws this one in ` +
        "Mercator. Tabwire opens it projected. To keep the projection, export a picture or a page.",
    );
  }

  const addFile = (source: string, file: Omit<ExportedFile, "path">): string => {
    const path = `data/${files.length + 1}-${source.replace(/[^\w-]+/g, "-").slice(0, 60)}.geojson`;
    files.push({ path: `${folder}/${path}`, ...file });
    return addressOf(path);
  };
  const keep: Keeper = {
    inline: async (source, blob) =>
      blob.size <= LARGEST_INLINE ? JSON.parse(await blob.text()) : addFile(source, { blob }),
    async rows(source, rows, pace) {
      const text = toSourceData(rows, pace);
      if (rows.length <= MOST_PLAIN_ROWS) return keep.inline(source, await blobOf(text));
      return addFile(source, { blob: await gzipped(text), isGzipped: true });
    },
  };
  const style = withOwnAddresses(await withData(parts, keep, "all"));
  if (view || Object.values(style.sources).some(isBuiltIn)) stock.withView(style, snapshot);
  stock.withState(style, snapshot);
  withChartRows(style, parts);

  const images = Object.keys(snapshot.images);
  if (images.length > 0) {
    files.push(...(await spriteFiles(snapshot.images, `${folder}/sprite`)));
    stock.withSprite(style, addressOf("sprite"), images, (layer) => isDataLayer(layer, style));
    if (!address) {
      notes.push(
        "MapLibre loads a sprite only from an absolute address. For the icons to show, export " +
          `with the address of the folder, or put it before "${folder}/sprite" in the style.`,
      );
    }
  }
  const builtIns = new Set<string>();
  stock.withoutBuiltIns(style, BASEMAP_FIELDS, (path) => builtIns.add(path) && addressOf(path));
  for (const path of builtIns) {
    files.push({ path: `${folder}/${path}`, blob: new Blob([await loadAsset(path)]) });
  }
  for (const { url } of Object.values(style.sources)) {
    if (!url?.startsWith("pmtiles://")) continue;
    notes.push(`To draw ${url}, a page needs that file and the protocol of the pmtiles package.`);
  }
  return { files: [{ path: name, blob: new Blob([styleText(style)]) }, ...files], notes };
}

/** Columns that the map neither draws nor shows in a tooltip stay out of a page. */
export async function htmlContents(parts: Parts, size: Pair): Promise<ExportedFile[]> {
  const { snapshot, tables } = parts;
  const files: ExportedFile[] = [];
  const add = (blob: Blob, ending = ""): string => {
    const path = `own/${files.length + 1}${ending}`;
    files.push({ path, blob });
    return path;
  };
  const keep: Keeper = {
    inline: (_, blob) => `tabwire://${add(blob)}`,
    rows: async (_, rows, pace) => `tabwire://${add(await gzipped(toPageRows(rows, pace)), ROWS)}`,
  };
  const style = stock.withoutFaults(await withData(parts, keep, "used"));
  stock.withState(style, snapshot);
  const facts = Object.keys(style.sources).flatMap((source) => {
    const names = tables.datasetOf(source)?.columns.map(({ name }) => name) ?? [];
    return names.filter(usesOf(style, source)).flatMap((name): ExportedMap["facts"] => {
      const found = tables.facts(source, name);
      return found ? [[source, name, found]] : [];
    });
  });
  const images = Object.entries(snapshot.images).map(([id, { pixels, ...image }]) => ({
    ...{ id, path: add(pixels.blob) },
    ...image,
  }));
  const { camera, behaviour } = snapshot;
  const charts = [...chartPictures].map(([id, { svg }]): [string, string] => [id, svg]);
  const insets = [...insetPictures].map(([id, { src }]): [string, string] => [id, src]);
  const map: ExportedMap = {
    format: 1,
    insets,
    style,
    camera,
    behaviour,
    size,
    facts,
    images,
    charts,
  };
  return [...files, { path: "map.json", blob: new Blob([JSON.stringify(map)]) }];
}
