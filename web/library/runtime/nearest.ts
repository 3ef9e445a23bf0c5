import { distance } from "fastest-levenshtein";
import { fact } from "./codes.ts";
import type { Fact } from "./facts.ts";

/** The candidate that `name` is most likely a misspelling of, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, wanted.length * 0.4) + 0.5;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const within = Math.min(wanted.length, known.length) > 2;
    const contained = within && (known.includes(wanted) || wanted.includes(known));
    const edits = distance(wanted, known);
    const cost = contained ? Math.min(edits, 2 + edits / 1000) : edits;
    if (cost < least && cost < Math.max(wanted.length, known.length)) {
      [best, least] = [candidate, cost];
    }
  }
  return best;
}

/** A sentence that points from an unknown name to the real ones. */
export function suggestion(name: string, candidates: readonly string[]): Fact {
  const match = nearest(name, candidates);
  if (match !== undefined) return fact("did-you-mean", { name: JSON.stringify(match) });
  if (candidates.length === 0) return fact("there-are-none");
  const shown = candidates.slice(0, 12).map((candidate) => JSON.stringify(candidate));
  const rest = candidates.length - shown.length;
  return fact("there-are", { names: shown.join(", ") + (rest > 0 ? ` and ${rest} more` : "") });
}

export const suggest = (name: string, candidates: readonly string[]): string =>
  suggestion(name, candidates).message;
