/** Runs a recipe's steps, each as a transaction. If one fails, all are taken back. No model takes part. */

import { nanoid } from "nanoid";
import type { Report } from "tabwire";
import type { DatasetInfo } from "tabwire/datasets";
import { errorOf, type Fact, toFact } from "tabwire/facts";
import { equal } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { fact, factError } from "../../codes.ts";
import { projectsOf } from "../../projects/projects.ts";
import type { Studio } from "../../studio.ts";
import { withTexts, writtenIn } from "./annotation-texts.ts";
import { columnChoices } from "./columns.ts";
import { runAndNote } from "./current.ts";
import { fittingCode, followsData, isElsewhere } from "./extent.ts";
import type { Input, Recipe } from "./format.ts";
import { type BoundInput, isOtherFile, misfit, savedIn } from "./inputs.ts";
import { copiesOfSample, sampleBlob, sampleFor } from "./samples.ts";
import { inWords } from "./translation.ts";

/** How a recipe is to meet other tables than those that it was made from. */
export interface Choices {
  /** A dataset's id for each input's that does not take its sample. */
  tables: ReadonlyMap<string, string>;
  /** By input: the table's own column for each of the recipe's. */
  columns?: ReadonlyMap<string, Record<string, string>>;
  /** By an annotation's id: another text, or an empty one to leave it out. */
  texts?: ReadonlyMap<string, string>;
}

export interface Replayed {
  steps: { step: number; label: string; report: Report }[];
  /** What was done differently from the recipe. */
  notes: string[];
  /** Which step stopped it, and why. */
  failure?: Fact;
}

export const tablesIn = (datasets: DatasetInfo[]): DatasetInfo[] =>
  datasets.filter(({ origin }) => origin === "file");

/** The inputs that have a sample, and are given another table. */
export async function replacedSamples(
  studio: Studio,
  { inputs }: Recipe,
  tables: Choices["tables"],
) {
  const replaced: Input[] = [];
  for (const input of inputs.filter(sampleFor)) {
    const table = tables.get(input.id);
    if (table && !(await copiesOfSample(studio, input)).includes(table)) replaced.push(input);
  }
  return replaced;
}

const stemOf = (id: string): string => id.replace(/\d+$/, "");

/** The axes of a sample's chart are named after the columns that take its place. */
function withOwnAxes(code: string, [input]: Input[], { columns }: Choices): string {
  const titled = (_: string, head: string, field: string) =>
    head + JSON.stringify(columns?.get(input?.id ?? "")?.[field] ?? field);
  return input ? code.replace(/(field: "(\w+)"[^{}]*title: )"[^"]*"/g, titled) : code;
}

class Replay {
  /** Shared by all of its steps, so that undoing a turn takes back the whole recipe. */
  private readonly turn = `recipe-${nanoid()}`;
  /** Derived datasets are numbered as they are made, so their ids differ from run to run. */
  private readonly renamed = new Map<string, string>();
  private readonly result: Replayed = { steps: [], notes: [] };

  constructor(
    private readonly studio: Studio,
    private readonly recipe: Recipe,
    private readonly choices: Choices,
    private readonly signal = projectsOf(studio).leaving,
  ) {}

  async run(progress: (share: number) => void): Promise<Replayed> {
    const { session } = this.studio;
    await session.refresh();
    const saved = session.save();
    const failure = await this.draw(progress).catch((error) => toFact(error));
    if (failure === undefined) return this.result;
    if (this.signal.aborted) return { ...this.result, failure };
    const { steps, position } = saved.history;
    const known = new Set(steps.map(({ id }) => id));
    const isAlone = session.history.steps.every(
      ({ id, turn }) => turn === this.turn || known.has(id),
    );
    // What else was done meanwhile must stay in the history, where Redo finds it.
    await (isAlone ? session.load(saved) : session.goTo(steps[position - 1]?.id ?? null));
    return { ...this.result, failure };
  }

  /** Gives why it stopped, if it did. */
  private async draw(progress: (share: number) => void): Promise<Fact | undefined> {
    const { studio, turn, signal, result } = this;
    const replaced = await replacedSamples(studio, this.recipe, this.choices.tables);
    const bindings = await this.bind();
    const start = {
      label: t("Start “{name}”", { name: inWords(this.recipe.title) }),
      turn,
      signal,
    };
    await studio.edit(start, "startRecipe", bindings, !studio.headless);
    const tables = await studio.call("listDatasets");
    const bound = this.recipe.inputs.flatMap((input) =>
      tables.flatMap((table) => (table.id === input.id ? { input, table } : [])),
    );
    const [fault] = bound
      .flatMap(({ input, table }) => this.faultOf(input, table) ?? [])
      .sort((a, b) => a.step - b.step);
    if (fault) return this.stoppedAt(fault.step, fault.cause);

    const others = bound.filter(({ input, table }) =>
      sampleFor(input)
        ? replaced.includes(input)
        : table.guesses?.file !== (input.guesses?.file ?? ""),
    );
    const isNewData = others.some(({ input, table }) => isOtherFile(input, table));
    const recipe = withTexts(this.recipe, this.texts(replaced.length > 0, isNewData));
    const otherIds = others.map(({ input }) => input.id);
    const hasMoved = others.some(
      ({ input, table: { bounds } }) =>
        sampleFor(input) || (input.extent && bounds && isElsewhere(input.extent, bounds)),
    );
    let isViewWritten = true;
    for (const [index, { label, code, makes = [] }] of recipe.steps.entries()) {
      progress(index / recipe.steps.length);
      const [known, camera] = [this.drawn(), studio.map?.camera];
      const report = await this.runCode(
        this.withNewIds(withOwnAxes(code, replaced, this.choices)),
        inWords(label),
      );
      result.steps.push({ step: index + 1, label, report });
      const [cause, line] = [errorOf(report), report.error?.line];
      if (cause)
        return this.stoppedAt(index, line ? fact("at-line", { cause, line: String(line) }) : cause);
      const made = this.drawn().filter((id) => !known.includes(id));
      // A drawing keeps a table that it would only make again.
      const kept = (id: string) => known.findLast((one) => stemOf(one) === stemOf(id));
      for (const [at, id] of makes.entries()) this.renamed.set(id, made[at] ?? kept(id) ?? id);

      const movedView = !equal(camera, studio.map?.camera);
      if (movedView) isViewWritten = !followsData(code);
      const isDue = movedView || index === recipe.steps.length - 1;
      if (isDue && isViewWritten && others.length > 0) await this.follow(otherIds, hasMoved);
    }
    return undefined;
  }

