/** Finds the data that a project holds although the person has removed it, and leaves it out. No I/O. */

import { pickBy } from "es-toolkit";
import { nanoid } from "nanoid";
import type { State } from "tabwire";
import { type DatasetsSnapshot, rootsOf, type SavedDataset } from "tabwire/datasets";
import type { MapSnapshot } from "tabwire/maplibre";
import { addressOf, datasetAddress } from "tabwire/maps/style";
import { type Project, statesOf, tablesIn } from "./project.ts";

/** Its file or, if it has none, its rows. */
const sourceOf = ({ data, table }: SavedDataset) => (data ?? table?.[0])?.asset;

const isAmong = (tables: SavedDataset[], one: SavedDataset): boolean =>
  tables.some((table) => table.id === one.id && sourceOf(table) === sourceOf(one));

/** Whether it was made from these tables alone, and so tells nothing that they do not. */
function isMadeFrom(tables: SavedDataset[], making: SavedDataset["making"]): boolean {
  const roots = making ? rootsOf(making) : [];
  const isOpen = ({ id, file }: (typeof roots)[number]) =>
    tables.some((table) => table.id === id && (!file || sourceOf(table) === file));
  return roots.length > 0 && roots.every(isOpen);
}

/** The ids of all inline GeoJSON, images and tile files in `value`. */
function assetsIn(value: unknown, found = new Set<string>(), seen = new Set()): Set<string> {
  if (typeof value !== "object" || value === null || seen.has(value)) return found;
  seen.add(value);
  if ("asset" in value && "blob" in value) return found.add(String(value.asset));
  for (const inner of Object.values(value)) assetsIn(inner, found, seen);
  return found;
}

/** Its rows alone, without whatever else its file holds. */
function withoutFile({ id, name, rows, table = [], settled }: SavedDataset): SavedDataset {
  return { id, name, origin: "added", version: nanoid(), rows, table, settled };
}

/** The stage lets go only later of a removed table's joins and bins, and of an unused tile file. */
function withoutLeftovers(state: State): State {
  const { style } = state.map as MapSnapshot;
  const addresses = Object.values(style.sources).map(addressOf);
  const isDrawn = (id: string) => addresses.some((one) => one.startsWith(datasetAddress(id)));
  const snapshot = state.datasets as DatasetsSnapshot;
  const own = snapshot.datasets.filter(({ id, origin }) => origin !== "drawn" || isDrawn(id));
  const datasets = snapshot.datasets.filter((it) => own.includes(it) || isMadeFrom(own, it.making));
  const classes = snapshot.classes?.filter(({ of }) => isMadeFrom(datasets, of));
  const basemap = Object(state.basemap);
  const files = pickBy(basemap.files ?? {}, (_, name) =>
    addresses.some((one) => `${one}/`.startsWith(`pmtiles://${String(name)}/`)),
  );
  return { ...state, datasets: { ...snapshot, datasets, classes }, basemap: { ...basemap, files } };
}

/**
 * The project itself, if nothing was removed from it. Otherwise only its map and its open tables:
 * any step or turn may quote what was removed, and nothing can tell which does.
 */
export function withoutRemoved(project: Project): Project {
  const now = withoutLeftovers(project.state);
  const [open, states] = [tablesIn(now), statesOf(project)];
  const removed = states
    .flatMap(tablesIn)
    .filter((it) => !isAmong(open, it) && !(it.origin === "drawn" && isMadeFrom(open, it.making)));
  const [kept, ever] = [[now], states].map((some) =>
    assetsIn(some.map(({ datasets, ...rest }) => rest)),
  );
  // Steps that the history has let go may have held anything.
  if (removed.length === 0 && kept?.size === ever?.size && !project.history.dropped) return project;

  const files = new Set(removed.flatMap(({ data }) => data?.asset ?? []));
  const datasets = open.map((it) => (it.data && files.has(it.data.asset) ? withoutFile(it) : it));
  const { name, current } = project;
  return {
    name,
    state: { ...now, datasets: { ...Object(now.datasets), datasets } },
    history: { steps: [], position: 0 },
    news: [],
    conversations: [{ id: current, turns: [] }],
    current,
  };
}
