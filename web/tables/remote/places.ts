/**
 * Fetches the places that a join needs, and keeps them as a dataset. The join itself is then one to
 * that dataset, so a correction, an undo or a reopened project fetches nothing.
 */

import { countBy, isNil, maxBy, omit, omitBy, pick, range, uniq } from "es-toolkit";
import type { Feature, Geometry } from "geojson";
import { nanoid } from "nanoid";
import * as v from "valibot";
import { checkOptions, type Options, rule, text } from "../../library/runtime/options.ts";
import type { Entry } from "../catalog.ts";
import { fact, factError } from "../codes.ts";
import { placesFrom } from "../columns/geometry.ts";
import { groupsOfAll } from "../columns/groups.ts";
import { columnFrom } from "../columns/objects.ts";
import { geometryAt, type Table } from "../columns/table.ts";
import { keyAt } from "../join/lists.ts";
import { JOIN_RULES } from "../options.ts";
import { parsing } from "../read/source.ts";
import type { Workspace } from "../workspace.ts";
import { addressKey, addressList, codeKey, codesIn, type Source, sources, textOf } from "./keys.ts";
import { bestOf, labelOf } from "./precision.ts";

const whole = rule(
  "a whole number",
  v.pipe(v.union([v.number(), v.string()]), v.toNumber(), v.integer()),
);
const RULES = { on: JOIN_RULES.on, by: JOIN_RULES.by, level: whole, year: whole, service: text };
type Asked = Options<typeof RULES>;

const ANSWERS = "geocoded";
const CREDIT = "Addresses © OpenStreetMap contributors";
const USUAL_LEVEL = 2;

export const answersIn = ({ catalog }: Workspace): Entry | undefined =>
  catalog.list().find(({ fetched }) => fetched?.source === "addresses");

const rowsOf = (table?: Table) =>
  table
    ? range(table.length).map((row) => ({
        cells: keyAt([...table.columns], row),
        at: geometryAt(table.places, row),
      }))
    : [];

function tableOf(names: string[], rows: { cells: string[]; at: Geometry | null }[]): Table {
  const columns = names.map((name, at) =>
    columnFrom(
      name,
      rows.map(({ cells }) => cells[at] || null),
    ),
  );
  return { length: rows.length, columns, places: placesFrom(rows.map(({ at }) => at)) };
}

/** Asks only for the texts that the project has no answer to. */
async function geocoded(
  workspace: Workspace,
  table: Table,
  asked: Asked,
  settled: Record<string, string>,
) {
  const key = addressKey(table, asked.on);
  const keys = Array.from(groupsOfAll(key).firsts, (row) => keyAt(key, row));
  const meant = new Map(Object.entries(settled));
  const wanted = uniq(keys.map((cells) => textOf([meant.get(cells.join(", ")) ?? cells].flat())));
  const known = new Set(
    rowsOf(answersIn(workspace)?.table).flatMap(({ cells }) => cells.slice(0, 2)),
  );
  const texts = wanted.filter((it) => it && !known.has(it));
  const stillRuns = workspace.guard();
  const answers =
    texts.length > 0 ? await workspace.services.geocode({ texts, service: asked.service }) : [];
  stillRuns();
  const added = texts.map((text, at) => {
    const best = bestOf(text, answers[at] ?? []);
    const point = best ? ({ type: "Point", coordinates: best.center } as const) : null;
    return { cells: best ? [text, labelOf(best), best.precision] : [text], at: point };
  });
  let entry = answersIn(workspace);
  const rows = [...rowsOf(entry?.table), ...added];
  if (!rows.some(({ at }) => at)) throw factError("no-address-found");
  if (!entry || added.length > 0) {
    const {
      house = 0,
      street = 0,
      district = 0,
      town = 0,
      region = 0,
    } = countBy(rows, ({ cells }) => cells[2] ?? "");
    const area = district + town + region;
    const version = nanoid();
    entry = workspace.catalog.put({
      ...{
        id: workspace.catalog.freeId(ANSWERS),
        name: ANSWERS,
        firstVersion: version,
        ...entry,
      },
      ...{ origin: "added", version, notes: [], fetched: { source: "addresses", credit: CREDIT } },
      table: tableOf(["query", "found_address", "precision"], rows),
      captions: [
        fact("addresses-found", { house, street, area, none: rows.length - house - street - area }),
      ],
    });
  }
  const list = addressList(entry);
  const coarse = wanted
    .flatMap((it) => list.find([it]).rows)
    .filter((row) => rows[row]?.cells[2] !== "house");
  if (coarse.length > 0) workspace.problem(fact("addresses-coarse", { count: coarse.length }));
  return { entry, on: key.map(({ name }) => name) };
}

