/** A recipe as text: JavaScript, parted into steps by lines that start with `//: `. No I/O. */

import {
  type ColumnType,
  type DatasetInfo,
  FORMAT_1_OPTIONS,
  type ReadOptions,
} from "tabwire/datasets";
import { type Message, messageOf } from "tabwire/facts";
import { type Bounds, isRecord, parsedOrNothing } from "tabwire/maps/style";
import { factError } from "../../codes.ts";

export interface Input {
  /** What the steps call it. */
  id: string;
  file: string;
  /** The columns that the steps name. */
  columns: Record<string, ColumnType>;
  /** Whether its rows have locations. */
  located?: boolean;
  /** Where they were: west, south, east and north. */
  extent?: Bounds;
  /** What the person chose about reading it. */
  options?: ReadOptions;
  /** How it was read. The same file is read just so, and another where it leaves a doubt. */
  guesses?: Partial<NonNullable<DatasetInfo["guesses"]>>;
  /** Whether the sample of that file name stands in when no table is given. */
  sample?: boolean;
}

export interface RecipeStep {
  label: string;
  code: string;
  /** The ids that its derived datasets had, where later steps use them. */
  makes?: string[];
}

export interface Recipe {
  title: string;
  about?: string;
  inputs: Input[];
  /** What was done to the map that the steps cannot do again. */
  gaps: Message[];
  steps: RecipeStep[];
  /** Before format 3, a title with a year in it stayed on any table, and so it still does. */
  keepsYears?: boolean;
}

/** Format 3 added `geo.expect` and `theme` to what the steps may call. */
const FORMAT = 3;
const HEAD = "//: tabwire recipe ";

export const isRecipe = (start: string): boolean => start.trimStart().startsWith(HEAD);

export function recipeText({ title, about, inputs, gaps, steps }: Recipe): string {
  const line = (name: string, text: string): string => `//: ${name} ${text.replace(/\s/g, " ")}`;
  const json = (name: string, value: unknown): string => `//: ${name} ${JSON.stringify(value)}`;
  const head = [
    HEAD + FORMAT,
    line("title", title),
    ...(about ? [line("about", about)] : []),
    ...inputs.map((input) => json("input", input)),
    ...gaps.map((gap) => line("gap", messageOf(gap))),
  ];
  const parts = steps.map(({ label, code, makes }) => [
    line("step", label),
    ...(makes ? [json("makes", makes)] : []),
    // A line of the code that looks like one of these gains a colon, and loses it when read.
    code.trimEnd().replace(/(^|\n)\/\/:/g, "$1//::"),
  ]);
  return `${[head, ...parts].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function isInput(value: unknown): value is Input {
  if (!isRecord(value) || typeof value.id !== "string" || typeof value.file !== "string")
    return false;
  const { extent = [0, 0, 0, 0] } = value;
  if (!Array.isArray(extent) || extent.length !== 4 || !extent.every(Number.isFinite)) return false;
  return isRecord(value.columns) && isRecord(value.options ?? {}) && isRecord(value.guesses ?? {});
}

export function parseRecipe(text: string): Recipe {
  if (!isRecipe(text)) throw factError("not-a-recipe", { head: HEAD + FORMAT });
  const [head = "", ...lines] = text.trimStart().split(/\r?\n/);
  const format = Number(head.slice(HEAD.length));
  if (![1, 2, FORMAT].includes(format)) throw factError("recipe-newer", { format: FORMAT });
  const recipe: Recipe = { title: "Recipe", inputs: [], gaps: [], steps: [] };
  if (format < 3) recipe.keepsYears = true;
  for (const [index, line] of lines.entries()) {
    const at = { line: String(index + 2) };
    const [, name, rest = ""] = /^\/\/: (\w+) ?(.*)$/s.exec(line) ?? [];
    const step = recipe.steps.at(-1);
    if (name === "title" || name === "about") recipe[name] = rest;
    else if (name === "gap") recipe.gaps.push(rest);
    else if (name === "step") recipe.steps.push({ label: rest, code: "" });
    else if (name === "input") {
      const input = parsedOrNothing(rest);
      if (!isInput(input)) throw factError("recipe-bad-input", at);
      const { guesses, options, ...same } = input;
      const isFormat1 = format === 1 || guesses?.rules === 1;
      recipe.inputs.push(
        isFormat1 ? { ...same, options: { ...FORMAT_1_OPTIONS, ...options } } : input,
      );
    } else if (name === "makes") {
      const ids = parsedOrNothing(rest);
      if (!step || !Array.isArray(ids)) throw factError("recipe-bad-makes", at);
      step.makes = ids.map(String);
    } else if (name) throw factError("recipe-bad-word", { ...at, name });
    else if (step) step.code += `${line.replace(/^\/\/::/, "//:")}\n`;
    else if (line.trim() && !line.startsWith("//")) throw factError("recipe-early-code", at);
  }
  if (recipe.steps.length === 0) throw factError("recipe-stepless");
  for (const step of recipe.steps) step.code = step.code.trimEnd();
  // In those days "dots" was another word for "points", also with a size.
  for (const step of format < 3 ? recipe.steps : [])
    step.code = step.code.replace(/(\bkind["']?\s*:\s*["'`])dots(?=["'`])/g, "$1points");
  // A first drawing brought no frame in those days.
  const first = recipe.steps.find(({ code }) => code.includes("geo.draw("));
  if (format < 3 && first) first.code = `theme.set({ frame: false }); ${first.code}`;
  return recipe;
}
