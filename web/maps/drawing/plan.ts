/** From a table and what was asked to the marks of its map: the places, then the rows, then the columns. */

import { intersection, pickBy, uniqBy } from "es-toolkit";
import type { Fact } from "../../library/runtime/facts.ts";
import { type Choice, choice, isQuestion, question } from "../../tables/choices.ts";
import type { Cell, Column } from "../../tables/columns/column.ts";
import { columnOf, countLocated, type Table } from "../../tables/columns/table.ts";
import { Dataset, tableOf } from "../../tables/dataset.ts";
import { absentFrom } from "../../tables/join/absent.ts";
import { shownKey } from "../../tables/join/lists.ts";
import { otherNamed } from "../../tables/join/sides.ts";
import type { Where } from "../../tables/lineage/lineage.ts";
import { afterStep, rowsPassing } from "../../tables/lineage/steps.ts";
import { remoteChoices, sources } from "../../tables/remote/keys.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact, factError } from "../codes.ts";
import { type Chosen, type DrawOptions, isSized } from "./options.ts";
import { checkKind, withDotsRead } from "./propose/channels.ts";
import { isCount, titleOf } from "./propose/columns.ts";
import { type Drawn, drawnOf, plain } from "./propose/drawn.ts";
import { marksOf } from "./propose/marks.ts";
import { type Located, located } from "./propose/places.ts";
import { repeatsIn } from "./propose/rows.ts";
import { placesIn, type Subject, subjectOf, withPeriods } from "./propose/subject.ts";
import { disagreeing, hintsFor, meaningOf, titleWith, tooltipFor } from "./propose/words.ts";
import { type View, viewOf } from "./view.ts";

const MOST_CHOICES = 9;

export interface Plan extends Pick<Located, "unmatched" | "assumed"> {
  /** All the located rows that pass the filter, and what is drawn of them: a row for each mark. */
  all: Dataset;
  rows: Dataset;
  /** Of dot density: the dots, of which a row has many, and how many show at a time. */
  dots?: { rows: Dataset; atOnce: number };
  /** Of heat: the lower limits of its bands, and what they are measured in. */
  levels?: number[];
  unit?: string;
  /** The slider's periods, the earliest first, where they are text. */
  moments?: string[] | undefined;
  /** The column of `rows` with the name of the place that each was matched to. */
  place: string | undefined;
  /** The areas that have no row. */
  absent: Dataset | undefined;
  /** How many rows found no place. */
  lost: number;
  /** How many places have rows that disagree, and so no value. */
  inDoubt: number;
  chosen: Chosen;
  /** The options about places, rows and columns that give this plan again, with nothing guessed. */
  resolved: DrawOptions;
  /** What a mark stands for. */
  meaning: Fact;
  hints: string[];
  view: View;
}

function whereOf(slice: Map<Column, Cell>): Where {
  const day = (time: Cell) => new Date(Number(time)).toJSON().replace("T00:00:00.000Z", "");
  const cells = [...slice].map(([{ name, type }, cell]) => [
    name,
    type === "date" && cell !== null ? day(cell) : cell,
  ]);
  return Object.fromEntries(cells);
}

function chosenOf(
  subject: Subject,
  { rows, value, ...drawn }: Drawn,
  filter: Where | undefined,
): Chosen {
  const [{ options }, { kind, color, size, op }, table] = [subject, drawn, tableOf(rows)];
  const isShaded = kind === "choropleth" && op !== "count" && color !== undefined;
  const chosen = {
    ...{ ...drawn, ...subject.located.placing, filter },
    title: options.title ?? titleWith(drawn.title, filter),
    weight: op === "mean" && kind !== "bins" ? options.weight : undefined,
    label: options.label ? columnOf(table, options.label).name : undefined,
    sizeTitle: color && size && size !== color ? titleOf(columnOf(table, size), table) : undefined,
    time: options.time || undefined,
    facet: options.facet || undefined,
    hidden:
      (!options.time &&
        !op &&
        kind !== "heat" &&
        repeatsIn(placesIn(table, kind === "dots" || options.facet ? subject.apart : []))) ||
      undefined,
    shadesCounts: (isShaded && isCount(columnOf(table, color), drawn.title)) || undefined,
  };
  return { ...chosen, tooltip: tooltipFor(table, subject.columns, chosen, options.tooltip) };
}

function resolvedOf(
  { located, options, asked }: Subject,
  chosen: Chosen,
  value: string | undefined,
): DrawOptions {
  const { kind, filter, op, weight } = chosen;
  // A count is no column of the table, and takes the place of one that was asked for.
  const channels = op === "count" ? {} : kind === "bins" ? { color: value } : chosen;
  const { color = false, size = false } = op === "count" && asked ? {} : options;
  return plain({
    ...{ ...located.placing, kind, filter, op, weight },
    ...{ color: Object(channels).color ?? color, size: Object(channels).size ?? size },
  });
}

