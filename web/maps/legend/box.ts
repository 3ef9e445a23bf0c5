/** Draws legends. */

import { MISSING } from "../colors/expression.ts";
import { canonical } from "../colors/results.ts";
import { type Box, flow, type Pen, stack } from "../overlay/pen.ts";
import { figuresBox } from "./figures.ts";
import { type Grid, type Legend, MOST_ROWS, type Row } from "./legend.ts";

const ROOM = 190;
const RAMP_WIDTH = 168;
const RAMP_HEIGHT = 10;
const CELL_HEIGHT = 17;
const STRIP_HEIGHT = 11;
const WIDEST_CELL = 96;
const LARGEST_MARK = 60;

function rampBox(pen: Pen, { colors, ticks }: NonNullable<Legend["ramp"]>, opacity: number): Box {
  const { context, theme } = pen;
  const labels = ticks.map(({ at, label }) => {
    const box = pen.text(label, { size: 11, color: theme.muted }, RAMP_WIDTH / 2, 1);
    const left = Math.max(0, Math.min(RAMP_WIDTH - box.width, at * RAMP_WIDTH - box.width / 2));
    return { at, box, left };
  });
  const last = labels.at(-1);
  let edge = -Infinity;
  const shown = labels.filter((label) => {
    const right = label.left + label.box.width + 6;
    if (label !== last && (label.left < edge || right > (last?.left ?? 0))) return false;
    edge = right;
    return true;
  });
  const draw = (x: number, y: number): void => {
    const gradient = context.createLinearGradient(x, 0, x + RAMP_WIDTH, 0);
    for (const [at, color] of colors.entries())
      gradient.addColorStop(at / (colors.length - 1), color);
    Object.assign(context, { fillStyle: gradient, globalAlpha: opacity });
    context.fillRect(x, y, RAMP_WIDTH, RAMP_HEIGHT);
    context.globalAlpha = 1;
    for (const { at, box, left } of shown) {
      context.fillStyle = theme.muted;
      context.fillRect(x + Math.round(at * (RAMP_WIDTH - 1)), y + RAMP_HEIGHT, 1, 3);
      box.draw(x + left, y + RAMP_HEIGHT + 3);
    }
  };
  return { width: RAMP_WIDTH, height: RAMP_HEIGHT + 18, draw };
}

function gridBox(
  pen: Pen,
  { across, lines, columns, edges }: Grid,
  { rows, opacity }: Legend,
): Box {
  const { context, theme } = pen;
  const small = { size: 11, color: theme.muted };
  const widest = (boxes: Box[]): number => Math.max(0, ...boxes.map(({ width }) => width));
  const names = lines.map((line) => pen.text(line, { size: 11.5 }, ROOM * 0.6, 1));
  const feet = (edges ?? columns).map((text) =>
    pen.text(text, { ...small, align: "center" }, 64, 2),
  );
  const [indent, cell] = [widest(names) + 8, Math.max(24, widest(feet) + 6)];
  const [table, tall] = [cell * columns.length, CELL_HEIGHT * lines.length];
  const axis = pen.text(across, { ...small, align: "center" }, Math.max(table, 90), 2);
  const below = tall + 2 + Math.max(0, ...feet.map(({ height }) => height));
  const draw = (x: number, y: number): void => {
    for (const [line, name] of names.entries()) {
      const top = y + line * CELL_HEIGHT;
      name.draw(x, top);
      for (const column of columns.keys()) {
        const fillStyle = rows[line * columns.length + column]?.color;
        Object.assign(context, { fillStyle, globalAlpha: opacity });
        context.fillRect(x + indent + column * cell, top, cell - 1, CELL_HEIGHT - 1);
        context.globalAlpha = 1;
      }
    }
    for (const [at, foot] of feet.entries())
      foot.draw(x + indent + (at + (edges ? 1 : 0.5)) * cell - foot.width / 2, y + tall + 2);
    axis.draw(x + indent + Math.max(0, (table - axis.width) / 2), y + below);
  };
  return { width: indent + Math.max(table, axis.width), height: below + axis.height, draw };
}

