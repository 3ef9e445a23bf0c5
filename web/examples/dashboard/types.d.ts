export type Row = Record<string, string | number>;

export interface Board {
  title: string;
  /** The table shows every field of these. */
  rows: Row[];
  /** The chart shows the sum of the field `value` for each distinct `groupBy`. */
  chart: { type: "bar" | "line" | "doughnut"; groupBy: string; value: string; color: string };
}
