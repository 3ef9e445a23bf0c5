/** Writes a PMTiles file of data again, with only the features and fields that a style can show. */

import { VectorTile } from "@mapbox/vector-tile";
import { convertFilter } from "@maplibre/maplibre-gl-style-spec";
import { fromVectorTileJs } from "@maplibre/vt-pbf";
import { groupBy, mapValues, memoize, pick, range } from "es-toolkit";
import { PbfReader, PbfWriter } from "pbf";
import { Compression, type Entry, type PMTiles, TileType, tileIdToZxy } from "pmtiles";
import { addressOf, isDataLayer, type Layer, type Style } from "../../adapter/style.ts";
import { isBasemap } from "../../basemap/pmtiles-styles.ts";
import { settingsOf } from "../../overlay/settings.ts";
import {
  CAMERA,
  columnsIn,
  compiled,
  GEOMETRY,
  looksOf,
  turnsOf,
  uses,
} from "../../style/expressions.ts";
import { archiveIn } from "../../tiles/archive-file.ts";
import { conjunctsOf } from "./shown-rows.ts";

const HEADER_BYTES = 127;

/** For a feature of the layer's source layer, the fields that it needs, or nothing if it hides it. */
function needsOf(layer: Layer, style: Style) {
  const filter = layer.filter == null ? true : convertFilter(layer.filter as never);
  const known = conjunctsOf(filter).filter(
    (it) => !uses(it, "global-state", ...CAMERA, ...GEOMETRY),
  );
  const [passes, zooms] = [compiled(["all", ...known], {}, "boolean"), turnsOf(known)];
  const promoteId = style.sources[layer.source ?? ""]?.promoteId;
  const named = [
    ...(settingsOf(style).tooltips.find((it) => it.layer === layer.id)?.columns ?? []),
    String(Object(promoteId)[layer["source-layer"] ?? ""] ?? promoteId),
  ];
  const read = [filter, looksOf(layer, "paint"), looksOf(layer, "layout")].flatMap((part, at) =>
    at === 0 ? [part] : Object.values(part as object),
  );
  const fieldsAmong = memoize((names: string) => [
    ...columnsIn(read, JSON.parse(names), {}),
    ...named,
  ]);
  return (feature: { properties: object }): string[] | undefined =>
    !passes || zooms.some((zoom) => passes(zoom, feature))
      ? fieldsAmong(JSON.stringify(Object.keys(feature.properties)))
      : undefined;
}

type Needs = Record<string, ReturnType<typeof needsOf>[]>;

function visibleTile(data: ArrayBuffer, needs: Needs): Uint8Array {
  const { layers } = new VectorTile(new PbfReader(data));
  const read = Object.entries(layers).filter(([name]) => Object.hasOwn(needs, name));
  const kept = read.map(([name, layer]) => {
    const features = range(layer.length).flatMap((at) => {
      const feature = layer.feature(at);
      const wanted = needs[name]?.map((of) => of(feature)).filter((it) => it !== undefined) ?? [];
      feature.properties = pick(feature.properties, wanted.flat());
      return wanted.length > 0 ? feature : [];
    });
    const { version, extent } = layer;
    return [
      name,
      { name, version, extent, length: features.length, feature: (at: number) => features[at] },
    ];
  });
  return fromVectorTileJs({ layers: Object.fromEntries(kept) });
}

async function* entriesOf(archive: PMTiles, offset: number, length: number): AsyncGenerator<Entry> {
  const header = await archive.getHeader();
  for (const entry of await archive.cache.getDirectory(archive.source, offset, length, header)) {
    if (entry.runLength > 0) yield entry;
    else yield* entriesOf(archive, header.leafDirectoryOffset + entry.offset, entry.length);
  }
}

function directoryOf(entries: Entry[]): Uint8Array<ArrayBuffer> {
  const writer = new PbfWriter();
  writer.writeVarint(entries.length);
  entries.forEach(
    ({ tileId }, at) => void writer.writeVarint(tileId - (entries[at - 1]?.tileId ?? 0)),
  );
  for (const { runLength } of entries) writer.writeVarint(runLength);
  for (const { length } of entries) writer.writeVarint(length);
  for (const { offset } of entries) writer.writeVarint(offset + 1);
  return writer.finish().slice();
}

/** A basemap, and tiles of pictures, stay as they are. */
export async function visibleArchive(name: string, blob: Blob, style: Style): Promise<Blob> {
  const layers = style.layers.filter(
    ({ source = "" }) => addressOf(style.sources[source]) === `pmtiles://${name}`,
  );
  const archive = archiveIn(blob, name);
  const header = await archive.getHeader();
  const { attribution, vector_layers: listed = [] } = Object(await archive.getMetadata());
  const isData = !isBasemap({ layers: listed }) || layers.some((it) => isDataLayer(it, style));
  if (header.tileType !== TileType.Mvt || !isData) return blob;
  const needs = mapValues(
    groupBy(layers, (layer) => layer["source-layer"] ?? ""),
    (some) => some.map((layer) => needsOf(layer, style)),
  );

  const [entries, tiles]: [Entry[], BlobPart[]] = [[], []];
  let size = 0;
  for await (const entry of entriesOf(
    archive,
    header.rootDirectoryOffset,
    header.rootDirectoryLength,
  )) {
    const found = await archive.getZxy(...tileIdToZxy(entry.tileId));
    const tile = found && visibleTile(found.data, needs).slice();
    if (!tile?.length) continue;
    entries.push({ ...entry, offset: size, length: tile.length });
    tiles.push(tile);
    size += tile.length;
  }

  // The rest of the metadata may list the fields' values.
  const metadata = new Blob([JSON.stringify({ attribution })]);
  // The root must be small, so it only points to one leaf.
  const leaf = directoryOf(entries);
  const root = directoryOf([{ tileId: 0, offset: 0, length: leaf.length, runLength: 0 }]);
  const head = new DataView(await blob.slice(0, HEADER_BYTES).arrayBuffer());
  let offset = HEADER_BYTES;
  const sections = [root.length, metadata.size, leaf.length, size].flatMap((length) => {
    offset += length;
    return [offset - length, length];
  });
  // The three counts after them may be 0, for "unknown".
  for (const [at, value] of [...sections, 0, 0, 0].entries())
    head.setBigUint64(8 + 8 * at, BigInt(value), true);
  for (const at of [97, 98]) head.setUint8(at, Compression.None);
  return new Blob([head, root, metadata, leaf, ...tiles]);
}
