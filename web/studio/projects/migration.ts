/** Brings a project of format 1 up to date. No I/O. */

import type { HistoryStep, SavedWork, State, Turn } from "tabwire";

/** Format 1 kept no more steps than this, and did not note when it let older ones go. */
const MOST_STEPS = 500;

/** One word for each file that the person has brought, as it is read in that state. */
function filesIn({ datasets, basemap, map }: State): string[] {
  const tables: Record<string, unknown>[] = [Object(datasets).datasets ?? []].flat();
  return [
    ...tables.flatMap((table) => (table?.origin === "file" ? `table ${table.version}` : [])),
    ...Object.keys(Object(basemap).files ?? {}).map((name) => `tiles ${name}`),
    ...Object.keys(Object(map).images ?? {}).filter((id) => id.startsWith("own-")),
  ];
}

function bringsFile({ by, label, turn, before, after }: HistoryStep): boolean {
  if (by !== "person" || turn || label.startsWith("Back to before")) return false;
  const known = new Set(filesIn(before));
  return filesIn(after).some((file) => !known.has(file));
}

/**
 * Format 1 had no branches: a step that was undone went with the next edit, so a run that changed
 * something and has no step was undone. Nor did it mark the steps that opened or corrected a file.
 */
export function historyOfFormat1(
  { steps, position }: SavedWork["history"],
  turns: Turn[],
): SavedWork["history"] {
  const known = new Set(steps.map(({ id }) => id));
  const gone = turns.flatMap(({ id, entries }) =>
    entries.flatMap((entry, at) => {
      const hasChanged = entry.kind === "call" && entry.report?.ok && entry.report.changes[0];
      return hasChanged && !known.has(`${id}:${at}`) ? `${id}:${at}` : [];
    }),
  );
  return {
    steps: steps.map((step) => (bringsFile(step) ? { ...step, spared: true } : step)),
    position,
    ...(steps.length < MOST_STEPS ? { undone: gone } : { dropped: gone.length }),
  };
}
