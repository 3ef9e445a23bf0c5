import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adapt } from "../../../../web/library/runtime/adapter.ts";
import { instrument, sourceOf } from "../../../../web/library/runtime/execution/instrument.ts";
import { loadParser } from "../../../../web/library/runtime/execution/parser.ts";
import { Runtime } from "../../../../web/library/runtime/runtime.ts";

await loadParser();

function start(expose = {}) {
  const runtime = new Runtime();
  for (const [name, value] of Object.entries(expose)) runtime.scope.expose(name, value);
  const run = async (code, seconds = 30) => (await runtime.run({ id: "", code, seconds })).report;
  return { runtime, run, value: async (code) => (await run(code)).value };
}

describe("what models write", () => {
  test.each([
    ["const map = new Map([[1, 2]]); return map.size", 1],
    ["var scratch = 2, describe = 3; return scratch * describe", 6],
    ["1 + 1 // two", 2],
    ["```js\nreturn 1\n```", 1],
    ["const a = {b: [0]}, c = null; c?.b.push(...a.b); return a.b.push(1, ...Array(5e5))", 500_002],
    ["{a: 1, b: [2]}", { a: 1, b: [2] }],
    ["const a = 2; a * 3", 6],
    ["async () => await 7", 7],
    ["const rows = ['secret']; rows.sort()", null],
    ["scratch.rows = ['secret']", null],
    [
      "const v = Array.from({length: 1e6}, (_, i) => i); return [Math.max(...v), Math.min(5, ...v,), Math.max.apply(null, v)]",
      [999999, 0, 999999],
    ],
    ["return [Math.max(...[]), Math.min(...[1, NaN])]", ["-Infinity", "NaN"]],
    ["let n = 0; a: for (;;) for (;;) if (++n > 2) break a; else continue a; return n", 3],
    ["let n = 0; do n++; while (n < 4)\nreturn [n].map(x => ({x}))", [{ x: 4 }]],
    ["return (function () { 'use strict'; return this === undefined })()", true],
    ["return await(async x => y => x + y)(1).then(f => f(2))", 3],
    ["class A { get b() { return 1 } *c() { yield this.b } } return [...new A().c()]", [1]],
  ])("%s", async (code, expected) => {
    const report = await start({ map: {} }).run(code);
    expect([report.error, report.value]).toEqual([null, expected]);
  });

  test.each([
    ["sheet.getRows()", "function. Did you mean sheet.getRow? describe(sheet) lists its members."],
    ["sheet.findRow()", "function. describe(sheet) lists its members."],
    ["const sheet = {}; sheet.getRows()", "is not a function"],
    ["const other = {}; other.getRows()", "is not a function"],
    ["const sheet = sheet", "The app's sheet is already in scope: do not declare it."],
    ["const other = other", "before initialization"],
  ])("%s gets a hint only if it mistook the app's object", async (code, ending) => {
    const { error } = await start({ sheet: { getRow() {} } }).run(code);
    expect(error.message.slice(-ending.length)).toBe(ending);
  });

  test("an exposed name shadows a built-in, which stays reachable", async () => {
    expect(
      await start({ check: 5 }).value("[check, await tabwire.check('a', () => true)]"),
    ).toEqual([5, true]);
  });

  test("a function's source comes back as it was written", async () => {
    const written = "async (v) => { for (const x of v) await x; return Math.max(...v) }";
    const box = {};
    await start({ box }).run(`box.fn = ${written}`);
    expect(sourceOf(box.fn)).toBe(written);
    expect(instrument(`a\n${written}\nb`).body.split("\n")).toHaveLength(3);
  });
});

