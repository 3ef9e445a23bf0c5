import { printed } from "../describe/serialize.ts";
import { clip } from "../report.ts";

const MOST_LINES = 40;
const LINE_LENGTH = 500;
const TOTAL_LENGTH = 4000;

/** The console that run code sees. Past its limits it only counts. */
export class Logs {
  private readonly kept: string[] = [];
  private dropped = 0;

  readonly console: object;

  constructor() {
    const [log, warn, error] = ["", "warning: ", "error: "].map((it) => this.write.bind(this, it));
    const plain = { log, info: log, debug: log, dir: log, table: log };
    this.console = { __proto__: console, ...plain, warn, error };
  }

  private write(prefix: string, ...values: unknown[]): void {
    const { kept } = this;
    if (this.dropped || kept.length >= MOST_LINES || kept.join("").length >= TOTAL_LENGTH)
      this.dropped++;
    else kept.push(prefix + clip(printed(values, LINE_LENGTH), LINE_LENGTH));
  }

  lines(): string[] {
    return this.dropped > 0 ? [...this.kept, `… and ${this.dropped} more`] : [...this.kept];
  }
}
