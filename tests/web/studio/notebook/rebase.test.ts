/** Python and the person edit two copies of one map, and neither hears of the other until later. */

import { expect, test } from "vitest";
import { joined, turnsOf } from "../../../../web/studio/notebook/talks.ts";
import { drawingBench } from "../../maps/drawing-bench.ts";

const square = (x: number) => `"POLYGON((${x} 0,${x + 1} 0,${x + 1} 1,${x} 1,${x} 0))"`;
const SHOPS = [
  "shop,wkt,sales,staff",
  ...[1, 2, 3].map((n) => `S${n},${square(2 * n)},${n}0,${9 - n}`),
];
const draw = (options: object) => `await geo.draw("table", ${JSON.stringify(options)});`;
const note = (id: string, text = id) =>
  `annotations.set("${id}", {type: "note", text: "${text}"});`;

type Bench = ReturnType<typeof drawingBench>;
const saved = async ({ queue }: Bench) => ({
  state: await queue.refresh(),
  history: queue.history,
  news: [],
});
const texts = (bench: Bench) => bench.annotations.list().map(({ text }) => text);

/** The person's copy, once it has taken in Python's. */
async function merged(before: string[], python: string[], person: (string | "undo")[]) {
  const theirs = drawingBench();
  await theirs.open(SHOPS.join("\n"));
  for (const code of before) await theirs.run(code);
  const [ours, base] = [await theirs.reloaded(), await saved(theirs)];
  for (const code of python) await theirs.run(code);
  for (const code of person)
    await (code === "undo" ? ours.queue.goTo(({ position }) => position - 1) : ours.run(code));
  await ours.queue.rebase(base, await saved(theirs));
  return Object.assign(ours, { back: () => ours.queue.goTo(({ position }) => position - 1) });
}

test("each side's first annotation is kept", async () => {
  const map = await merged([], [note("theirs")], [note("ours")]);
  expect(texts(map).sort()).toEqual(["ours", "theirs"]);
});

test.each([
  [['annotations.remove("old")'], [note("new")]],
  [[note("new")], ['annotations.remove("old")']],
])("taking the last annotation away does not take a new one along", async (python, person) => {
  expect(texts(await merged([note("old")], python, person))).toEqual(["new"]);
});

test("options of one drawing from both sides add up, and it is computed anew", async () => {
  const map = await merged(
    [draw({ color: "sales" })],
    [draw({ color: "staff" })],
    [draw({ ramp: "blues" })],
  );
  const fresh = await merged([draw({ color: "staff", ramp: "blues" })], [], []);
  expect(await map.marks()).toEqual(await fresh.marks());
});

test("both sides' first layout properties of a layer are kept", async () => {
  const layout = (name: string, value: string) =>
    `const s = map.getStyle(), l = s.layers.find((it) => it.id === "own"); l.layout = {"${name}": "${value}"}; map.setStyle(s)`;
  const add = 'const s = map.getStyle(); s.layers.push({id: "own", type: "line"}); map.setStyle(s)';
  const { map } = await merged(
    [add],
    [layout("line-cap", "round")],
    [layout("visibility", "none")],
  );
  expect(map.getStyle().layers.find(({ id }) => id === "own").layout).toEqual({
    "line-cap": "round",
    visibility: "none",
  });
});

test("where both change one thing the person's shows, and an undo gives Python's", async () => {
  const map = await merged([note("a")], [note("a", "theirs")], [note("a", "ours")]);
  expect(texts(map)).toEqual(["ours"]);
  await map.back();
  expect(texts(map)).toEqual(["theirs"]);
});

test("the person's undo outlasts Python's next call", async () => {
  const map = await merged([note("a"), note("b")], [note("c")], ["undo"]);
  expect(texts(map)).toEqual(["a", "c"]);
  await map.back();
  expect(texts(map).sort()).toEqual(["a", "b", "c"]);
});

test("turns from both sides form one conversation, without those that either took back", () => {
  const talk = (...ids: string[]) => ({
    conversations: [{ id: "talk", turns: ids.map((id) => ({ id, entries: [] })) }],
    current: "talk",
  });
  const both = joined(
    turnsOf(talk("a", "b", "c")),
    talk("a", "c", "ours"),
    talk("a", "b", "theirs"),
  );
  expect(both).toEqual(talk("a", "theirs", "ours"));
});
