/** The exposed objects, and their adapters taken together. */

import { type Adapter, isAdapted, type Watcher } from "./adapter.ts";
import { findCopies } from "./blobs.ts";
import { differences, equal } from "./compare.ts";
import { describe } from "./describe.ts";
import { messageOf, namedError } from "./errors.ts";
import { clip } from "./report.ts";
import { preview } from "./serialize.ts";

/** Each exposed object's snapshot, by its name. */
export type State = Record<string, unknown>;

interface Exposed {
  name: string;
  object: unknown;
  adapter: Adapter;
  /** Fixed when first asked for, so that requests keep one prefix for caching. */
  docs?: string;
}

const DOCS_LENGTH = 4000;
const OUTLINE_LENGTH = 1500;
const DESCRIBE_LENGTH = 6000;
const CONTEXT_LENGTH = 12_000;

const RESERVED = new RegExp(
  "^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|" +
    "eval|export|extends|false|finally|for|function|if|import|in|instanceof|let|new|null|return|" +
    "super|switch|tabwire|this|throw|true|try|typeof|var|void|while|with|yield)$",
);

function docsFor({ name, object, adapter: { docs } }: Exposed): string {
  if (docs === undefined) return describe(object, OUTLINE_LENGTH);
  if (docs.length <= DOCS_LENGTH) return docs.trim();
  return `${clip(docs, OUTLINE_LENGTH)}\nThe rest is longer: describe(${name}, "word") looks it up.`;
}

/** The paragraphs of long docs that mention `search`, or lines where a paragraph is itself long. */
function lookUp(docs: string, search: string): string {
  const parts = docs
    .split(/\n\s*\n/)
    .flatMap((part) => (part.length > 1000 ? part.split(/(?<=[;.}])\n/) : part));
  return parts.filter((part) => part.toLowerCase().includes(search.toLowerCase())).join("\n");
}

function adapterError(name: string, member: string, error: unknown): Error {
  const message = clip(messageOf(error), 300).replace(/\.$/, "");
  const advice =
    (error as Error)?.name === "DataCloneError"
      ? "A snapshot holds plain data only, without functions, proxies or DOM nodes."
      : "Unless the code left the app in a state that it cannot show, the developer must mend the adapter.";
  return namedError(
    "AdapterError",
    `The adapter of "${name}" threw in ${member}(): ${message}. ${advice}`,
  );
}

export class Scope {
  constructor(private exposed: readonly Exposed[] = []) {}

