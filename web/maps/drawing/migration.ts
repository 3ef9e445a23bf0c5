/** Brings drawings of format 1, which kept all in the metadata of their layers, up to date. No I/O. */

import { isString, pick } from "es-toolkit";
import { isRecord } from "../../library/runtime/compare.ts";
import type { Layer, Style } from "../adapter/style.ts";
import { breaksIn } from "../colors/expression.ts";
import { settingsOf } from "../overlay/settings.ts";
import { datasetIdOf } from "../tiles/url.ts";
import { arrange } from "./arrange.ts";
import { flat, withEditsIn } from "./edits.ts";
import { type Chosen, type DrawOptions, PLACING } from "./options.ts";
import { type Computed, specificationsIn, TAG } from "./stored.ts";

interface Format1 {
  id: string;
  part: Computed["parts"][number]["part"];
  made?: Pick<Layer, "paint" | "layout">;
  main?: { dataset: string; rows: string; options: DrawOptions; chosen: Chosen };
}

const oldOf = ({ metadata }: Layer): Format1 => Object(metadata?.[TAG]);

/** Changes `style` in place, and keeps its look. Says whether it had any such drawing. */
export function migrateDrawings(style: Style, versionOf: (id: string) => string | undefined) {
  const { legends, timeline } = settingsOf(style);
  let hasChanged = false;
  for (const first of style.layers) {
    const { id, main, made } = oldOf(first);
    const isSound = isString(id) && [made, main?.options, main?.chosen].every(isRecord);
    if (!isSound || !main || !versionOf(main.dataset) || id in specificationsIn(style)) continue;
    const { dataset, rows, options, chosen } = main;
    const { op, filter, title, sizeTitle, tooltip } = chosen;
    const time = timeline?.source === first.source ? timeline : undefined;
    const legend = { ...pick(Object(legends.find((it) => it.layer === first.id)), ["format"]) };
    const layers = [first, ...style.layers.filter((layer) => oldOf(layer).id === id)];
    const parts = layers
      .filter((it, at) => layers.findIndex((one) => oldOf(one).part === oldOf(it).part) === at)
      .map((layer) => ({
        part: oldOf(layer).part,
        dataset: datasetIdOf(style.sources[layer.source ?? ""]) ?? "",
        values: {
          id: layer === first ? id : `${id}-${oldOf(layer).part}`,
          type: layer.type,
          ...flat(pick(Object(oldOf(layer).made), ["paint", "layout"])),
          ...(layer === first && {
            ...flat({ legend: { ...legend, title, sizeTitle } }),
            ...{ tooltip, "time.column": time?.column, "time.unit": time?.unit },
          }),
        },
      }));
    // That release summed, averaged and picked a year unasked. Now they have to be asked for.
    const asked = { ...options, op, filter, time: time?.column };
    const isOwn = op !== "count" && chosen.kind !== "bins";
    const { color = options.color ?? false, size = options.size ?? false } = isOwn ? chosen : {};
    const breaks = breaksIn(made?.paint?.[`${first.type}-color`]);
    const ids = [dataset, rows, chosen.join ?? dataset, ...parts.map((part) => part.dataset)];
    const method = chosen.kind === "categories" ? "categories" : undefined;
    const place = [chosen.color, chosen.size].includes(tooltip?.[0]) ? undefined : tooltip?.[0];
    const computed = {
      ...{ dataset, asked, parts, columns: [], shows: { chosen, rows, place } },
      versions: Object.fromEntries(ids.map((one) => [one, versionOf(one) ?? null])),
      resolved: {
        ...pick(chosen, [...PLACING, "op", "kind", "title", "tooltip"]),
        color,
        size,
        breaks,
        method,
      },
    };
    // Nor did it draw the areas that have no row.
    const edits = chosen.join ? { "absent removed": true } : {};
    const specification = JSON.parse(JSON.stringify({ dataset, asked, edits, computed }));
    arrange(style, id, { ...withEditsIn(style, id, specification), changes: [{ id: "old" }] });
    hasChanged = true;
  }
  return hasChanged;
}
