/** The peer of `bench.large`: the same files, read by loaders.gl and drawn by deck.gl on no basemap. */

import { Deck } from "@deck.gl/core";
import { GeoJsonLayer, ScatterplotLayer } from "@deck.gl/layers";
import { parse } from "@loaders.gl/core";
import { CSVLoader } from "@loaders.gl/csv";
import { _GeoJSONLoader } from "@loaders.gl/json";

const colorOf = (value) => (value < 50 ? [158, 202, 225] : [8, 81, 156]);

const LAYERS = {
  points: async (file) =>
    new ScatterplotLayer({
      data: (await parse(file, CSVLoader, { csv: { header: true } })).data,
      getPosition: ({ lon, lat }) => [lon, lat],
      getFillColor: ({ value }) => colorOf(value),
      getRadius: 1.5,
      radiusUnits: "pixels",
    }),
  polygons: async (file) =>
    new GeoJsonLayer({
      data: await parse(file, _GeoJSONLoader, { geojson: { shape: "geojson-table" } }),
      getFillColor: ({ properties }) => colorOf(properties.value),
      stroked: false,
    }),
};

let deck;

window.start = ({ center: [longitude, latitude], zoom }) =>
  new Promise((onLoad) => {
    deck = new Deck({ initialViewState: { longitude, latitude, zoom }, onLoad });
  });

window.draw = async (part) => {
  const layer = await LAYERS[part](document.querySelector("#file").files[0]);
  await new Promise((resolve, onError) => {
    const onAfterRender = ({ gl }) => {
      if (!layer.isLoaded) return;
      // Reading the pixels waits for them to be drawn.
      const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
      const pixels = new Uint8Array(width * height * 4);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      if (pixels.some(Boolean)) resolve();
      else layer.setNeedsRedraw();
    };
    deck.setProps({ layers: [layer], onAfterRender, onError });
  });
};
