/** Gathers the files of each export. Loaded when the first is asked for. */

import { mapValues, pick } from "es-toolkit";
import { nanoid } from "nanoid";
import { type Pace, partOf } from "../../tables/write/pace.ts";
import {
  blobOf,
  gzipped,
  type Rows,
  type TableFormat,
  toCsv,
  toGeoJson,
  toPageRows,
  toSourceData,
} from "../../tables/write/table.ts";
import { faultsOf } from "../adapter/faults.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { isDataLayer, type Style } from "../adapter/style.ts";
import { insetPictures } from "../annotations/insets/box.ts";
import { BASEMAP_FIELDS, isBuiltIn } from "../basemap/built-in.ts";
import { withOwnAddresses } from "../basemap/pmtiles-styles.ts";
import { chartPictures } from "../charts/box.ts";
import { bareSvg, pictureSpec } from "../charts/exported.ts";
import type { Tables } from "../datasets/source-tables.ts";
import type { Pair } from "../geojson.ts";
import { figuresFor } from "../icons/figures.ts";
import { settingsOf, writeSettings } from "../overlay/settings.ts";
import type { MapParts } from "../parts.ts";
import { nameIn, planeSpecOf } from "../projections/stored.ts";
import type { Focus } from "../theme/focus.ts";
import { loadAsset } from "../tiles/protocol.ts";
import { type ExportedFile, type ExportedMap, ROWS } from "./html/format.ts";
import { spriteFiles } from "./sprite.ts";
import * as stock from "./style/stock-style.ts";
import { visibleGeoJson, visibleRows } from "./visible/data.ts";
import { type Medium, visibleMap } from "./visible/index.ts";

interface Parts {
  snapshot: MapSnapshot;
  tables: Tables;
  pace: Pace;
}

const LARGEST_INLINE = 1_000_000;
const MOST_PLAIN_ROWS = 20_000;

export async function tableFile(
  { files }: MapParts["data"],
  id: string,
  format: TableFormat,
  pace: Pace,
): Promise<Blob> {
  const rows = files.rows(id);
  if (format === "geojson") return toGeoJson(rows, pace);
  const { location, crsName } = files.list().find((info) => info.id === id)?.guesses ?? {};
  const isInColumns = location && location.kind !== "features" && !crsName;
  const write =
    format === "csv" ? toCsv : (await import("../../tables/write/workbook.ts")).toWorkbook;
  return write(isInColumns ? { ...rows, geometries: undefined } : rows, pace);
}

/** Each gives the `data` of a source. */
interface Keeper {
  inline(source: string, geoJson: Blob): unknown;
  rows(source: string, rows: Rows, pace: Pace): Promise<unknown>;
}

/** What the reader can get to see, with its datasets and inline data wherever `keep` puts them. */
async function withData({ snapshot, tables, pace }: Parts, medium: Medium, keep: Keeper) {
  const read: Record<string, unknown> = {};
  for (const [id, given] of Object.entries(snapshot.data))
    if (typeof given !== "string") read[id] = JSON.parse(await given.blob.text());
  const sound = medium.kind === "page" ? stock.withoutFaults(snapshot.style) : snapshot.style;
  const whole = tables.whole(sound, snapshot.data, read);
  const kept = { ...figuresFor(sound.layers), ...snapshot.images };
  const { style, sources, facts, state, images } = visibleMap(whole, medium, Object.keys(kept));
  const all = Object.entries(style.sources);
  for (const [at, [id, source]] of all.entries()) {
    const [visible, part] = [sources.get(id), partOf(pace, at / all.length, (at + 1) / all.length)];
    if (visible && source.type === "geojson")
      source.data = await keep.inline(id, new Blob([JSON.stringify(visibleGeoJson(visible))]));
    else if (visible) stock.asGeoJson(style, id, await keep.rows(id, visibleRows(visible), part));
    else if (snapshot.data[id]) source.data = snapshot.data[id];
  }
  stock.withState(style, state);
  withChartPictures(style, medium);
  return { style, sources, facts, state, images: pick(kept, images) };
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

/** A chart's rows and filters stay behind. A page has the pictures beside its style. */
function withChartPictures(style: Style, { kind }: Medium): void {
  const settings = settingsOf(style);
  if (!settings.annotations.some(({ spec }) => spec)) return;
  const annotations = settings.annotations.flatMap(({ spec, ...annotation }) => {
    const { svg } = chartPictures.get(annotation.id) ?? {};
    if (!spec) return annotation;
    return svg
      ? { ...annotation, spec: pictureSpec(spec, kind === "style" ? svg : undefined) }
      : [];
  });
  writeSettings(style, { ...settings, annotations });
}

export async function styleFiles(
  parts: Parts,
  name: string,
  { address = "", view, opened = [] }: stock.StyleOptions,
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
  const visible = await withData(parts, { kind: "style", opened }, keep);
  const style = withOwnAddresses(visible.style);
  if (view || Object.values(style.sources).some(isBuiltIn)) stock.withView(style, snapshot);

  const images = Object.keys(visible.images);
  if (images.length > 0) {
    files.push(...(await spriteFiles(visible.images, `${folder}/sprite`)));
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

export async function htmlContents(
  parts: Parts,
  size: Pair,
  focus?: Focus,
): Promise<ExportedFile[]> {
  const { snapshot } = parts;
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
  const { style, sources, state, ...visible } = await withData(parts, { kind: "page" }, keep);
  const facts = [...sources].flatMap(([id, source]) =>
    source.columns().flatMap(([name]): ExportedMap["facts"] => {
      const found = visible.facts(id, name);
      return found ? [[id, name, found]] : [];
    }),
  );
  const images = Object.entries(visible.images).map(([id, { pixels, ...image }]) => ({
    ...{ id, path: add(pixels.blob) },
    ...image,
  }));
  const { camera } = snapshot;
  const behaviour = { ...snapshot.behaviour, globalState: state };
  const charts = [...chartPictures].map(([id, { svg }]): [string, string] => [id, bareSvg(svg)]);
  const insets = [...insetPictures].map(([id, { src }]): [string, string] => [id, src]);
  const map: ExportedMap = {
    format: 1,
    insets,
    style,
    camera,
    behaviour,
    size,
    ...(focus && { focus }),
    facts,
    images,
    charts,
  };
  return [...files, { path: "map.json", blob: new Blob([JSON.stringify(map)]) }];
}