function rowBoxes(pen: Pen, { shape, opacity }: Legend, rows: Row[], isAcross: boolean): Box[] {
  const { context, theme } = pen;
  const extentOf = ({ size }: Row): number =>
    Math.max(0, Math.min(LARGEST_MARK, shape === "line" ? (size ?? 3) : (size ?? 5.5) * 2));
  const gap = isAcross ? 5 : 8;
  return rows.map((row) => {
    const column =
      shape === "circle" ? Math.max(12, ...(isAcross ? [row] : rows).map(extentOf)) : 18;
    const label = pen.text(row.label, { size: 11.5 }, ROOM - column, 1);
    const extent = shape === "area" ? 13 : extentOf(row);
    const height = Math.ceil(Math.max(label.height, extent + 2));
    const draw = (x: number, y: number): void => {
      const middle = y + height / 2;
      context.beginPath();
      if (shape === "circle") context.arc(x + column / 2, middle, extent / 2, 0, 2 * Math.PI);
      else context.rect(x, middle - extent / 2, column, extent);
      Object.assign(context, { fillStyle: row.color, globalAlpha: opacity });
      context.fill();
      Object.assign(context, { strokeStyle: theme.edge, lineWidth: 0.75, globalAlpha: 1 });
      if (shape !== "line") context.stroke();
      label.draw(x + column + gap, Math.round(middle - label.height / 2));
    };
    return { width: column + gap + label.width, height, draw };
  });
}

/** Swatches in one strip, each over its label. Nothing where the labels are too long for that. */
function stripBox(pen: Pen, { rows, opacity }: Legend, room: number): Box | undefined {
  const { context, theme } = pen;
  const labels = rows.map(({ label }) => pen.text(label, { size: 11.5 }));
  const cell = Math.max(34, ...labels.map(({ width }) => width + 10));
  const apart = canonical(rows.at(-1)?.color) === MISSING ? 10 : 0;
  const width = cell * rows.length + apart;
  if (width > room || cell > WIDEST_CELL || rows.length < 3) return undefined;
  const draw = (x: number, y: number): void => {
    for (const [at, label] of labels.entries()) {
      const left = x + at * cell + (at === rows.length - 1 ? apart : 0);
      Object.assign(context, { fillStyle: rows[at]?.color, globalAlpha: opacity });
      context.fillRect(left, y, cell - 1, STRIP_HEIGHT);
      Object.assign(context, { strokeStyle: theme.edge, lineWidth: 0.5, globalAlpha: 1 });
      context.strokeRect(left, y, cell - 1, STRIP_HEIGHT);
      label.draw(Math.round(left + (cell - label.width) / 2), y + STRIP_HEIGHT + 2);
    }
  };
  return { width, height: STRIP_HEIGHT + 18, draw };
}

/** With `room`, its rows run across, in up to that width. */
function oneLegend(pen: Pen, legend: Legend, room?: number): Box {
  const { title, ramp, grid, opacity } = legend;
  if (legend.rows[0]?.figure) {
    const heading = title ? [pen.text(title, { size: 12, bold: true }, ROOM, 3)] : [];
    return stack([...heading, figuresBox(pen, legend.rows, opacity)], 5);
  }
  const rows = legend.rows.slice(grid ? grid.lines.length * grid.columns.length : 0);
  const shown = rows.length > MOST_ROWS ? rows.slice(0, MOST_ROWS - 1) : rows;
  const lines = rowBoxes(pen, legend, shown, room !== undefined);
  if (shown !== rows) {
    lines.push(pen.text(`+ ${rows.length - shown.length}`, { size: 11, color: pen.theme.muted }));
  }
  const isStrip = room && legend.shape === "area" && !grid && shown === rows;
  const list = room
    ? (isStrip && stripBox(pen, legend, room)) || flow(lines, [14, 2], room, 0.5)
    : stack(lines, 1);
  const parts = [
    ...(title ? [pen.text(title, { size: 12, bold: true }, room ?? ROOM, 3)] : []),
    ...(ramp ? [rampBox(pen, ramp, opacity)] : []),
    ...(grid ? [gridBox(pen, grid, legend)] : []),
    ...(lines.length > 0 ? [list] : []),
  ];
  return stack(parts, 5);
}

/** Goes on in another column where one would be taller than `room`. */
export function legendColumn(pen: Pen, legends: Legend[], room: number): Box {
  const groups: Box[][] = [];
  for (const box of legends.map((legend) => oneLegend(pen, legend))) {
    const group = groups.at(-1);
    if (group && stack([...group, box], 8).height <= room) group.push(box);
    else groups.push([box]);
  }
  const columns = groups.map((group) => stack(group, 8));
  return stack(columns, 16, true);
}

export function legendRow(pen: Pen, legends: Legend[], room: number): Box {
  const boxes = legends.map((legend) => oneLegend(pen, legend, room));
  return flow(boxes, [28, 8], room);
}
