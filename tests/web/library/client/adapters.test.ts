import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createStore } from "zustand/vanilla";
import { adaptData } from "../../../../web/library/adapters/data.ts";
import { adaptStore } from "../../../../web/library/adapters/store.ts";
import { Runtime } from "../../../../web/library/runtime/runtime.ts";

class Card {
  tags = new Set(["new"]);
  constructor(title) {
    this.title = title;
  }
  get label() {
    return `[${this.title}]`;
  }
}

const newBoard = () => {
  const cards = [new Card("a"), new Card("b")];
  return { cards, selected: cards[1], due: new Map([["a", new Date(0)]]), clear() {} };
};

describe("adaptData", () => {
  test("puts the app's very objects back, each with its own contents", () => {
    const board = newBoard();
    const [first, second] = board.cards;
    const { adapter } = adaptData(board);
    const before = adapter.snapshot();
    expect(adapter.snapshot()).toBe(before);
    board.cards.shift().tags.clear();
    board.due.get("a").setTime(5);
    board.selected = null;
    adapter.restore(before);
    expect(board.cards[0]).toBe(first);
    expect(board.selected).toBe(second);
    expect(board).toStrictEqual({ ...newBoard(), clear: board.clear });
  });

  test("keeps to a part that the app swapped for an equal one", () => {
    const board = newBoard();
    const { adapter } = adaptData(board);
    adapter.snapshot();
    const swapped = new Card("a");
    board.cards[0] = swapped;
    adapter.restore(adapter.snapshot());
    expect(board.cards[0]).toBe(swapped);
  });

  test("makes instances again from a snapshot that has crossed a frame", () => {
    const board = newBoard();
    const { adapter } = adaptData(board);
    const before = structuredClone(adapter.snapshot());
    Object.assign(board, { cards: [], selected: null });
    adapter.restore(before);
    expect(board.cards.map(({ label }) => label)).toEqual(["[a]", "[b]"]);
    expect(board.selected).toBe(board.cards[1]);
  });

  test("brings back any JSON, with its keys in order", () => {
    const json = fc.jsonValue().map((value) => JSON.stringify({ value }));
    fc.assert(
      fc.property(json, json, fc.boolean(), (before, after, crossed) => {
        const data = JSON.parse(before);
        const { adapter } = adaptData(data);
        const snapshot = adapter.snapshot();
        Object.assign(data, JSON.parse(after));
        adapter.restore(crossed ? structuredClone(snapshot) : snapshot);
        expect(JSON.stringify(data)).toBe(before);
      }),
      { seed: 1, examples: [['{"a":1,"__proto__":{"b":2},"value":3}', '{"c":1}', true]] },
    );
  });

  test("rolls back a Map, and writes through a reactive proxy", async () => {
    const written = [];
    const set = (target, key, value) => written.push(value) && Reflect.set(target, key, value);
    const prices = new Map([["tea", new Proxy({ price: 3 }, { set })]]);
    const runtime = new Runtime();
    runtime.scope.expose("prices", adaptData(prices));
    const code = "prices.get('tea').price = 4; prices.clear(); null.x";
    expect((await runtime.run({ id: "1", code, seconds: 60 })).report.rolledBack).toBe(true);
    expect([[...prices.keys()], written]).toEqual([["tea"], [4, 3]]);
  });

  test("keeps by reference what it cannot copy, also across a frame", () => {
    const options = { onSave() {}, cache: new WeakMap() };
    const kept = { ...options };
    const { adapter } = adaptData({ options });
    const before = structuredClone(adapter.snapshot());
    Object.assign(options, { onSave: null, cache: null });
    adapter.restore(before);
    expect([options.onSave === kept.onSave, options.cache === kept.cache]).toEqual([true, true]);
    expect(() => adaptData(new Date())).toThrow("use adapt()");
  });
});

test("adaptStore gives back instances and keeps the store's functions", () => {
  const store = createStore(newBoard);
  const { clear } = store.getState();
  const { adapter } = adaptStore(store);
  const before = adapter.snapshot();
  store.setState({ cards: [] });
  adapter.restore(before);
  expect(store.getState()).toStrictEqual({ ...newBoard(), clear });
  expect(() => adaptStore({})).toThrow("use adaptData()");
});