  /** All that is written of a sample is untrue of another table, and so are any table's figures. */
  private texts(isForSample: boolean, isNewData: boolean): Map<string, string> {
    const given = this.choices.texts ?? new Map();
    const left = writtenIn(this.recipe).filter(
      (one) => !given.has(one.id) && (isForSample || (isNewData && one.hasFigures)),
    );
    const subject = isForSample ? "the sample" : "another table";
    for (const { id, text } of left)
      this.result.notes.push(
        `Left out "${id}", which tells of ${subject}: ${JSON.stringify(text)}`,
      );
    return new Map([...left.map(({ id }): [string, string] => [id, ""]), ...given]);
  }

  private faultOf(input: Input, table: DatasetInfo) {
    // A table from Python is no file to its owner.
    const name =
      table.guesses?.format === "arrow" ? table.name.replace(/\.arrow$/, "") : table.name;
    const fault = misfit(this.recipe, input, { ...table, name });
    if (!fault || !this.studio.headless) return fault;
    const pairs = columnChoices(input, table).flatMap((it) =>
      it.guess ? [[it.name, it.guess]] : [],
    );
    if (pairs.length === 0) return fault;
    const options = pairs.map((pair) => `--column ${JSON.stringify(pair.join("="))}`);
    const entries = pairs.map((pair) => pair.map((it) => JSON.stringify(it)).join(": "));
    const message = `${fault.cause.message} Try ${options.join(" ")}`;
    const params = { cause: fault.cause, guesses: `{${entries.join(", ")}}` };
    return { ...fault, cause: { message, code: "try-columns", params } };
  }

  /** Brings the data into view: what is drawn or, before anything is, one of `tables`. */
  private async follow(tables: string[], always: boolean): Promise<void> {
    const subject = await this.studio.call("subjectOfMap", tables);
    if (!subject || (subject.isInView && !always)) return;
    const label = t("Bring the data into view");
    const { changes } = await this.runCode(fittingCode(subject.id), label);
    const note = "The view follows the data, and not the recipe.";
    if (changes[0] && !this.result.notes.includes(note)) this.result.notes.push(note);
  }

  private runCode(code: string, label: string): Promise<Report> {
    return runAndNote(this.studio, { code, label, turn: this.turn, signal: this.signal });
  }

  private async bind(): Promise<BoundInput[]> {
    const { tables, columns } = this.choices;
    const bindings: BoundInput[] = [];
    for (const input of this.recipe.inputs) {
      const { id, options, guesses } = input;
      const dataset = tables.get(id) ?? (await this.openSample(input));
      bindings.push({ id, dataset, options, guesses, aliases: columns?.get(id) });
    }
    return bindings;
  }

  private async openSample(input: Input): Promise<string> {
    const { studio, turn, signal } = this;
    const file = sampleFor(input);
    if (!file) {
      const columns = Object.keys(input.columns).join(", ") || "any";
      throw factError("recipe-needs-table", { file: input.file, columns });
    }
    const [match] = await copiesOfSample(studio, input);
    const opening = { label: t("Open {name}", { name: file }), turn, signal };
    return match ?? (await studio.edit(opening, "openDataset", await sampleBlob(file), file)).id;
  }

  private drawn(): string[] {
    const saved = savedIn(this.studio.session.state?.datasets);
    return saved.flatMap(({ id, origin }) => (origin === "drawn" ? id : []));
  }

  private withNewIds(code: string): string {
    const suffix = (id: string): string => id.slice(id.indexOf("~"));
    const suffixes = new Map([...this.renamed].map(([old, now]) => [suffix(old), suffix(now)]));
    return code.replace(/~[a-z]+\d+/g, (found) => suffixes.get(found) ?? found);
  }

  private stoppedAt(index: number, cause: Fact): Fact {
    const { steps } = this.recipe;
    const label = inWords(steps[index]?.label ?? "");
    return fact("recipe-stopped", { at: index + 1, count: steps.length, label, cause });
  }
}

export function replay(
  studio: Studio,
  recipe: Recipe,
  choices: Choices,
  progress: (share: number) => void = () => {},
): Promise<Replayed> {
  return new Replay(studio, recipe, choices).run(progress);
}
