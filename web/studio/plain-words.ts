/** Facts in the person's words and language. No I/O. */

import { groupBy, uniq } from "es-toolkit";
import type { Report } from "tabwire";
import { codes, type Fact, factOf, forPerson, toFact } from "tabwire/facts";
import { t } from "tabwire/ui";
import { codes as ownCodes } from "./codes.ts";

const CODES = { ...codes, ...ownCodes };
/** For a page whose reader is no person at the studio, but has words of its own. */
export const reword = (words: Record<string, string>): unknown => Object.assign(CODES, words);

const MOST_NAMED = 3;
/** These come and go with layers, and then mean nothing more to a reader. */
const IMPLIED: unknown[] = [
  "source-changed",
  "metadata-changed",
  "derived-table-removed",
] satisfies (keyof typeof codes)[];

/** A table that was made from another has its id, with `~join1` or the like added. */
const withoutSuffixes = (text: string): string => text.replace(/(?<=\S)(~[a-z]+\d+)+/g, "");

/** Takes a fact, an error or anything that the stage sent. What has no code stays as it is. */
export function plainWords(said: unknown): string {
  const fact = toFact(said);
  return fact.code ? withoutSuffixes(forPerson(fact, CODES, t)) : fact.message;
}

/** Why the field with this `label` does not take a value. */
export const refusalOf = (label: string, refusal: Fact): string =>
  plainWords({ ...refusal, params: { ...refusal.params, label } });

function layersOf({ params }: Fact): string[] {
  return Array.isArray(params?.layers) ? params.layers : [];
}

/** One sentence for all the layers that changed in one way. */
function layersSentence(alike: Fact[]): string {
  const ids = uniq(alike.flatMap(layersOf));
  const names = ids.slice(0, MOST_NAMED).map((id) => `“${id}”`);
  const list = new Intl.ListFormat(/^zh/i.test(document.documentElement.lang) ? "zh" : "en-GB");
  const layers = list.format(ids.length > MOST_NAMED ? [...names, t("other layers")] : names);
  return plainWords({ ...alike[0], params: { layers } });
}

/** What a run or a step changed, in a few sentences. */
export function plainChanges({ changes, facts }: Pick<Report, "changes" | "facts">): string[] {
  const all = changes.map((line) => toFact(factOf(line, facts)));
  const ofLayers = all.filter((one) => layersOf(one).length > 0);
  const groups = groupBy(ofLayers, ({ code }) => `code ${code}`);
  const said = all
    .filter(({ code }) => ofLayers.length === 0 || !IMPLIED.includes(code))
    .map((one) => {
      const alike = groups[`code ${one.code}`];
      return alike ? layersSentence(alike) : plainWords(one);
    });
  return uniq(said);
}

/** For `<tabwire-chat>`. What has no code is for whoever wrote the code, and stays folded away. */
export function explain(report: Report) {
  const { problems, error, facts } = report;
  const words = (line: string, otherwise: string): string => {
    const fact = factOf(line, facts);
    // An older report has only its sentences.
    return fact.code || !facts ? plainWords(fact) : otherwise;
  };
  return {
    changes: plainChanges(report),
    problems: uniq(problems.map((line) => words(line, t("There is a warning under the details.")))),
    ...(error && {
      error: words(error.message, t("The code met an error, which is under the details.")),
    }),
  };
}
