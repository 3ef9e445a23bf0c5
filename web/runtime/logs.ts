import { preview } from "./serialize.ts";

const MOST_LINES = 40;
const LINE_LENGTH = 500;
const TOTAL_LENGTH = 4000;

/** The console that run code sees. Past its limits it only counts. */
export class Logs {
  private readonly kept: string[] = [];
  private length = 0;
  private dropped = 0;

  readonly console: Console = Object.assign(Object.create(console), {
    ...Object.fromEntries(
      ["log", "info", "debug", "dir", "table"].map((name) => [name, this.writer("")]),
    ),
    warn: this.writer("warning: "),
    error: this.writer("error: "),
  });

  private writer(prefix: string): (...values: unknown[]) => void {
    return (...values) => {
      if (this.kept.length >= MOST_LINES || this.length >= TOTAL_LENGTH) {
        this.dropped++;
        return;
      }
      const text = values.map((value) => preview(value, LINE_LENGTH)).join(" ");
      const line = prefix + preview(text, LINE_LENGTH);
      this.kept.push(line);
      this.length += line.length;
    };
  }

  lines(): string[] {
    return this.dropped > 0 ? [...this.kept, `… and ${this.dropped} more`] : [...this.kept];
  }
}
