/** Runs a recipe's steps, each as a transaction, until one fails. No model takes part. */

import { nanoid } from "nanoid";
import type { Report } from "tabwire";
import type { DatasetInfo } from "tabwire/datasets";
import samples from "../../../sample_data/samples.json";
import { fetchAsset } from "../assets.ts";
import { projectsOf } from "../projects/projects.ts";
import type { Studio } from "../studio.ts";
import { runAndNote } from "./current.ts";
import type { Input, Recipe } from "./format.ts";
import { type BoundInput, matched, misfit, savedIn } from "./inputs.ts";

export interface Replayed {
  steps: { step: number; label: string; report: Report }[];
  /** Which step stopped it, and why. */
  failure?: string;
}

export const sampleFor = ({ sample, file }: Input): string | undefined =>
  sample ? samples.find((candidate) => candidate.file === file)?.file : undefined;

export const tablesIn = (datasets: DatasetInfo[]): DatasetInfo[] =>
  datasets.filter(({ origin }) => origin === "file");

class Replay {
  /** Shared by all of its steps, so that undoing a turn takes back the whole recipe. */
  private readonly turn = `recipe-${nanoid()}`;
  /** Derived datasets are numbered as they are made, so their ids differ from run to run. */
  private readonly renamed = new Map<string, string>();

  constructor(
    private readonly studio: Studio,
    private readonly recipe: Recipe,
    private readonly signal = projectsOf(studio).leaving,
  ) {}

  async run(chosen: Map<string, string>, onStep: (index: number) => void): Promise<Replayed> {
    const { studio, recipe, turn, signal } = this;
    const bindings = await this.bind(chosen);
    const startedAt = studio.session.history.steps.at(-1)?.id;
    const start = { label: `Start “${recipe.title}”`, turn, signal };
    await studio.edit(start, "startRecipe", bindings, !studio.headless);
    const tables = await studio.call("listDatasets");
    const [fault] = recipe.inputs
      .flatMap((input) =>
        tables.flatMap((table) => (table.id === input.id && misfit(recipe, input, table)) || []),
      )
      .sort((a, b) => a.step - b.step);
    if (fault) {
      // Nothing was drawn, so the map that was there comes back.
      if (studio.session.history.steps.at(-1)?.id !== startedAt) await studio.session.undo();
      return { steps: [], failure: this.stoppedAt(fault.step, fault.cause) };
    }

    const steps: Replayed["steps"] = [];
    for (const [index, { label, code, makes = [] }] of recipe.steps.entries()) {
      onStep(index);
      const known = this.drawn();
      const report = await runAndNote(studio, { code: this.withNewIds(code), label, turn, signal });
      steps.push({ step: index + 1, label, report });
      if (report.error) {
        const { message, line } = report.error;
        return {
          steps,
          failure: this.stoppedAt(index, line ? `${message} (line ${line})` : message),
        };
      }
      const made = this.drawn().filter((id) => !known.includes(id));
      for (const [at, id] of makes.entries()) this.renamed.set(id, made[at] ?? id);
    }
    return { steps };
  }

  private async bind(chosen: Map<string, string>): Promise<BoundInput[]> {
    const bindings: BoundInput[] = [];
    for (const input of this.recipe.inputs) {
      const dataset = chosen.get(input.id) ?? (await this.openSample(input));
      bindings.push({ id: input.id, dataset, options: input.options, guesses: input.guesses });
    }
    return bindings;
  }

  private async openSample(input: Input): Promise<string> {
    const file = sampleFor(input);
    if (!file) {
      const how = this.studio.headless ? "Give it with --open" : "Open one first";
      const columns = Object.keys(input.columns).join(", ") || "any";
      throw new Error(`The recipe needs a table like ${input.file} (columns: ${columns}). ${how}.`);
    }
    const blob = await fetchAsset(`samples/${file}`);
    const open: { id: string; name: string; data?: { blob?: Blob } }[] = savedIn(this.datasets());
    const twin = open.find(({ name, data }) => name === file && data?.blob?.size === blob.size);
    const opening = { label: `Open ${file}`, turn: this.turn, signal: this.signal };
    return twin?.id ?? String((await this.studio.edit(opening, "openDataset", blob, file))?.id);
  }

  private datasets(): unknown {
    return this.studio.session.state?.datasets;
  }

  private drawn(): string[] {
    return savedIn(this.datasets()).flatMap(({ id, origin }) => (origin === "drawn" ? id : []));
  }

  private withNewIds(code: string): string {
    const suffix = (id: string): string => id.slice(id.indexOf("~"));
    const suffixes = new Map([...this.renamed].map(([old, now]) => [suffix(old), suffix(now)]));
    return code.replace(/~[a-z]+\d+/g, (found) => suffixes.get(found) ?? found);
  }

  private stoppedAt(index: number, cause: string): string {
    const { steps } = this.recipe;
    return `Stopped at step ${index + 1} of ${steps.length}, "${steps[index]?.label}": ${cause}`;
  }
}

/** `chosen` gives a dataset's id for each input's. Left out, the open tables are matched to them. */
export async function replay(
  studio: Studio,
  recipe: Recipe,
  chosen?: Map<string, string>,
  onStep: (index: number) => void = () => {},
): Promise<Replayed> {
  const tables = tablesIn(await studio.call("listDatasets"));
  return new Replay(studio, recipe).run(chosen ?? matched(recipe.inputs, tables), onStep);
}
