/** The exposed objects, and their adapters taken together. */

import { type Adapter, isAdapted, type Watcher } from "./adapter.ts";
import { fact } from "./codes.ts";
import { describe, membersOf } from "./describe/describe.ts";
import { lookUp, sectionOn, withoutPreamble } from "./describe/docs.ts";
import { preview } from "./describe/serialize.ts";
import { messageOf } from "./errors.ts";
import { Exposed } from "./exposed.ts";
import { type Fact, toFact } from "./facts.ts";
import { clip } from "./report.ts";
import { inTime } from "./timers.ts";

/** Each exposed object's snapshot, by its name. */
export type State = Record<string, unknown>;

/** Hears that an adapter threw. It throws in turn if the work cannot go on without that object. */
export type Blame = (exposed: Exposed, error: unknown) => void;

const DOCS_LENGTH = 4000;
const OUTLINE_LENGTH = 1500;
const DESCRIBE_LENGTH = 6000;
const CONTEXT_LENGTH = 12_000;

const RESERVED = new RegExp(
  "^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|" +
    "eval|export|extends|false|finally|for|function|if|import|in|instanceof|let|new|null|return|" +
    "super|switch|tabwire|this|throw|true|try|typeof|var|void|while|with|yield)$",
);

function docsFor({ name, object, adapter }: Exposed): string {
  if (adapter.docs === undefined) return describe(object, DOCS_LENGTH);
  const docs = withoutPreamble(adapter.docs);
  if (docs.length <= DOCS_LENGTH) return docs;
  return `${clip(docs, OUTLINE_LENGTH)}\nThe rest is longer: describe(${name}, "word") looks it up.`;
}

const rethrow: Blame = (_, error) => {
  throw error;
};

/** Saves these objects, and words the failures. */
export async function persist(objects: Iterable<Exposed>): Promise<Fact[]> {
  const failures: Fact[] = [];
  for (const { name, adapter } of objects) {
    try {
      if (adapter.persist && !(await inTime(adapter.persist()))) throw fact("not-responding");
    } catch (cause) {
      failures.push(fact("not-persisted", { name, cause: toFact(cause) }));
    }
  }
  return failures;
}

export class Scope {
  constructor(
    readonly framed = false,
    /** Whether the adapters' word is checked against the page. */
    readonly isChecked = true,
    public exposed: readonly Exposed[] = [],
    private readonly blame = rethrow,
  ) {}

  /** Returns a function that withdraws the object, unless another has taken its name by then. */
  expose(name: string, value: unknown): () => void {
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) || RESERVED.test(name)) {
      throw new TypeError(
        `Cannot expose ${JSON.stringify(name)}: code uses the name as a variable, so it must be ` +
          'an identifier and no reserved word. Choose one like "mySheet".',
      );
    }
    const { object, adapter } = isAdapted(value) ? value : { object: value, adapter: {} };
    const entry = new Exposed(name, object, adapter, this.framed);
    const at = this.exposed.findIndex((other) => other.name === name);
    this.exposed = at < 0 ? [...this.exposed, entry] : this.exposed.with(at, entry);
    return () => {
      this.exposed = this.exposed.filter((other) => other !== entry);
    };
  }

  /** A copy that exposing and withdrawing leave alone, for the length of a run. */
  frozen(blame: Blame): Scope {
    return new Scope(this.framed, this.isChecked, this.exposed, blame);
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
    let given = this.exposed.find(({ object }) => object === value)?.adapter.docs;
    // A method's source may be minified or a mere wrapper, where its owner's docs tell its options.
    for (const { object, adapter } of typeof value === "function" ? this.entries("docs") : []) {
      const [name] = [...membersOf(Object(object))].find(([, it]) => it.value === value) ?? [];
      if (name) given ??= sectionOn(adapter.docs ?? "", name);
    }
    const docs = withoutPreamble(given ?? "");
    const found = clip(search ? lookUp(docs, search) : docs, DOCS_LENGTH).trim();
    const members = describe(value, DESCRIBE_LENGTH - found.length, search);
    if (found.includes(members)) return found;
    return found ? `${found}\n\n${members}` : members;
  }

  prepare(code: string): Promise<void> {
    return this.each((it) => it.call("prepare", code));
  }

  /** An object whose adapter is broken has its last good snapshot, or is left out. */
  async snapshot(): Promise<State> {
    const state: State = {};
    for (const entry of this.entries("snapshot")) {
      try {
        await entry.snapshot();
      } catch {}
      if (entry.lastGood) state[entry.name] = entry.lastGood.snapshot;
    }
    return state;
  }

  /** Restores every object that it can, and only then throws the first failure. */
  async restore(state: State): Promise<void> {
    const failures: unknown[] = [];
    const all = this.frozen((_, error) => failures.push(error));
    await all.each((it) => it.name in state && it.restore(state[it.name]));
    if (failures.length > 0) throw failures[0];
  }

  settle(): Promise<void> {
    return this.each((it) => it.call("settle"));
  }

  /** Adds each adapter's stop to `stops` as it starts, so that none is lost if a later one throws. */
  watch(run: Watcher, stops: (() => void)[]): Promise<void> {
    return this.each((it) => {
      const stop = it.call("watch", run);
      if (typeof stop === "function") stops.push(stop);
    });
  }

  async screenshot(): Promise<string | Blob> {
    const picture = await this.entries("screenshot")[0]?.call("screenshot");
    if (picture) return picture;
    throw new Error("This app offers no screenshots. Read its state from the objects in scope.");
  }

  private entries(member: keyof Adapter): Exposed[] {
    return this.exposed.filter(({ adapter }) => adapter[member]);
  }

  private async each(action: (exposed: Exposed) => unknown): Promise<void> {
    for (const entry of this.exposed) {
      try {
        const pending = action(entry);
        if (pending) await pending;
      } catch (error) {
        this.blame(entry, error);
      }
    }
  }
}