/** The rows that found no place, and their keys, of those that the filter would have shown. */
function lostOf({ source, rows, placing, unmatched }: Located, filter: Where = {}) {
  const [given, placed] = [tableOf(source), tableOf(rows)];
  const typeIn = ({ columns }: Table, name: unknown) =>
    columns.find((it) => it.name === name)?.type;
  // A row without a place has no cell in the columns that a place brings.
  const where = pickBy(filter, (_, name) => {
    return typeIn(given, name) !== undefined && typeIn(given, name) === typeIn(placed, name);
  }) as Where;
  const lost = given.length - placed.length;
  if (!placing || lost === 0 || Object.keys(where).length === 0) return { lost, unmatched };
  const passing = [...rowsPassing(given, where)];
  const keys = [placing.on ?? [], placing.from ? [placing.from] : []].flatMap((names) => {
    const columns = names.map((name) => columnOf(given, name));
    return passing.map((row) => shownKey(columns, row));
  });
  return {
    lost: passing.length - rowsPassing(placed, where).length,
    unmatched: intersection(unmatched, keys),
  };
}

async function planOf(workspace: Workspace, ds: Dataset, asked: DrawOptions): Promise<Plan> {
  const stillRuns = workspace.guard();
  const found = await located(workspace, ds, asked);
  stillRuns();
  const passing = (rows: Dataset, where: Where = {}) =>
    Object.keys(where).length > 0 ? afterStep(workspace, rows, { step: "where", where }) : rows;
  const [long, options] = withPeriods(
    workspace,
    found.rows,
    withDotsRead(tableOf(found.rows), asked),
  );
  const given = passing(long, options.filter);
  if (countLocated(tableOf(given)) === 0)
    throw factError(options.filter ? "none-pass" : "none-located");
  checkKind(tableOf(given), options.kind);

  const subject = subjectOf(found, tableOf(given), options);
  const decided = marksOf(subject);
  const slice = whereOf(decided.slice);
  const all = passing(given, slice);
  const join = found.placing?.join ?? Dataset.placedBy(ds);
  const source = sources[workspace.catalog.find(join ?? "")?.fetched?.source ?? ""];
  const view = viewOf(tableOf(all), source?.mainland);
  if (!view) throw factError("none-pass");
  const drawn = drawnOf(workspace, all, view, subject, decided);
  const chosen = chosenOf(
    subject,
    drawn,
    decided.slice.size > 0 ? { ...options.filter, ...slice } : options.filter,
  );

  const isShaded = join && (chosen.facet || (!isSized(chosen.kind) && chosen.kind !== "points"));
  const absent = isShaded
    ? await absentFrom(workspace, all, otherNamed(workspace, join))
    : undefined;
  return {
    ...{ all, rows: drawn.rows, chosen, view, assumed: found.assumed },
    place: tableOf(drawn.rows).columns.find(({ name }) => name === subject.place)?.name,
    absent: absent?.length ? absent : undefined,
    ...lostOf(found, chosen.filter),
    inDoubt: disagreeing(subject, tableOf(all), chosen, decided),
    resolved: resolvedOf(subject, chosen, drawn.value),
    meaning: meaningOf(chosen, drawn.value),
    hints: hintsFor(subject, { all, chosen, view }, decided),
  };
}

/** Throws an error with `choices` where the table can be read in several ways. No choice leads to a second question. */
export async function planned(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Plan> {
  const completed = async (first: Choice): Promise<Choice[]> => {
    const isLast = "op" in first.options;
    const error =
      isLast ||
      (await planOf(workspace, ds, { ...asked, ...first.options }).catch((error) => error));
    if (!isQuestion(error)) return [first];
    return error.choices.map(({ wording: second, options }) => {
      const both =
        "op" in options || "color" in options
          ? fact("choose-both", { first: first.wording, second })
          : second;
      return choice(both, { ...first.options, ...options });
    });
  };
  return planOf(workspace, ds, asked).catch(async (error) => {
    if (!isQuestion(error)) throw error;
    const choices = await Promise.all(error.choices.map(completed));
    const isOpen = !asked.join && !tableOf(ds).places;
    const remote = isOpen ? remoteChoices(tableOf(ds)) : [];
    const all = uniqBy([...remote, ...choices.flat()], ({ label }) => label);
    throw question(error.asked, all.slice(0, MOST_CHOICES));
  });
}