describe("results", () => {
  test("keep their meaning", async () => {
    const code = `const loop = {}; loop.self = loop; const twice = {a: 1};
      return [new Map([["a", 1]]), new Set([1]), 10n, new Date(0), NaN, undefined,
        new Uint8Array([1, 2]), new TypeError("bad"), loop, [twice, twice], Promise.resolve()]`;
    expect(await start().value(code)).toEqual([
      { "[Map]": [["a", 1]] },
      { "[Set]": [1] },
      "10n",
      "1970-01-01T00:00:00.000Z",
      "NaN",
      "[undefined]",
      { "[Uint8Array]": [1, 2] },
      "TypeError: bad",
      { self: "[circular]" },
      [{ a: 1 }, { a: 1 }],
      "[Promise: await it to get its value]",
    ]);
  });

  test("are cut by their structure, and stay whole in scratch.last", async () => {
    const { run, value } = start();
    const report = await run("({rows: Array.from({length: 1e5}, (_, i) => ({i})), total: 7})");
    expect(report.truncated).toBe(true);
    expect(report.value.total).toBe(7);
    expect(report.value.rows.at(-1)).toMatch(/more of 100000$/);
    expect(await value("scratch.last.rows.length")).toBe(1e5);
  });

  test("lose their largest part first, and use the room", async () => {
    const { value } = await start().run(`const row = (n) => Array(n).fill("abcdef");
      return {short: row(9), wide: Array.from({length: 30}, () => [row(30), row(30)]), end: row(5)}`);
    expect([value.short.length, value.end.length, value.wide[0][1].length]).toEqual([9, 5, 30]);
    expect(JSON.stringify(value).length).toBeGreaterThan(7000);
  });

  test("do not replace what the code has stored in scratch.last", async () => {
    const { run, value } = start();
    await run("scratch.last = [1, 2]; return 'stored'");
    expect(await value("scratch.last")).toEqual([1, 2]);
  });

  test("always fit, and are unchanged JSON when nothing was cut", async () => {
    const box = {};
    const { run } = start({ box });
    const large = fc.array(fc.jsonValue({ stringUnit: "grapheme" }), {
      maxLength: 600,
      size: "max",
    });
    const property = fc.asyncProperty(large, async (input) => {
      box.input = input;
      const { value, truncated } = await run("box.input");
      expect(Buffer.byteLength(JSON.stringify(value))).toBeLessThanOrEqual(8000);
      if (!truncated) expect(JSON.stringify(value)).toBe(JSON.stringify(input));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("logs are captured and bounded, in a failed run too", async () => {
    const { logs } = await start().run(
      "console.warn('a', {b: 1n}); for (let i = 0; i < 1e4; i++) console.log(i); throw 1",
    );
    expect(logs[0]).toBe('warning: a {"b":"1n"}');
    expect(logs.at(-1)).toBe("… and 9961 more");
  });
});

describe("describe", () => {
  test("does not repeat the members that the docs already list", async () => {
    const cart = adapt({ add() {} }, { docs: "A cart.\nObject\n  add()", stateless: true });
    expect(await start({ cart }).value("describe(cart)")).toBe("A cart.\nObject\n  add()");
  });

  test("gives signatures and shapes, without data and without calling a getter", async () => {
    class Sheet {
      rows = [{ name: "secret", n: 1 }];
      byName = { "secret one": 1 };
      get total() {
        throw new Error("called");
      }
      set(cell, value = f(1)) {
        return [cell, value];
      }
    }
    expect(await start({ sheet: new Sheet() }).value("describe(sheet)")).toBe(
      "Sheet\n  rows: {name: string, n: number}[]\n  byName: Record<string, number>\n" +
        "  total: (getter)\n  set(cell, value?)",
    );
  });

  test.each([
    ['{ f(token = "sk-1") {} }', "(token?)"],
    ['{ async f(id, /* sk-1 */ token = ")sk-1(" // sk-1\n) {} }', "(id, token?): Promise"],
    [
      '{ f: ({ key: own = "sk-1", ["sk-1"]: b, ...rest } = { a: "sk-1" }) => 1 }',
      "({key?, …, ...rest}?)",
    ],
    ["{ f: function ([first = /sk-1\\)/, , last], tag = `sk-1`) {} }", "([first?, , last], tag?)"],
    ['{ f: /* (sk-1) */ text /* a */ => String("sk-1") }', "(text)"],
    ['{ f: { [String("sk-1")](name) {} }["sk-1"] }', "(name)"],
    ['{ f: class { constructor(token = "sk-1") {} } }', ": class"],
    ['new (class { #a; f(token = this.#a ?? super.b ?? "sk-1") {} })()', "(token?)"],
    ['new (class { #a(token = "sk-1") {} f = this.#a })()', "(token?)"],
    ['{ f: function (token = "sk-1") {}.bind(null) }', "()"],
  ])("gives the names of parameters and no value, for %s", async (source, expected) => {
    const app = new Function(`return ${source}`)();
    const { runtime, value } = start({ app });
    const told = [await runtime.overview(), await value("[describe(app), describe(app.f)]")];
    expect(await value("describe(app)")).toBe(`Object\n  f${expected}`);
    expect(JSON.stringify(told)).not.toContain("sk-1");
  });

  test("opens a namespace one level, and finds what is in it", async () => {
    const commands = Object.fromEntries(
      [...Array(12).keys()].map((n) => [`do${n}`, (text) => text]),
    );
    const { value } = start({ editor: { title: "a", commands } });
    expect(await value("describe(editor)")).toMatch(
      /title: string\n +commands: \{do0\(text\), .*do11\(text\)\}/,
    );
    expect(await value("describe(editor, 'do11')")).toBe("Object\n  commands.do11(text)");
  });

  test("shows no name that a minifier made", async () => {
    const made = new Function(
      "return new class eo{column(t){return t}add=(t,e=1)=>t;at(x, y){return x}none(){return 1}}",
    )();
    expect(await start({ made }).value("describe(made)")).toBe(
      "Object\n  add(…)\n  column(…)\n  at(x, y)\n  none()",
    );
  });

  test("leads with the data however many methods there are, and gives the keys of an argument", async () => {
    const app = new Function(`return new class {
      ${[...Array(300).keys()].map((n) => `method${n}(first, second) {}`).join("\n")}
      rows = [new class Row { name = "secret"; _cache = 1 }]; cache_ = 1;
      aB = 1; aC = 1; aD = 1; aE = 1; aF = 1; id = 1;
      add = (row, note) => { const { age } = row; return [row.name, age, note.trim()] };
      put=(e,t)=>e.key }`)();
    const { docs } = await start({ app }).runtime.overview();
    expect(docs.split("\n").slice(2, 6)).toEqual([
      "  rows: {name: string}[]",
      "  id: number",
      "  add(row: {age, name}, note)",
      "  put({key}, …)",
    ]);
  });

  test("gives what the docs say of a method", async () => {
    const docs = "await geo.draw(ds, options?) draws.\nOptions: color.\ngeo.bin(ds) bins.";
    const geo = adapt({ draw() {}, bin() {} }, { docs });
    expect(await start({ geo }).value("describe(geo.draw)")).toMatch(/color\.\n\nfunction\(\)$/);
  });

  test("leaves out the licence and the imports of a .d.ts", async () => {
    const kept = "/** A grid. */\nexport class Grid {}";
    const docs = `/*!\n * Copyright ${"x".repeat(5000)}\n */\n// MIT License\n// More\nimport {\n  A\n} from "a";\n${kept}`;
    const { runtime } = start({ grid: adapt({}, { docs }) });
    expect((await runtime.overview()).docs).toBe(`## grid\n${kept}`);
  });
});

describe("the guard", () => {
  test("ends endless recursion that catches, and a helper kept from an earlier run", async () => {
    const { run } = start();
    await run("scratch.spin = () => { for (;;); }");
    for (const code of ["const f = () => { try { f() } catch { f() } }; f()", "scratch.spin()"]) {
      expect((await run(code, 0.05)).error.name).toBe("TimeoutError");
    }
  });

  test.each([
    "for (let i = 0; i >= 0; i++);",
    "const rows = [1, 2]; for (let i = 0; i < rows.length; i++) i = 0",
    "for (const n of (function* () { for (;;) yield 1 })()) if (!n) break",
    "let sum = 0; for (let i = 0; !isNaN(i); i++) sum += Number('1')",
    "const isNaN = () => { for (;;); }; for (let i = 0; i < 2; i++) isNaN(i)",
    "again: for (let i = 0; i < 2; i *= 1) continue again",
    "let product = 1n; for (let i = 1n; i > 0; i++) product *= i",
  ])("ends an endless loop that only computes: %s", async (code) => {
    expect((await start().run(code, 0.05)).error.name).toBe("TimeoutError");
  });

  test.each(["app.slow()", "app.html += i", "app.html++"])(
    "ends a counted loop early whose rounds are slow: %s",
    async (round) => {
      let rounds = 0;
      const slow = () => {
        for (const until = Date.now() + 5; Date.now() < until; );
        rounds++;
      };
      const app = Object.defineProperty({ slow }, "html", { set: slow });
      await start({ app }).run(`for (let i = 0; i < 500; i++) ${round}`, 0.05);
      expect(rounds).toBeLessThan(20);
    },
  );

  test("keeps each deadline, whether it is sooner or later than the last", async () => {
    const { run } = start();
    const pause = "await new Promise((done) => setTimeout(done, 150)); return 1";
    await run("return 1", 1000);
    expect((await run("await new Promise(() => {})", 0.05)).error.name).toBe("TimeoutError");
    await run("return 1", 0.05);
    expect((await run(pause, 1e9)).value).toBe(1);
  });

  test("gives a handler a fresh budget after its run's deadline has passed", async () => {
    const app = {};
    await start({ app }).run("app.sum = () => { let n = 0; while (n < 1000) n++; return n }", 0.05);
    await new Promise((done) => setTimeout(done, 60));
    expect(app.sum()).toBe(1000);
  });
});

describe("any app", () => {
  const counter = (more = {}) => {
    const app = { n: 0, items: [] };
    const adapter = {
      snapshot: () => structuredClone(app),
      restore: (to) => Object.assign(app, structuredClone(to)),
    };
    return adapt(app, { ...adapter, ...more });
  };

  test("gets rollback and changes from snapshot and restore alone", async () => {
    const { run, value } = start({ app: counter() });
    expect((await run("app.n = 2; app.items.push('a')")).changes).toEqual([
      "app.n: 0 → 2",
      "app.items: added 1 item at 0",
    ]);
    expect((await run("app.n = 9; throw 1")).rolledBack).toBe(true);
    expect(await value("app.n")).toBe(2);
  });

  test("is told when nothing could be rolled back", async () => {
    const report = await start({ bare: {} }).run("bare.n = 1; throw 1");
    expect(report.rolledBack).toBe(false);
    expect(report.leftovers).toEqual([expect.stringContaining('"bare" stays')]);
  });

  test("has its developer's mistakes named", async () => {
    expect(() => start({ "my-sheet": {} })).toThrow(/must be an identifier/);
    const broken = start({ app: counter({ settle: () => Promise.reject(new Error("oops")) }) });
    expect((await broken.run("app.n")).error.message).toMatch(
      /adapter of "app" threw in settle\(\): oops/,
    );
    const framed = new Runtime({ framed: true });
    framed.scope.expose("app", counter({ snapshot: () => ({ fn() {} }) }));
    const { report } = await framed.run({ id: "", code: "1", seconds: 30 });
    expect([report.ok, report.problems]).toEqual([
      true,
      [expect.stringContaining("cannot be cloned")],
    ]);
  });
});