async function shapesOf(
  workspace: Workspace,
  name: string,
  { level, year, service }: Asked,
): Promise<Entry> {
  const { title, home, path, properties, credit, terms } = sources[name] as Source;
  const id = `${name}${level}-${year}`;
  const open = workspace.catalog
    .list()
    .find((it) => it.fetched?.source === name && it.id.startsWith(id));
  if (open) return open;
  const file = path.replace("{year}", `${year}`).replace("{level}", `${level}`);
  const address = (service ?? home).replace(/\/?$/, "/") + file;
  const [reply] = await workspace.services.download(address).catch((error) => {
    if (error.params?.status !== "404") throw error;
    throw factError("year-missing", { host: error.params.host, file, year: String(year) });
  });
  const rows = await parsing("file of shapes", async () =>
    JSON.parse(String(await reply?.blob.text())).features.map((it: Feature) => ({
      cells: [properties.code, properties.name].map((key) => it.properties?.[key].trim()),
      at: it.geometry,
    })),
  );
  return {
    ...{ id: workspace.catalog.freeId(id), name: `${title} ${level} (${year})`, origin: "added" },
    ...{ version: nanoid(), notes: [], captions: [terms], fetched: { source: name, credit } },
    table: tableOf([`${name}_id`, "name"], rows),
  };
}

/** Of the level that most codes have, and of the newest year that knows most of those. */
async function regions(workspace: Workspace, table: Table, name: string, asked: Asked) {
  const source = sources[name] as Source;
  const column = asked.by ? undefined : codeKey(table, source, asked.on);
  const byLevel = column ? codesIn(column, source) : {};
  const [commonest = USUAL_LEVEL] =
    maxBy(Object.entries(byLevel).reverse(), ([, it]) => it.length) ?? [];
  const { level = Number(commonest), year } = asked;
  if (!source.lengths[level])
    throw new Error(`level must be from 0 to ${source.lengths.length - 1}.`);
  if (year && !source.years.includes(year))
    throw new Error(`year must be one of ${source.years.join(", ")}.`);
  const codes = byLevel[level] ?? [];
  if (column && codes.length === 0)
    throw factError("no-codes", { title: `${source.title} ${level}` });
  const stillRuns = workspace.guard();
  const countKnown = ({ table }: Entry): number => {
    const known = new Set(rowsOf({ ...table, places: null }).map(({ cells }) => cells[0]));
    return codes.filter((code) => known.has(code)).length;
  };
  let best = workspace.catalog
    .list()
    .find(
      (it) =>
        !year &&
        it.id.startsWith(`${name}${level}-`) &&
        it.fetched &&
        countKnown(it) === codes.length,
    );
  for (const tried of best ? [] : year ? [year] : source.years) {
    const shapes = await shapesOf(workspace, name, { ...asked, level, year: tried });
    stillRuns();
    const gain = best ? countKnown(shapes) - countKnown(best) : 1;
    if (gain > 0) best = shapes;
    if (gain < 0 || countKnown(shapes) === codes.length) break;
  }
  const entry = best as Entry;
  if (column && countKnown(entry) === 0) throw factError("no-codes", { title: source.title });
  if (workspace.catalog.find(entry.id) !== entry) {
    workspace.catalog.put(entry);
    workspace.problem(fact("shapes-fetched", { name: entry.name, terms: source.terms }));
  }
  return { entry, on: column && [column.name] };
}

/** Gives the dataset to join to and the options for that, or nothing if `other` is of no service. */
export async function fetchPlaces(
  workspace: Workspace,
  table: Table,
  other: string,
  given: object,
  settled: Record<string, string>,
) {
  // A choice or a recipe may name the dataset of an earlier join, which is no longer there.
  const isAddresses = ["addresses", ANSWERS, answersIn(workspace)?.id].includes(other);
  const [, name = other, level, year] = /^([a-z]+)(\d)-(\d{4})$/.exec(other) ?? [];
  if (!isAddresses && !Object.hasOwn(sources, name)) return undefined;
  const own = omitBy(pick(Object(given), Object.keys(RULES)), isNil);
  const asked = checkOptions("join", RULES, { ...own, ...(year && { level, year }) });
  if (isAddresses && asked.by)
    throw new Error("Addresses are joined by their text. Give on, and no by.");
  const { entry, on } = isAddresses
    ? await geocoded(workspace, table, asked, settled)
    : await regions(workspace, table, name, asked);
  return { id: entry.id, options: { ...omit(Object(given), ["level", "year", "service"]), on } };
}
