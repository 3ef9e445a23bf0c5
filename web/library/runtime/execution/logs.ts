import { preview } from "../describe/serialize.ts";

const MOST_LINES = 40;
const LINE_LENGTH = 500;
const TOTAL_LENGTH = 4000;

/** The console that run code sees. Past its limits it only counts. */
export class Logs {
  private readonly kept: string[] = [];
  private length = 0;
  private dropped = 0;

  readonly console: object;

  constructor() {
    const [log, warn, error] = ["", "warning: ", "error: "].map((prefix) => this.writer(prefix));
    const plain = { log, info: log, debug: log, dir: log, table: log };
    this.console = { __proto__: console, ...plain, warn, error };
  }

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