  /** Returns a function that withdraws the object, unless another has taken its name by then. */
  expose(name: string, value: unknown): () => void {
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) || RESERVED.test(name)) {
      throw new TypeError(
        `Cannot expose ${JSON.stringify(name)}: code uses the name as a variable, so it must be ` +
          'an identifier and no reserved word. Choose one like "mySheet".',
      );
    }
    const { object, adapter } = isAdapted(value) ? value : { object: value, adapter: {} };
    const entry = { name, object, adapter };
    const at = this.exposed.findIndex((other) => other.name === name);
    this.exposed = at < 0 ? [...this.exposed, entry] : this.exposed.with(at, entry);
    return () => {
      this.exposed = this.exposed.filter((other) => other !== entry);
    };
  }

  /** A copy that exposing and withdrawing leave alone, for the length of a run. */
  frozen(): Scope {
    return new Scope(this.exposed);
  }

  objects(): Record<string, unknown> {
    return Object.fromEntries(this.exposed.map(({ name, object }) => [name, object]));
  }

  docs(): string {
    return this.exposed
      .map((entry) => {
        entry.docs ??= docsFor(entry);
        return `## ${entry.name}\n${entry.docs}`;
      })
      .join("\n\n");
  }

  async context(): Promise<string> {
    const parts: string[] = [];
    for (const { name, adapter } of this.entries("context")) {
      let state: unknown;
      try {
        state = await adapter.context?.();
      } catch (error) {
        state = `unknown, because its adapter's context() threw: ${messageOf(error)}`;
      }
      if (state) parts.push(`## ${name}\n${preview(state, CONTEXT_LENGTH)}`);
    }
    return parts.join("\n\n");
  }

  describe(value: unknown, search = ""): string {
    const docs = this.exposed.find(({ object }) => object === value)?.adapter.docs ?? "";
    const found = clip(search ? lookUp(docs, search) : docs, DOCS_LENGTH).trim();
    const members = describe(value, DESCRIBE_LENGTH - found.length, search);
    return found ? `${found}\n\n${members}` : members;
  }

  prepare(code: string): Promise<void> {
    return this.each("prepare", ({ adapter }) => adapter.prepare?.(code));
  }

  async snapshot(): Promise<State> {
    const state: State = {};
    await this.each("snapshot", async ({ name, adapter }) => {
      state[name] = await adapter.snapshot?.();
    });
    return state;
  }

  /** Restores every object that it can, and only then throws the first failure. */
  async restore(state: State, leaving?: State): Promise<void> {
    const failures: unknown[] = [];
    for (const entry of this.entries("restore")) {
      const { name, adapter } = entry;
      if (!(name in state)) continue;
      await this.call(entry, "restore", () =>
        adapter.restore?.(state[name], leaving?.[name]),
      ).catch((error) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
  }

  settle(): Promise<void> {
    return this.each("settle", ({ adapter }) => adapter.settle?.());
  }

  /** Adds each adapter's stop to `stops` as it starts, so that none is lost if a later one throws. */
  watch(run: Watcher, stops: (() => void)[]): Promise<void> {
    return this.each("watch", ({ adapter }) => {
      const stop = adapter.watch?.(run);
      if (typeof stop === "function") stops.push(stop);
    });
  }

  async screenshot(): Promise<string | Blob> {
    const [entry] = this.entries("screenshot");
    const picture =
      entry && (await this.call(entry, "screenshot", () => entry.adapter.screenshot?.()));
    if (picture) return picture;
    throw new Error("This app offers no screenshots. Read its state from the objects in scope.");
  }

  /** The names of the objects whose snapshots differ. */
  async changed(before: State, after: State): Promise<string[]> {
    const differs = (name: string): boolean => !equal(before[name], after[name]);
    const names = Object.keys(after).filter(differs);
    for (const name of names) await findCopies(before[name], after[name]);
    return names.filter(differs);
  }

  async review(names: string[], before: State, after: State, run: Watcher): Promise<string[]> {
    const lines: string[][] = [];
    for (const entry of this.exposed.filter(({ name }) => names.includes(name))) {
      const { name, adapter } = entry;
      const pair = [before[name], after[name]] as const;
      try {
        structuredClone(pair);
      } catch (error) {
        throw namedError(
          "AdapterError",
          `The snapshot of "${name}" cannot be cloned: ${clip(messageOf(error), 200)} ` +
            "Return plain data from snapshot(), without functions, proxies or DOM nodes.",
        );
      }
      const words = await this.call(entry, "changes", () => adapter.changes?.(...pair));
      lines.push(words ?? differences(name, ...pair));
      await this.call(entry, "inspect", () => adapter.inspect?.(...pair, run));
    }
    return lines.flat();
  }

  canRestore(): boolean {
    return this.entries("restore").some(({ adapter }) => adapter.snapshot);
  }

  /** The objects that `code` mentions and that nothing can roll back. */
  uncovered(code: string): string[] {
    const words = new Set(code.match(/[\p{ID_Continue}$]+/gu));
    return this.exposed
      .filter(({ adapter }) => !adapter.stateless && !(adapter.snapshot && adapter.restore))
      .map(({ name }) => name)
      .filter((name) => words.has(name));
  }

  private entries(member: keyof Adapter): Exposed[] {
    return this.exposed.filter(({ adapter }) => adapter[member]);
  }

  private async each(member: keyof Adapter, action: (entry: Exposed) => unknown): Promise<void> {
    for (const entry of this.entries(member)) {
      try {
        const pending = action(entry);
        if (pending) await pending;
      } catch (error) {
        throw adapterError(entry.name, member, error);
      }
    }
  }

  private async call<T>({ name }: Exposed, member: string, action: () => T): Promise<Awaited<T>> {
    try {
      return await action();
    } catch (error) {
      throw adapterError(name, member, error);
    }
  }
}
