// Runs in the stage. It leaves the camera and the layers as it found them.
async (places, view) => {
  const camera = { center: map.getCenter(), zoom: map.getZoom() };
  const { layers, sources } = map.getStyle();
  const shown = layers.filter(
    ({ id, layout }) => map.getLayer(id) && layout?.visibility !== "none",
  );
  const isBasemap = ({ source }) => !source || sources[source].tiles?.[0]?.includes("//basemap/");
  const isAdded = (layer) => !isBasemap(layer) || layer["source-layer"] === "countries";

  // In software a frame takes 60 ms, and a look would draw a dozen that nobody reads.
  function skipFrames(skip) {
    if (skip) map.painter.render = () => {};
    else delete map.painter.render;
  }

  async function pixelsWithout(hidden) {
    for (const layer of shown) {
      map.setLayoutProperty(
        layer.id,
        "visibility",
        hidden(layer) ? "none" : layer.layout?.visibility,
      );
    }
    await check("drawn", () => true);
    skipFrames(false);
    map.redraw();
    skipFrames(true);
    const { width, height } = map.getCanvas();
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.drawImage(map.getCanvas(), 0, 0);
    return places.map((place) => {
      const { x, y } = map.project(place);
      return context.getImageData(Math.round(x) - 24, Math.round(y) - 24, 49, 49).data;
    });
  }

  async function look() {
    map.jumpTo({ center: view.slice(0, 2), zoom: view[2] });
    await check("drawn", () => true);
    const found = { spots: [], labels: new Set(), drawn: {}, shapes: new Set() };
    for (const { layer, sourceLayer, geometry } of map.queryRenderedFeatures()) {
      const { paint = {}, layout = {}, type } = layer;
      if (paint[`${type === "symbol" ? "text" : type}-opacity`] === 0 || paint["line-width"] === 0)
        continue;
      if (layout["text-field"]) found.labels.add(String(layout["text-field"]));
      if (isBasemap(layer)) {
        found.drawn[sourceLayer] = { size: layout["text-size"] ?? paint["line-width"] };
      } else if (geometry.type === "Polygon") found.shapes.add(geometry.coordinates[0].length - 1);
    }

    if (places.length > 0) {
      const isLabel = (layer) => isBasemap(layer) && /symbol|circle/.test(layer.type);
      const all = await pixelsWithout(isLabel);
      const bare = shown.some(isAdded)
        ? await pixelsWithout((layer) => isLabel(layer) || isAdded(layer))
        : all;
      found.spots = all.map((pixels, index) => {
        let marked = 0;
        for (let i = 0; i < pixels.length; i += 4) {
          if ([i, i + 1, i + 2].some((at) => Math.abs(pixels[at] - bare[index][at]) > 3)) marked++;
        }
        return [...pixels.slice(4800, 4803), marked];
      });
      for (const { id, layout } of shown)
        map.setLayoutProperty(id, "visibility", layout?.visibility);
    }
    return { ...found, labels: [...found.labels].slice(0, 200), shapes: [...found.shapes] };
  }

  skipFrames(true);
  try {
    return await look();
  } finally {
    map.jumpTo(camera);
    await check("put back", () => true);
    skipFrames(false);
    map.triggerRepaint();
  }
};
