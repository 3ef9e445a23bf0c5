import type { Legend } from "./legend.ts";

/** `plain` is the same legend without a locale, so that `labels` outlast a change of language. */
export function reworded(legend: Legend, plain: Legend, labels: Record<string, string>): Legend {
  const words = new Map(Object.entries(labels));
  const say = (label: string, original = label): string =>
    words.get(label) ?? words.get(original) ?? label;
  const each = <T extends { label: string }>(items: T[], originals?: T[]): T[] =>
    items.map((item, at) => ({ ...item, label: say(item.label, originals?.[at]?.label) }));
  const { ramp, grid } = legend;
  const rows = each(legend.rows, plain.rows);
  if (ramp)
    return { ...legend, rows, ramp: { ...ramp, ticks: each(ramp.ticks, plain.ramp?.ticks) } };
  if (!grid) return { ...legend, rows };

  const lines = grid.lines.map((label, at) => say(label, plain.grid?.lines[at]));
  const columns = grid.columns.map((label, at) => say(label, plain.grid?.columns[at]));
  const cells = lines.flatMap((line) => columns.map((column) => `${line}, ${column}`));
  const edges = columns.join() === grid.columns.join() ? grid.edges : undefined;
  return {
    ...legend,
    grid: { across: say(grid.across), lines, columns, ...(edges && { edges }) },
    rows: rows.map((row, at) => ({ ...row, label: cells[at] ?? row.label })),
  };
}
