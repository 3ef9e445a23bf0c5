/** Finds the data that a project holds although the person has removed it, and leaves it out. No I/O. */

import { pickBy, takeWhile } from "es-toolkit";
import { nanoid } from "nanoid";
import type { State, Turn } from "tabwire";
import { type DatasetsSnapshot, rootsOf, type SavedDataset } from "tabwire/datasets";
import type { MapSnapshot } from "tabwire/maplibre";
import { addressOf, datasetAddress } from "tabwire/maps/style";
import { allTurns, type Project, statesOf, tablesIn } from "./project.ts";

/** Its file or, if it has none, its rows. */
const sourceOf = ({ data, table, fetched, firstVersion }: SavedDataset) =>
  // A geocoder's answers only grow.
  (fetched && firstVersion) || (data ?? table?.[0])?.asset;

const isAmong = (tables: SavedDataset[], one: SavedDataset): boolean =>
  tables.some((table) => table.id === one.id && sourceOf(table) === sourceOf(one));

/** Whether it was made from these tables alone, and so tells nothing that they do not. */
function isMadeFrom(tables: SavedDataset[], lineage: SavedDataset["making"]): boolean {
  const roots = lineage ? rootsOf(lineage) : [];
  const isOpen = ({ id, file }: (typeof roots)[number]) =>
    tables.some(
      (table) => table.id === id && (!file || (table.firstVersion ?? sourceOf(table)) === file),
    );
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
 * The project itself, if nothing was removed from it. Otherwise its map, its open tables, and each
 * conversation up to the first turn that met what was removed: any later one may quote that.
 */
export function withoutRemoved(project: Project): Project {
  const now = withoutLeftovers(project.state);
  const [open, states] = [tablesIn(now), statesOf(project)];
  const otherAssets = ({ datasets, ...rest }: State) => assetsIn(rest);
  const present = otherAssets(now);
  const removedIn = (state: State) =>
    tablesIn(state).filter(
      (it) => !isAmong(open, it) && !(it.origin === "drawn" && isMadeFrom(open, it.making)),
    );
  const holdsRemoved = (state: State = now): boolean =>
    removedIn(state).length > 0 || [...otherAssets(state)].some((id) => !present.has(id));
  const { name, current, history } = project;
  // Steps that the history has let go may have held anything.
  if (!states.some(holdsRemoved) && !history.dropped) return project;

  const removed = states.flatMap(removedIn);
  const files = new Set(removed.flatMap(({ data }) => data?.asset ?? []));
  const datasets = open.map((it) => (it.data && files.has(it.data.asset) ? withoutFile(it) : it));
  const steps = [history, ...(history.branches ?? [])].flatMap((line) => line.steps);
  // The model is told of each table by its id in quotes, also of one that came in mid-turn.
  const mentions = [...new Set(removed.map(({ id }) => JSON.stringify(`"${id}"`).slice(1, -1)))];
  // A note that a table came and went between turns holds only its name and its number of rows.
  const withoutNotes = (key: string, value: unknown) => (key === "notes" ? undefined : value);
  const met = ({ id, state, entries }: Turn): boolean =>
    holdsRemoved(state) ||
    steps.some((step) => step.turn === id && holdsRemoved(step.after)) ||
    mentions.some((mention) => JSON.stringify(entries, withoutNotes).includes(mention));
  const applied = new Set(history.steps.slice(0, history.position));
  const undone = steps.flatMap((step) => (applied.has(step) ? (step.undoes ?? []) : step.id));
  return {
    name,
    state: { ...now, datasets: { ...Object(now.datasets), datasets } },
    history: { steps: [], position: 0, undone: [...(history.undone ?? []), ...undone] },
    news: [],
    conversations: project.conversations
      .map(({ id, turns }) => ({ id, turns: takeWhile(turns, (it) => !allTurns([it]).some(met)) }))
      .filter(({ id, turns }) => id === current || turns.length > 0),
    current,
  };
}
