import fc from "fast-check";
import { expect, test } from "vitest";
import {
  type History,
  indexOf,
  isUndone,
  justAfter,
  recorded,
} from "../../../../web/library/client/history.ts";
import { withinBounds } from "../../../../web/library/client/history-bound.ts";
import { Queue } from "../../../../web/library/client/queue.ts";
import { adapt, type Watcher } from "../../../../web/library/runtime/adapter.ts";
import { Runtime } from "../../../../web/library/runtime/runtime.ts";
import { replayed } from "../../../../web/library/runtime/undo/exclusive.ts";

/** An app whose every step adds one item, and one effect that shows as long as it is on. */
function app(exclusive: boolean) {
  const data = { items: [] as { id: string }[] };
  const shown = new Set<string>();
  const runtime = new Runtime();
  let watcher: Watcher;
  const add = (id: string) => {
    data.items.push({ id });
    shown.add(id);
    watcher.effect("a badge", () => shown.delete(id), { restore: () => shown.add(id) });
  };
  const adapter = {
    exclusive,
    snapshot: () => structuredClone(data),
    restore: (wanted) => void Object.assign(data, structuredClone(wanted)),
    watch(run) {
      watcher = run;
    },
  };
  runtime.scope.expose("add", adapt(add, adapter));
  const queue = new Queue(runtime, async () => false);
  const run = (id: string, code = `add("${id}")`) =>
    queue.perform({ work: { code, seconds: 5 }, by: "person", id });
  return { queue, run, runtime, shown, ids: () => data.items.map(({ id }) => id).sort() };
}

const doing = fc.tuple(
  fc.constantFrom("run", "run", "undo", "redo", "go", "back", "forth"),
  fc.nat(),
);

test.each([true, false])(
  "whatever is undone or brought back, the app holds just the steps in force (exclusive: %s)",
  async (exclusive) => {
    const property = fc.asyncProperty(
      fc.array(doing, { maxLength: 25, size: "max" }),
      async (all) => {
        const { queue, run, shown, ids } = app(exclusive);
        const made = new Map<string, string[]>();
        for (const [count, [kind, choice]] of all.entries()) {
          const [id = "", then] = [...made][choice % made.size] ?? [];
          const before = ids();
          let wanted: string[] | undefined;
          if (kind === "run") {
            await run(`s${count}`);
            made.set(`s${count}`, ids());
          } else if (kind === "undo" || kind === "redo") {
            await queue.goTo(({ position }) => position + (kind === "undo" ? -1 : 1));
          } else if (id && kind === "go") {
            await queue.goTo((history) => justAfter(history, id));
            wanted = then;
          } else if (id) {
            const [undoes, redoes] = kind === "back" ? [[id], []] : [[], [id]];
            await queue.revise({ undoes, redoes }, kind);
            wanted = [...before.filter((other) => other !== id), ...redoes].sort();
          }
          const inForce = [...indexOf(queue.history).inForce.keys()].sort();
          expect([ids(), [...shown].sort()]).toEqual([inForce, inForce]);
          expect(ids()).toEqual(wanted ?? inForce);
        }
      },
    );
    await fc.assert(property, { seed: 18, numRuns: 60 });
  },
  60_000,
);

test("a timer that has ended, or was cleared, makes no step; one that is pending does", async () => {
  const { queue, run } = app(true);
  await run(
    "a",
    "await new Promise((done) => setTimeout(done)); clearInterval(setInterval(() => {}))",
  );
  expect(queue.history.steps).toEqual([]);
  const { report } = await run("b", "scratch.id = setInterval(() => {}, 1e6)");
  expect([report.changes, queue.history.position]).toEqual([["a timer (not saved)"], 1]);
  await run("c", "clearInterval(scratch.id)");
});

const step = (at: number, before: object = {}, after: object = {}) =>
  ({ id: `s${at}`, at, by: "person", label: "", changes: [], before, after }) as const;

test("the oldest steps go first, so the end of a branch stays within reach", () => {
  let history: History = { steps: [], position: 0 };
  for (let at = 0; at < 10; at++) history = recorded(history, step(at, { at }, { at: at + 1 }));
  history = recorded({ ...history, position: 0 }, step(10));
  const kept = withinBounds(history, { steps: 10, bytes: 1e9, leastSteps: 1 });
  expect([kept.dropped, isUndone(kept, "s0"), isUndone(kept, "s10")]).toEqual([2, true, false]);
  const { steps, position } = justAfter(kept, "s9");
  expect([position, steps[0]?.id, steps[0]?.before]).toEqual([8, "s2", { at: 0 }]);
});

test("a file counts once against the bound, and not while it is open", () => {
  const holding = (asset: string) => ({ file: { asset, blob: new Blob([new Uint8Array(1e5)]) } });
  const bounds = { steps: 500, bytes: 1.5e5, leastSteps: 1 };
  let history: History = { steps: [], position: 0 };
  const add = (at: number, before: string, after: string) => {
    history = withinBounds(recorded(history, step(at, holding(before), holding(after))), bounds);
  };
  for (const [at, way] of ["aa", "aa", "ab", "bb"].entries()) add(at, way[0], way[1]);
  expect(history.steps).toHaveLength(4);
  add(4, "b", "c");
  expect(history.steps.map(({ id }) => id)).toEqual(["s3", "s4"]);
});

const list = (ids: string) => [...ids].map((id) => ({ id }));

test.each([
  [
    "an expression is one value",
    { e: ["step", 1] },
    { e: ["step", 2] },
    { e: ["x", 1, 9] },
    { e: ["step", 2] },
  ],
  ["a move keeps other items in place", list("abc"), list("cab"), list("abxc"), list("cabx")],
  [
    "an edit does not bring an item back",
    [{ id: "a", v: 1 }],
    [{ id: "a", v: 2 }],
    list("b"),
    list("b"),
  ],
  [
    "another thing with the same id stays",
    [{ id: "x", name: "x" }],
    [],
    [{ id: "x", name: "x.csv" }],
    [{ id: "x", name: "x.csv" }],
  ],
  [
    "a container comes back for what is added to it",
    { m: { v: 1, all: list("a") } },
    { m: { v: 1, all: list("ab") } },
    {},
    { m: { v: 1, all: list("b") } },
  ],
])("in a replay, %s", (_, from, to, present, wanted) => {
  expect(replayed(from, to, present)).toEqual(wanted);
});
