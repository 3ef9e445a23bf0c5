import { expect, test } from "vitest";
import { adaptData } from "../../../../web/library/adapters/data.ts";
import { differences } from "../../../../web/library/runtime/undo/differences.ts";
import { merge } from "../../../../web/library/runtime/undo/merge.ts";

const rows = (...names) => names.map((name) => ({ name, n: 0, m: 0 }));

test.each([
  ["cells of a row", [1, 2, 3], [2, 9, 3], [2, 9, 7], [1, 2, 7], 0],
  ["a sort", ["c", "a", "b"], ["a", "b", "c"], ["a", "c", "d"], ["c", "a", "d"], 0],
  ["two sorts", [3, 1, 2], [1, 2, 3], [3, 2, 1], [3, 2, 1], 1],
  [
    "a removal that was undone by hand",
    rows("a", "b"),
    rows("a"),
    rows("b", "c", "a"),
    rows("b", "c", "a"),
    0,
  ],
  [
    "a row that was added and then edited",
    [],
    [{ id: 1 }],
    [{ id: 1, n: 2 }],
    [{ id: 1, n: 2 }],
    1,
  ],
  ["a Set", new Set([1]), new Set([2]), new Set([2, 3]), new Set([1, 3]), 0],
  [
    "a Map",
    new Map([[1, "a"]]),
    new Map(),
    new Map([[2, "b"]]),
    new Map([
      [1, "a"],
      [2, "b"],
    ]),
    0,
  ],
  ["another selection", { id: 1, n: 0 }, { id: 2, n: 0 }, { id: 2, n: 5 }, { id: 2, n: 5 }, 1],
])("undoing %s", (_, before, after, present, wanted, conflicts) => {
  const merged = merge("it", [after, before, present]);
  expect([merged.value, merged.conflicts.length]).toEqual([wanted, conflicts]);
});

test("an object that was moved, is pointed at and has cycles is merged as one", () => {
  const board = { todo: [], done: [], selected: null };
  for (let n = 0; n < 30; n++) board.todo.push({ title: `${n}`, note: "", board, all: board.todo });
  const [first, second] = board.todo;
  board.selected = second;
  const { adapter } = adaptData(board);
  const before = adapter.snapshot();
  board.done.push(board.todo.shift());
  [board.selected, first.title] = [first, "run"];
  const after = adapter.snapshot();
  [first.note, second.note] = ["mine", "also mine"];
  expect(differences("board", before, after).map(({ message }) => message)).toContain(
    "board.done: added 1 item at 0",
  );

  const { value, conflicts } = merge("board", [after, before, adapter.snapshot()]);
  adapter.restore(value);
  expect([conflicts, board.done, first.title, first.note, second.note]).toEqual([
    [],
    [],
    "0",
    "mine",
    "also mine",
  ]);
  expect([board.todo[0] === first, board.selected === second, first.all === board.todo]).toEqual([
    true,
    true,
    true,
  ]);
});

test("a long text is shown where it differs", () => {
  const [{ message: line }] = differences(
    "text",
    `${"a".repeat(500)} old`,
    `${"a".repeat(500)} new`,
  );
  expect(line).toMatch(/^text: …a+ old → …a+ new$/);
});
