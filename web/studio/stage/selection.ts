/** What the person has selected and clicked on: whole for the shell, in outline for the model. */

import { uniqBy } from "es-toolkit";
import type { MapGeoJSONFeature, PointLike } from "maplibre-gl";
import type { MapParts } from "tabwire/maps";

export interface Hit {
  layer: string;
  geometry: string;
  properties: [name: string, text: string][];
}

/** How far from the pointer a thin line still counts, in pixels. */
const REACH = 4;
const MOST_HITS = 12;
const MOST_NAMES = 40;

export class MapSelection {
  selected: string[] = [];
  private clicked: Hit[] = [];

  constructor(private readonly parts: MapParts) {
    const map = parts.adapted.object;
    const canvas = map.getCanvas();
    map.on("click", ({ point }) => this.inspect(point.x, point.y));
    canvas.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.inspect(canvas.clientWidth / 2, canvas.clientHeight / 2);
    });
  }

  /** Ids and field names only: a cell reaches the model only when its code returns one. */
  context(): string {
    if (this.selected.length === 0) return "";
    const { layers } = this.parts.adapted.object.getStyle();
    const ids = this.selected.filter((id) => layers.some((layer) => layer.id === id));
    if (ids.length === 0) return "";
    const list = (names: string[]): string =>
      JSON.stringify(names.slice(0, MOST_NAMES)) +
      (names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "");
    const lines = [`The person has selected these layers ("this" means them): ${list(ids)}`];
    const hit = this.clicked.find(({ layer }) => ids.includes(layer));
    if (hit) {
      const fields = list(hit.properties.map(([name]) => name));
      lines.push(`They clicked a ${hit.geometry} of "${hit.layer}", with the fields ${fields}`);
    }
    return lines.join("\n");
  }

  private inspect(x: number, y: number): void {
    const map = this.parts.adapted.object;
    const box: [PointLike, PointLike] = [
      [x - REACH, y - REACH],
      [x + REACH, y + REACH],
    ];
    const topmost = uniqBy(map.queryRenderedFeatures(box), ({ layer }) => layer.id);
    this.clicked = topmost.slice(0, MOST_HITS).map((feature) => ({
      layer: feature.layer.id,
      geometry: feature.geometry.type,
      properties:
        this.rowOf(feature) ??
        Object.entries(feature.properties).map(([name, value]) => [name, String(value)]),
    }));
    const isBackground = (id: string): boolean =>
      map.getLayer(id)?.type === "background" && map.getLayoutProperty(id, "visibility") !== "none";
    const background = map.getLayersOrder().findLast(isBackground);
    if (background)
      this.clicked.push({ layer: background, geometry: "background", properties: [] });
    this.parts.notify("clicked", this.clicked);
  }

  /** A dataset's tiles carry only the columns that are drawn, so the row comes from the table. */
  private rowOf({ source, id }: MapGeoJSONFeature): Hit["properties"] | undefined {
    const { adapted, data } = this.parts;
    const live = adapted.object.getSource(source);
    // A feature's id is its row, unless a column stands in for it.
    const name = Object(live).promoteId ? undefined : data.describeSource(live)?.dataset;
    const columns = data.files.list().find((info) => info.id === name)?.columns;
    if (!name || !columns || typeof id !== "number") return undefined;
    const [row] = data.files.block(name, { start: id, end: id + 1 }).cells;
    return columns.map(({ name, type }, index) => {
      const cell = row?.[index] ?? "";
      const isDate = type === "date" && typeof cell === "number";
      return [
        name,
        isDate ? new Date(cell).toISOString().replace(/T00:00:00\.000Z$/, "") : String(cell),
      ];
    });
  }
}
