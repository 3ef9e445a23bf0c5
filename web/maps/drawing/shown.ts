/** `geo.shown`: a drawing's marks as a table, read from its layers as MapLibre reads them. */

import { featureFilter } from "@maplibre/maplibre-gl-style-spec";
import type { Map as MapLibre } from "maplibre-gl";
import { type Column, packTexts, shownAt, takeCells } from "../../tables/columns/column.ts";
import { columnOf, geometryAt, rowsWhere, takePlaces } from "../../tables/columns/table.ts";
import { Dataset } from "../../tables/dataset.ts";
import { lineageOf, type Workspace } from "../../tables/workspace.ts";
import { columnsIn, compiled } from "../style/expressions.ts";
import { styleOf } from "../style/live.ts";
import { colorPropertyOf, specificationsIn, tagOf } from "./stored.ts";

export function shown(workspace: Workspace, map: MapLibre, id: string): Dataset {
  const [style, state, zoom] = [styleOf(map), map.getGlobalState(), map.getZoom()];
  const specification = specificationsIn(style)[id];
  const { shows, parts: [main] = [], problem } = specification?.computed ?? {};
  const entry = workspace.catalog.find(main?.dataset ?? "");
  if (!shows || !entry)
    throw new Error(`The drawing "${id}" is not on the map. ${problem?.message ?? ""}`.trim());
  const { table } = entry;
  const layers = style.layers.filter((layer) => {
    const isMark =
      tagOf(layer).id === id && /^(fill|line|circle|icon)$/.test(`${tagOf(layer).part}`);
    return isMark && layer.layout?.visibility !== "none";
  });
  const paints = layers.map((layer) => layer.paint?.[colorPropertyOf(layer.type)] ?? "#000000");
  const names = table.columns.map(({ name }) => name);
  const read = columnsIn([paints, layers.map(({ filter }) => filter)], names, state);
  const columns = read.map((name) => columnOf(table, name));
  const readers = layers.map((layer, at) => ({
    passes: featureFilter(layer.filter as never, "filter", state).filter,
    color: compiled(paints[at], state, "color"),
  }));
  const colors: string[] = [];
  const rows = rowsWhere(table.length, (row) => {
    const type = geometryAt(table.places, row)?.type.replace("Multi", "");
    const cells = columns.map((column) => [column.name, shownAt(column, row)]);
    const properties = Object.fromEntries(cells.filter(([, cell]) => cell !== null));
    const feature = { id: row, type, properties };
    const reader = type && readers.find(({ passes }) => passes({ zoom }, feature as never));
    return reader && colors.push(String(reader.color?.(zoom, feature) ?? ""));
  });
  const taken = (name: string, from: string | undefined): Column =>
    from === undefined
      ? { name, type: "text", ...packTexts(rows.length, () => "") }
      : { ...takeCells(columnOf(table, from), rows), name };
  const [painted = shows.chosen.size] = columnsIn(paints, names, state);
  const marks = {
    length: rows.length,
    columns: [
      taken("place", shows.place),
      taken("value", painted),
      { name: "color", type: "text", ...packTexts(rows.length, (at) => colors[at] ?? "") } as const,
      ...(shows.chosen.facet ? [taken("facet", shows.chosen.facet)] : []),
    ],
    places: takePlaces(table.places, rows),
  };
  const lineage = () => ({ how: "code" as const, from: [lineageOf(entry)] });
  return new Dataset(workspace, workspace.derive(entry.id, "shown", marks, lineage));
}
