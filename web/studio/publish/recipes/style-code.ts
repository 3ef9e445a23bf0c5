/** Code that does to a style what one of the studio's own actions did. No I/O. */

import type { MapSnapshot } from "../../../maplibre/index.ts";

const json = JSON.stringify;
const same = (a: unknown, b: unknown): boolean => json(a) === json(b);

function assignments(target: string, before: object, after: object): string[] {
  const [olds, news] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...olds.keys(), ...news.keys()])].flatMap((key) => {
    if (same(olds.get(key), news.get(key))) return [];
    const place = `${target}[${json(key)}]`;
    return news.has(key) ? `${place} = ${json(news.get(key))};` : `delete ${place};`;
  });
}

type Drawn = Pick<MapSnapshot, "style" | "data">;

function sourcesOf({ style, data }: Drawn): object {
  const sources = Object.entries(style.sources).map(([id, source]) => [
    id,
    typeof data[id] === "string" ? { ...source, data: data[id] } : source,
  ]);
  return Object.fromEntries(sources);
}

/** What did not change is not spelt out, so colours that were computed from data stay computed. */
export function styleCode(before: Drawn, after: Drawn): string | undefined {
  const { layers: olds, sources: _, ...oldRoot } = before.style;
  const { layers: news, sources: __, ...newRoot } = after.style;
  const lines = [
    ...assignments("style", oldRoot, newRoot),
    ...assignments("style.sources", sourcesOf(before), sourcesOf(after)),
  ];
  if (!same(olds, news)) {
    const entries = news.map((layer) =>
      olds.some((old) => same(old, layer)) ? `layer(${json(layer.id)})` : json(layer),
    );
    lines.push(
      "const layer = (id) => style.layers.find((one) => one.id === id);",
      `style.layers = [\n${entries.map((entry) => `  ${entry},\n`).join("")}];`,
    );
  }
  if (lines.length === 0) return undefined;
  return ["const style = map.getStyle();", ...lines, "map.setStyle(style);"].join("\n");
}
