/** Code that does to a style what one of the studio's own actions did. No I/O. */

import { mapValues, omit } from "es-toolkit";
import type { MapSnapshot } from "tabwire/maplibre";
import { DRAWINGS, equal } from "tabwire/maps/style";
import { literal, restyling } from "../../edit-code.ts";

/** For `depth` levels, an object that both have is changed key by key, and not replaced. */
function assignments(target: string, before: object, after: object, depth = 0): string[] {
  const [olds, news] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...olds.keys(), ...news.keys()])].flatMap((key) => {
    if (equal(olds.get(key), news.get(key))) return [];
    const place = `${target}[${literal(key)}]`;
    if (depth > 0 && olds.has(key) && news.has(key))
      return assignments(place, olds.get(key), news.get(key), depth - 1);
    return news.has(key) ? `${place} = ${literal(news.get(key))};` : `delete ${place};`;
  });
}

type Drawn = Pick<MapSnapshot, "style" | "data">;

/** A `data:` address holds the rows themselves, which no recipe does. */
export const isLink = (data: unknown): boolean => typeof data === "string" && !/^data:/i.test(data);

const sourcesOf = ({ style, data }: Drawn): object =>
  mapValues(style.sources, (source, id) =>
    isLink(data[id]) ? { ...source, data: data[id] } : source,
  );

/** What did not change is not spelt out, so colours that were computed from data stay computed. */
export function styleCode(before: Drawn, after: Drawn): string | undefined {
  const { layers: olds, sources: _, metadata: oldNotes = {}, ...oldRoot } = before.style;
  const { layers: news, sources: __, metadata: newNotes = {}, ...newRoot } = after.style;
  // A drawing notes for itself what is done to its layers.
  const notes = assignments(
    "style.metadata",
    omit(oldNotes, [DRAWINGS]),
    omit(newNotes, [DRAWINGS]),
  );
  const lines = [
    ...assignments("style", oldRoot, newRoot),
    ...(notes.length > 0 ? ["style.metadata ??= {};", ...notes] : []),
    // Replacing a source would drop its inline data, which is not in a snapshot's style.
    ...assignments("style.sources", sourcesOf(before), sourcesOf(after), 1),
  ];
  if (!equal(olds, news)) {
    const entries = news.map((layer) =>
      olds.some((old) => equal(old, layer)) ? `layer(${literal(layer.id)})` : literal(layer),
    );
    lines.push(
      "const layer = (id) => style.layers.find((one) => one.id === id);",
      `style.layers = [\n${entries.map((entry) => `  ${entry},\n`).join("")}];`,
    );
  }
  return lines.length > 0 ? restyling(...lines) : undefined;
}
