/** What a tooltip says of one row. No I/O. */

import { upperFirst } from "es-toolkit";
import type { Style } from "../adapter/style.ts";
import type { Facts } from "../legend/column-facts.ts";
import { columnsOf } from "../legend/expression.ts";
import { localeOf, wordIn } from "../locale/locale.ts";
import { dateText, formatted, numberText } from "../locale/numbers.ts";
import { filled, isFormat, type Slot } from "./sentence.ts";
import { type LegendOptions, settingsOf, type Tooltip } from "./settings.ts";

/** One with no name stands alone, as a heading or a sentence does. */
export interface Line {
  name?: string;
  text: string;
}

const LONGEST = 300;

const readableName = (name: string): string =>
  upperFirst(name.replaceAll("_", " ").trim()).replace(
    /(?<=\p{Ll}{2})\p{Lu}(?=\p{Ll}{2})/gu,
    (letter) => ` ${letter.toLowerCase()}`,
  );

/** How the layer's legend words the columns that it tells of. */
function wordingOf(style: Style, id: string): Map<string, Partial<LegendOptions>> {
  const { paint = {}, type } = style.layers.find((layer) => layer.id === id) ?? {};
  const options = settingsOf(style).legends.find(({ layer }) => layer === id);
  const { sizeTitle: title, format } = options ?? {};
  const [colors = [], sizes = []] = [[`${type}-color`], ["circle-radius", "line-width"]].map(
    (names) => names.flatMap((name) => columnsOf(paint[name])),
  );
  const [first, second] = colors.length > 1 ? [] : new Set([...colors, ...sizes]);
  const wording = new Map<string, Partial<LegendOptions>>();
  if (first) wording.set(first, options ?? {});
  if (second) wording.set(second, { ...(title && { title }), ...(format && { format }) });
  return wording;
}

export function linesOf(
  { layer, columns, text, readable }: Tooltip,
  style: Style,
  facts: Facts,
  cellOf: (column: string) => unknown,
): Line[] {
  const { source = "", type } = style.layers.find(({ id }) => id === layer) ?? {};
  const [locale, wording] = [localeOf(style), readable ? wordingOf(style, layer) : undefined];

  function say({ column, format }: Slot): string {
    const cell = cellOf(column);
    if (cell === null || cell === undefined)
      return text || wording?.has(column) ? wordIn(locale, "No data") : "–";
    if (typeof cell !== "number") {
      const whole = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
      return whole.length > LONGEST ? `${whole.slice(0, LONGEST)}…` : whole;
    }
    if (facts(source, column)?.type === "date") return dateText(cell, locale);
    if (format && isFormat(format)) return formatted(cell, locale, format);
    const { format: keyed = "plain" } = wording?.get(column) ?? {};
    return numberText(cell, locale, keyed !== "plain" ? keyed : readable ? "brief" : "exact");
  }

  if (text) return [{ text: filled(text, columns, say) }];
  return columns.map((column, at) => {
    const [{ ownName = column } = {}, said] = [facts(source, column), say({ column })];
    if (!wording) return { name: ownName, text: said };
    const { title, unit } = wording.get(column) ?? {};
    const cell = cellOf(column);
    // A line's first column is often just one of its ends.
    if (at === 0 && typeof cell === "string" && !wording.has(column) && type !== "line")
      return { text: said };
    const after = unit && typeof cell === "number" && !said.includes(unit) ? unit : "";
    return {
      name: title || readableName(ownName),
      text: said + (/^[%‰°]|^$/.test(after) ? after : ` ${after}`),
    };
  });
}
