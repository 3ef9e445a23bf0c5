/** Says what a run changed in a few sentences, with the names that the person knows. */

import { uniq } from "es-toolkit";
import type { Report } from "tabwire";
import type { DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { plainWords, withoutSuffixes } from "./plain-words.ts";

type Tables = readonly Pick<DatasetInfo, "id" | "name">[];

const MOST_NAMED = 3;

/** The sentence for what a line says of a layer. Layers that get the same one share it. */
function layerSentence(what: string): ((layers: string) => string) | undefined {
  const kinds: [RegExp, (layers: string) => string][] = [
    [/^added/, (layers) => t("Drew {layers}.", { layers })],
    [/^removed/, (layers) => t("Removed {layers}.", { layers })],
    [/^moved/, (layers) => t("Moved {layers} among the layers.", { layers })],
    [/^visibility: .*"none"$/, (layers) => t("Hid {layers}.", { layers })],
    [/^visibility:/, (layers) => t("Showed {layers}.", { layers })],
    [/^(filter|m..zoom):/, (layers) => t("Changed what shows of {layers}.", { layers })],
    [/^\S+-color:/, (layers) => t("Recoloured {layers}.", { layers })],
    [/^\S+-(radius|width|size|height):/, (layers) => t("Resized {layers}.", { layers })],
    [/^text-/, (layers) => t("Changed the labels of {layers}.", { layers })],
    [/^/, (layers) => t("Restyled {layers}.", { layers })],
  ];
  return kinds.find(([pattern]) => pattern.test(what))?.[1];
}

function layerSentences(lines: string[]): string[] {
  const groups = new Map<string, { say(layers: string): string; ids: string[]; more: number }>();
  for (const line of lines) {
    const [, one, count, some = "", what = ""] =
      /^(?:layer "(.*?)"|(\d+) layers \((".*?"(?:, …)?)\)) (.*)/s.exec(line) ?? [];
    const say = what && layerSentence(what);
    if (!say) continue;
    const ids = one === undefined ? [...some.matchAll(/"(.*?)"/g)].map(([, id = ""]) => id) : [one];
    const group = groups.get(say("")) ?? { say, ids: [], more: 0 };
    const more = Math.max(group.more, Number(count ?? 1) - ids.length);
    groups.set(say(""), { say, ids: uniq([...group.ids, ...ids]), more });
  }
  const list = new Intl.ListFormat(/^zh/i.test(document.documentElement.lang) ? "zh" : "en-GB");
  return [...groups.values()].map(({ say, ids, more }) => {
    const names = ids.slice(0, MOST_NAMED).map((id) => `“${withoutSuffixes(id)}”`);
    const hasOthers = more > 0 || ids.length > MOST_NAMED;
    return say(list.format(hasOthers ? [...names, t("other layers")] : names));
  });
}

function tableSentence(line: string, tables: Tables): string {
  const [, id = "", what = "", rows = ""] =
    /^dataset "(.*)":? (.*?)(?: \((\S+) rows?\))?$/.exec(line) ?? [];
  const [root = "", making] = id.split("~");
  const names = { name: String(tables.find((table) => table.id === root)?.name ?? root), rows };
  // A table that was made from another comes and goes with the layers that draw it.
  if (what === "removed") return making ? "" : t("Removed the table {name}.", names);
  if (what.includes("old values"))
    return t("A table made from {name} keeps its old values.", names);
  if (what !== "added") return t("Updated the table {name}.", names);
  if (making?.startsWith("join")) return t("Matched rows of {name}: {rows}.", names);
  return making
    ? t("Made a table from {name}. Rows: {rows}.", names)
    : t("Added the table {name}. Rows: {rows}.", names);
}

function otherSentence(line: string): string {
  const kinds: [RegExp, string][] = [
    [/^camera:/, t("Moved the view.")],
    [/^style\.name:/, t("Changed the basemap.")],
    [/projection/, t("Changed the projection.")],
    [/^annotation \((sub)?title\) removed/, t("Removed a title.")],
    [/^annotation \((sub)?title\)/, t("Wrote a title.")],
    [/^annotation \(chart\)/, t("Changed the charts on the map.")],
    [/^annotation/, t("Changed the notes and marks on the map.")],
    [/^feature state/, t("Changed the look of single features.")],
    [/^legend/, t("Changed the legend.")],
    [/^tooltip/, t("Changed the tooltips.")],
    [/^time slider|^map\.globalState\W+tabwire:(since|until)/, t("Changed the time slider.")],
    [/^image "/, t("Changed the icons.")],
    [/^(source|tile file) "/, t("Changed where the map's data comes from.")],
    [/^… and \d+ more/, t("There is more under the details.")],
    [/^(style|map)\b/, t("Changed the map's settings.")],
  ];
  return kinds.find(([pattern]) => pattern.test(line))?.[1] ?? withoutSuffixes(line);
}

export function plainChanges(lines: readonly string[], tables: Tables): string[] {
  const ofTables = lines.filter((line) => line.startsWith('dataset "'));
  const ofLayers = lines.filter((line) => /^(layer "|\d+ layers \()/.test(line));
  const rest = lines.filter((line) => !ofTables.includes(line) && !ofLayers.includes(line));
  // Sources and settings come along with layers, and mean nothing more to a reader.
  const isImplied = (line: string): boolean =>
    ofLayers.length > 0 && /^(source "|style\.metadata)/.test(line);
  const said = [
    ...ofTables.map((line) => tableSentence(line, tables)),
    ...layerSentences(ofLayers),
    ...rest.filter((line) => !isImplied(line)).map(otherSentence),
  ];
  return uniq(said.filter(Boolean));
}

/** For the `explain` of `<tabwire-chat>`. */
export const explainer =
  (tables: Tables) =>
  ({ changes, problems, error }: Report) => ({
    changes: plainChanges(changes, tables),
    problems: uniq(problems.map(plainWords)),
    ...(error && { error: plainWords(error.message) }),
  });
