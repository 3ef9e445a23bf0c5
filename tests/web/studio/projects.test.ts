import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

import { readProjectFile, writeProjectFile } from "../../../web/studio/projects/file.ts";
import {
  type Project,
  pack,
  statesOf,
  storeTables,
  tablesIn,
  unpack,
} from "../../../web/studio/projects/project.ts";
import { withoutRemoved } from "../../../web/studio/projects/removed.ts";
import { datasetsBench } from "../tables/bench.ts";

const withFile = (version: string) => ({ datasets: { datasets: [{ origin: "file", version }] } });
const step = (id: string, label: string, before: object, after: object) =>
  ({ id, by: "person", label, changes: [], at: 1, before, after }) as const;

function project(history: Project["history"]): Project {
  const lists = { logs: [], problems: [], leftovers: [], pictures: [], checks: [] };
  const entries = [
    { kind: "prompt", text: "Go", images: [], notes: [] },
    { kind: "call", callId: "a", report: { ...lists, ok: true, changes: ["x"] } },
    { kind: "call", callId: "b", report: { ...lists, ok: true, changes: [] } },
  ];
  const conversations = [{ id: "talk", turns: [{ id: "turn", entries }] }];
  return { name: "", state: {}, history, news: [], conversations, current: "talk" };
}

test("format 1 learns which steps brought files, and which runs were undone", () => {
  const steps = [
    step("open", "Open a.csv", {}, withFile("1")),
    step("correct", "Read a.csv again", withFile("1"), withFile("2")),
    step("paint", "Colour", withFile("2"), withFile("2")),
    step("retry", "Back to before “Go”", withFile("2"), withFile("1")),
  ];
  const { head, parts } = pack(project({ steps, position: 4 }));
  const { history } = unpack({ head: { ...head, format: 1 }, parts });
  expect(history.steps.flatMap(({ id, spared }) => (spared ? id : []))).toEqual([
    "open",
    "correct",
  ]);
  expect(history.undone).toEqual(["turn:1"]);
});

test.each(["42e214f", "8a3bacc"])(
  "a project of %s has its files read once, and then never again",
  async (release) => {
    const file = readFileSync(new URL(`../../release/${release}/map.tabwire`, import.meta.url));
    const old = unpack(await readProjectFile(new Blob([file])));
    const [first, second] = [datasetsBench(), datasetsBench()];
    expect(await storeTables(old, first.files.migrate)).toBe(true);
    const versions = statesOf(old)
      .flatMap(tablesIn)
      .flatMap(({ options, version }) => (options ? version : []));
    expect(first.read).toHaveBeenCalledTimes(new Set(versions).size);

    const stored = unpack(await readProjectFile(await writeProjectFile(pack(old))));
    expect(await storeTables(stored, second.files.migrate)).toBe(false);
    for (const state of statesOf(stored).reverse()) await second.adapter.restore(state.datasets);
    expect(second.datasets.get("harvest").data.columns).toContain("výnos");
    expect(second.read).not.toHaveBeenCalled();
  },
);

test("branches that do not lead back to the beginning are damage", () => {
  const branches = [
    { from: "b", steps: [step("a", "", {}, {})] },
    { from: "a", steps: [step("b", "", {}, {})] },
  ];
  expect(() => unpack(pack(project({ steps: [], position: 0, branches })))).toThrow("A branch");
});

test("a project of over 4,096 MB is exported", async () => {
  const [megabyte, byte] = [new Blob([new Uint8Array(2 ** 20)]), new Blob(["x"])];
  // It counts in full, but gives the archive one byte: writing all would take minutes.
  const huge = Object.defineProperties(new Blob(Array(2049).fill(megabyte)), {
    slice: { value: () => byte },
    stream: { value: () => byte.stream() },
  });
  const { head, parts } = pack(project({ steps: [], position: 0 }));
  const file = await writeProjectFile({
    head,
    parts: parts.set("blob-a", huge).set("blob-b", huge),
  });
  expect((await readProjectFile(file)).head.state).toBe(head.state);
});

test("a project over the limit is written so that it opens again", async () => {
  const blob = new Blob([new Uint8Array(100_000)]);
  const packed = pack({ ...project({ steps: [], position: 0 }), state: { asset: "a", blob } });
  const opened = unpack(await readProjectFile(await writeProjectFile(packed, 50_000), 50_000));
  expect(Object(opened.state.blob).size).toBe(100_000);
  const compressed = await writeProjectFile(packed);
  await expect(readProjectFile(compressed, 50_000)).rejects.toThrow("more than the limit");
});

const asset = (id: string) => ({ asset: id, blob: new Blob([id]) });
const stateWith = (data: object) => ({
  datasets: { datasets: [] },
  map: { style: { sources: {} }, data },
});
const [empty, secret] = [stateWith({}), stateWith({ pin: asset("secret") })];
const turnWith = (more: object) => [{ id: "talk", turns: [{ id: "t", entries: [], ...more }] }];
const noSteps = { steps: [], position: 0 };

test.each<[string, object]>([
  ["an undone step", { history: { steps: [step("a", "", empty, secret)], position: 0 } }],
  [
    "a branch",
    { history: { ...noSteps, branches: [{ from: null, steps: [step("a", "", empty, secret)] }] } },
  ],
  ["a turn's state", { conversations: turnWith({ state: secret }) }],
  [
    "a version put aside",
    {
      conversations: turnWith({
        others: [{ turns: [{ id: "u", entries: [], state: secret }], steps: [] }],
      }),
    },
  ],
  ["steps that were let go", { history: { ...noSteps, dropped: 1 } }],
])("removed data is not exported by way of %s", (_, more) => {
  const whole = { ...project(noSteps), state: empty };
  expect(withoutRemoved(whole)).toBe(whole);
  const { head, parts } = pack(withoutRemoved({ ...whole, ...more }));
  expect([...parts.keys()]).not.toContain("blob-secret");
  expect([head.steps, head.branches, head.dropped]).toEqual([[], undefined, undefined]);
});

test("a table whose file holds a removed one is exported as its own rows alone", async () => {
  const { openAll, files, adapter } = datasetsBench();
  const { ids } = await openAll({
    "a.csv": "Open\nk,v\nA,1\nB,2\n\nQuagga\nname,n\nZebu,5\nYak,6",
  });
  const stateNow = () => ({ ...empty, datasets: adapter.snapshot() });
  const before = stateNow();
  files.remove(ids[1]);
  const history = { steps: [step("a", "", before, stateNow())], position: 1 };
  const kept = withoutRemoved({ ...project(history), state: stateNow() });
  expect(await new Blob([...pack(kept).parts.values()]).text()).not.toMatch(/Quagga|Zebu/);
  const other = datasetsBench();
  await other.adapter.restore(kept.state.datasets);
  expect(other.datasets.get("Open").column("v")).toEqual([1, 2]);
});
