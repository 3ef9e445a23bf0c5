/** The key to a layer of spikes or arrows, which shows some at their true lengths. */

import { uniq } from "es-toolkit";
import type { Layer } from "../adapter/style.ts";
import { type Pair, rotated } from "../geojson.ts";
import { figureNamed, outlineOf } from "../icons/figures.ts";
import { roundBelow } from "../locale/numbers.ts";
import type { Box, Pen } from "../overlay/pen.ts";
import { compiled, isNode } from "../style/expressions.ts";
import { columnsOf } from "./expression.ts";
import type { Row } from "./legend.ts";
import type { Context } from "./scales.ts";

/** The column that gives the lengths, if the layer draws such figures. */
export function figureColumnOf({ layout }: Layer): string | undefined {
  const image = layout?.["icon-image"];
  return isNode(image) && figureNamed(image[1]) ? columnsOf(image)[0] : undefined;
}

export function figureRows(
  layer: Layer,
  { facts, zoom, say }: Context,
  colorOf: (value: number) => string,
): Row[] {
  const at = (property: string, value: number): unknown => {
    const properties = { [figureColumnOf(layer) ?? ""]: value };
    return compiled(layer.layout?.[property] ?? null, {})?.(zoom, { type: 1, properties });
  };
  const [min, max] = [facts?.min ?? 0, facts?.max ?? 0];
  const top = roundBelow(Math.max(-min, max));
  if (!(top > 0)) return [];
  const isSigned = min < 0 && max > 0;
  const sizes = uniq([top, roundBelow(top / 2), ...(isSigned ? [] : [roundBelow(top / 5)])]);
  const values = [...(min < 0 ? sizes.map((it) => -it) : []), ...(max > 0 ? sizes.reverse() : [])];
  return values.flatMap((value) => {
    const { figure, length = 0 } = figureNamed(at("icon-image", value)) ?? {};
    if (!figure) return [];
    return {
      label: (isSigned && value > 0 ? "+" : "") + say(value),
      ...{ color: colorOf(value), size: length * Number(at("icon-size", value) ?? 1) },
      figure: { shape: figure, turn: Number(at("icon-rotate", value) ?? 0) },
    };
  });
}

/** Side by side on one line, each over its label. */
export function figuresBox(pen: Pen, rows: Row[], opacity: number): Box {
  const { context } = pen;
  const items = rows.map(({ label, color, size = 0, figure }) => {
    const turn = ((figure?.turn ?? 0) * Math.PI) / 180;
    const path = outlineOf(figure?.shape ?? "spike", size).map((at): Pair => rotated(at, turn));
    const xs = path.map(([x]) => x);
    const [left, right] = [Math.min(...xs), Math.max(...xs)];
    const text = pen.text(label, { size: 11.5 });
    return {
      path,
      color,
      text,
      middle: (left + right) / 2,
      width: Math.max(right - left, text.width),
    };
  });
  const ys = items.flatMap(({ path }) => path.map(([, y]) => y));
  const [above, below] = [Math.ceil(-Math.min(...ys)), Math.ceil(Math.max(...ys)) + 2];
  const gap = 10;
  const draw = (left: number, top: number): void => {
    let x = left;
    for (const { path, color, text, middle, width } of items) {
      context.beginPath();
      // The key shrinks on a small map, and the marks on the map do not.
      for (const [dx, dy] of path)
        context.lineTo(x + width / 2 + (dx - middle) / pen.scale, top + above + dy / pen.scale);
      Object.assign(context, { fillStyle: color, globalAlpha: opacity });
      context.fill();
      context.globalAlpha = 1;
      text.draw(Math.round(x + (width - text.width) / 2), top + above + below);
      x += width + gap;
    }
  };
  const width = items.reduce((sum, item) => sum + item.width + gap, -gap);
  return { width, height: above + below + (items[0]?.text.height ?? 0), draw };
}
