import { existsSync, readdirSync, readFileSync } from "node:fs";
import { VectorTile } from "@mapbox/vector-tile";
import { fromGeojsonVt } from "@maplibre/vt-pbf";
import { PbfReader } from "pbf";
import { expect, test } from "vitest";
import { visibleArchive } from "../../../../web/maps/export/visible/archive.ts";
import { archiveIn } from "../../../../web/maps/tiles/archive-file.ts";

const SHARED = "../shared/data";
const styleOf = (layer, metadata = { "maputnik:role": "overlay" }) => ({
  version: 8,
  sources: { s: { type: "vector", url: "pmtiles://a" } },
  layers: [{ id: "l", type: "circle", source: "s", metadata, ...layer }],
});

async function rowsIn(blob, ...tile) {
  const { layers } = new VectorTile(
    new PbfReader((await archiveIn(blob, "a").getZxy(...tile)).data),
  );
  return Object.entries(layers).flatMap(([name, layer]) =>
    Array.from({ length: layer.length }, (_, at) => {
      const feature = layer.feature(at);
      return { layer: name, ...feature.properties, shape: JSON.stringify(feature.loadGeometry()) };
    }),
  );
}

/** One tile, which also stands for the four below it. */
function wells() {
  const features = ["open", "closed"].map((state, at) => ({
    ...{ type: 1, geometry: [[at, 9]] },
    tags: { state, name: `Well${at}`, owner: `Owner${at}` },
  }));
  const tile = fromGeojsonVt({ wells: { features }, pipes: { features } });
  const directory = Uint8Array.of(1, 0, 5, 128 + (tile.length % 128), tile.length >> 7, 1);
  const metadata = '{"attribution":"Ours","tilestats":"Owner1","vector_layers":[1,2,3,4]}';
  const head = Buffer.alloc(127);
  head.write("PMTiles\x03");
  [127, 6, 133, metadata.length, 0, 0, 133 + metadata.length, tile.length].forEach(
    (value, at) => void head.writeBigUInt64LE(BigInt(value), 8 + 8 * at),
  );
  head.set([1, 1, 1, 1, 0, 1], 96);
  return new Blob([head, directory, metadata, tile]);
}

test("a file of data keeps the features and fields that show, and a basemap all", async () => {
  const layer = {
    ...{ type: "symbol", "source-layer": "wells", filter: ["==", "state", "open"] },
    layout: { "text-field": "{name}" },
  };
  const made = await visibleArchive("a", wells(), styleOf(layer));
  const shown = { layer: "wells", state: "open", name: "Well0", shape: '[[{"x":0,"y":9}]]' };
  expect([await rowsIn(made, 0, 0, 0), await rowsIn(made, 1, 1, 0)]).toEqual([[shown], [shown]]);
  expect(await made.text()).not.toMatch(/Owner|Well1|closed|pipes/);
  expect(await archiveIn(made, "a").getMetadata()).toEqual({ attribution: "Ours" });
  expect(await (await visibleArchive("a", wells(), styleOf(layer, {}))).text()).toContain("Well1");
});

// Skipped without the shared data.
test.skipIf(!existsSync(SHARED))("a real file's shapes stay as they were", async () => {
  const path = readdirSync(SHARED, { recursive: true }).find((it) => it.endsWith(".pmtiles"));
  const whole = new Blob([readFileSync(`${SHARED}/${path}`)]);
  const { minZoom: z, centerLon, centerLat } = await archiveIn(whole, "a").getHeader();
  const y = 0.5 - Math.asinh(Math.tan((centerLat * Math.PI) / 180)) / (2 * Math.PI);
  const tile = [z, Math.floor((centerLon / 360 + 0.5) * 2 ** z), Math.floor(y * 2 ** z)];
  const rows = await rowsIn(whole, ...tile);
  const [{ layer }] = rows;
  const made = await visibleArchive("a", whole, styleOf({ "source-layer": layer }));
  expect(await rowsIn(made, ...tile)).toEqual(
    rows.flatMap((row) => (row.layer === layer ? { layer, shape: row.shape } : [])),
  );
});
