/** Calls between the shell and the stage. Each side reaches only the functions that the other lists. */

import { namedError, type SentError, toSentError } from "../../runtime/errors.ts";
import { toFact } from "../../runtime/facts.ts";

export const STAGE_HELLO = "tabwire:stage";

type Methods = Record<string, (...args: never[]) => unknown>;

interface Packet {
  id?: number;
  method?: string;
  args?: never[];
  value?: unknown;
  error?: SentError;
}

export class Rpc {
  /** When the other side last spoke. */
  heardAt = performance.now();
  private readonly waiting = new Map<number, [(value: unknown) => void, (error: Error) => void]>();
  private count = 0;
  private closedBy: Error | undefined;

  constructor(
    private readonly port: MessagePort,
    private readonly methods: Methods,
  ) {
    port.onmessage = ({ data }) => void this.receive(Object(data));
  }

  call(method: string, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      const id = ++this.count;
      this.port.postMessage({ id, method, args });
      this.waiting.set(id, [resolve, reject]);
    });
  }

  /** A call that needs no answer. */
  tell(method: string, ...args: unknown[]): void {
    this.port.postMessage({ method, args });
  }

  close(cause: Error): void {
    this.closedBy = cause;
    this.port.close();
    for (const [, reject] of this.waiting.values()) reject(cause);
    this.waiting.clear();
  }

  private async receive({ id, method, args = [], value, error }: Packet): Promise<void> {
    this.heardAt = performance.now();
    if (method === undefined) {
      const [resolve, reject] = this.waiting.get(id ?? 0) ?? [];
      this.waiting.delete(id ?? 0);
      if (error) reject?.(namedError(String(error.name), toFact(error)));
      else resolve?.(value);
      return;
    }
    try {
      const found = Object.hasOwn(this.methods, method) ? this.methods[method] : undefined;
      if (!found) throw new Error(`There is no method "${method}".`);
      const result = await found(...args);
      if (id) this.port.postMessage({ id, value: result });
    } catch (thrown) {
      if (id) this.port.postMessage({ id, error: toSentError(thrown) });
    }
  }
}
