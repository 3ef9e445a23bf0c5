/** A legend as data: what `legend.get()` gives, and what is drawn. */

/** A key draws no more rows than this. */
export const MOST_ROWS = 14;

export interface Row {
  label: string;
  color: string;
  /** A circle's radius or a line's width, in pixels. */
  size?: number;
  /** A spike or an arrow, whose length is `size`, turned clockwise by so many degrees. */
  figure?: { shape: "spike" | "arrow"; turn: number };
}

/** Two variables at once, such as winner and margin. */
export interface Grid {
  /** The variable that runs across. The legend's title names the other. */
  across: string;
  lines: string[];
  columns: string[];
  /** The limits between the columns, where those are classes. */
  edges?: string[];
}

export interface Legend {
  layer: string;
  title: string;
  shape: "area" | "circle" | "line";
  opacity: number;
  /** Evenly spaced colours, with each label's share of the way along them. */
  ramp?: { colors: string[]; ticks: { at: number; label: string }[] };
  /** With this, the first of `rows` are the cells of a table, line by line. */
  grid?: Grid;
  rows: Row[];
}

export type Body = Pick<Legend, "ramp" | "grid" | "rows">;
