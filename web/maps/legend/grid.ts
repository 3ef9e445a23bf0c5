/** The key to colours that depend on two variables. No I/O. */

import { uniqBy } from "es-toolkit";
import { columnsOf, type Reading } from "./expression.ts";
import { type Body, MOST_ROWS } from "./legend.ts";
import { type Context, colorAt, type Sample, samplesOf } from "./scales.ts";

const MOST_COLUMNS = 12;

function samplesFor(reading: Reading, context: Context): Sample[] {
  const { column = "", stops, categories } = reading;
  if (stops.length > 0) return stops.map((value) => ({ value, label: context.say(value) }));
  const samples = samplesOf(reading, context);
  if (context.facts || categories.join() !== "true") return samples;
  // A comparison of two columns, which the column's name spells out.
  return samples.map((sample) => (sample.value === true ? { ...sample, label: column } : sample));
}

/** Undefined unless there are two variables, each with few enough values to show. */
export function gridOf(
  whole: Reading,
  contextOf: (reading: Reading) => Context,
  hasGaps: (reading: Reading) => boolean,
): (Body & { name: string }) | undefined {
  const variables = columnsOf(whole.expression).map((column) => whole.along(column, {}));
  const isNamed = ({ breaks, stops }: Reading): number =>
    Number(breaks.length + stops.length === 0);
  const [down, across, third] = variables.sort((a, b) => isNamed(b) - isNamed(a));
  if (!down?.column || !across?.column || third) return undefined;
  const [name, other] = [down.column, across.column];
  const { zoom, say, word } = contextOf(across);
  const inLine = (value: unknown): Reading => whole.along(other, { [name]: value });
  // Which side a break falls on shows only in rows that have both values.
  const some = samplesFor(across, contextOf(across)).at(-1)?.value;
  const lines = samplesFor(whole.along(name, { [other]: some }), contextOf(down));
  const columns = samplesFor(inLine(lines[0]?.value), contextOf(across));
  if (lines.length === 0 || lines.length > MOST_ROWS) return undefined;
  if (columns.length === 0 || columns.length > MOST_COLUMNS) return undefined;

  const cells = lines.flatMap((line) =>
    columns.map(({ value, label }) => ({
      label: `${line.label}, ${label}`,
      color: colorAt(inLine(line.value), value, zoom),
    })),
  );
  const gaps = [
    ...(hasGaps(down) ? [{ of: name, color: colorAt(inLine(undefined), some, zoom) }] : []),
    ...(hasGaps(across) ? lines : []).map(({ value, label }) => ({
      of: label,
      color: colorAt(inLine(value), undefined, zoom),
    })),
  ];
  const missing = uniqBy(gaps, ({ color }) => color).map(({ of, color }, at) => ({
    label: at === 0 ? word("No data") : `${word("No data")} (${of})`,
    color,
  }));
  const labels = (samples: Sample[]): string[] => samples.map(({ label }) => label);
  const isClassed = across.stops.length === 0 && across.breaks.length > 0;
  const grid = {
    ...{ across: other, lines: labels(lines), columns: labels(columns) },
    ...(isClassed && { edges: across.breaks.map(say) }),
  };
  return { name, grid, rows: [...cells, ...missing] };
}
