/** Runs, failures, a person's edits and undos in any order, on each kind of adapter. */

import fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { createStore } from "zustand/vanilla";
import { adaptData } from "../../../../web/library/adapters/data.ts";
import { adaptStore } from "../../../../web/library/adapters/store.ts";
import { adaptYjs } from "../../../../web/library/adapters/yjs/index.ts";
import { Queue } from "../../../../web/library/client/queue.ts";
import { adapt } from "../../../../web/library/runtime/adapter.ts";
import { Runtime } from "../../../../web/library/runtime/runtime.ts";
import { fromPeer } from "./peer.ts";

const start = () => ({
  fields: { a: "a" },
  rows: ["x", "y", "z"].map((name) => ({ name, one: `${name}1`, two: `${name}2`, same: 0 })),
});

function change(state, { kind, key, name, field, value }) {
  const at = state.rows.findIndex((row) => row.name === name);
  if (kind === "set") state.fields[key] = value;
  if (kind === "unset") delete state.fields[key];
  if (kind === "add") state.rows.splice(at + 1, 0, { name: value, one: "", two: "", same: value });
  if (kind === "edit" && at >= 0) state.rows[at][field] = value;
  if (kind === "remove" && at >= 0) state.rows.splice(at, 1);
  if (kind === "reverse") state.rows.reverse();
}

const KINDS = {
  "plain data"() {
    const data = start();
    return { adapted: adaptData(data), read: () => data, make: (edit) => change(data, edit) };
  },
  "snapshots of one's own"() {
    const data = start();
    const restore = (wanted) => Object.assign(data, structuredClone(wanted));
    const adapted = adapt(data, { snapshot: async () => structuredClone(data), restore });
    return { adapted, read: () => data, make: (edit) => change(data, edit) };
  },
  "a store"() {
    const store = createStore(start);
    const make = (edit) => {
      const next = structuredClone(store.getState());
      change(next, edit);
      store.setState(next);
    };
    return { adapted: adaptStore(store), read: store.getState, make };
  },
  Yjs() {
    const [doc, peer] = [new Y.Doc(), new Y.Doc()];
    [doc.clientID, peer.clientID] = [1, 2];
    doc.on("update", (update) => Y.applyUpdate(peer, update));
    peer.on("update", (update) => Y.applyUpdate(doc, update, "network"));
    const row = (fields) => new Y.Map(Object.entries(fields));
    doc.getMap("fields").set("a", "a");
    doc.getArray("rows").push(start().rows.map(row));
    const make = ({ kind, key, name, field, value, byPeer }) => {
      const where = byPeer && value[0] === "P" ? peer : doc;
      const [fields, rows] = [where.getMap("fields"), where.getArray("rows")];
      const at = rows.toArray().findIndex((other) => other.get("name") === name);
      if (kind === "set") fields.set(key, value);
      if (kind === "unset") fields.delete(key);
      if (kind === "add")
        rows.insert(at + 1, [row({ name: value, one: "", two: "", same: value })]);
      if (kind === "edit" && at >= 0) rows.get(at).set(field, value);
      if (kind === "remove" && at >= 0) rows.delete(at);
    };
    const read = () => ({
      fields: doc.getMap("fields").toJSON(),
      rows: doc.getArray("rows").toJSON(),
    });
    return { adapted: adaptYjs(doc, new Y.UndoManager(doc)), read, make };
  },
};

const edit = fc.record({
  kind: fc.constantFrom("set", "unset", "add", "edit", "edit", "remove", "reverse"),
  key: fc.constantFrom("a", "b"),
  row: fc.nat(5),
  field: fc.constantFrom("one", "two"),
  byPeer: fc.boolean(),
});
const run = fc.record({
  parts: fc.array(fc.record({ edit, byPerson: fc.boolean() }), { minLength: 1, maxLength: 5 }),
  fails: fc.boolean(),
});
const history = fc.array(
  fc.oneof(run, run, fc.record({ edit }), fc.constantFrom("undo", "undo", "redo")),
  {
    maxLength: 12,
    size: "max",
  },
);

/** Each value is written once, and says by its first letter who wrote it: the Person or a Run. */
const marksIn = (state, letter) =>
  JSON.stringify(state).match(new RegExp(`${letter}\\d+`, "g")) ?? [];

async function play(app, events) {
  const runtime = new Runtime();
  const queue = new Queue(runtime, async () => false);
  let count = 0;
  const make = (given, letter) => {
    const { rows, fields } = app.read();
    const made = { ...given, name: rows[given.row % rows.length]?.name, value: letter + ++count };
    const isVoid = given.kind === "unset" && !(given.key in fields);
    app.make(made);
    return isVoid ? {} : made;
  };
  runtime.scope.expose("app", app.adapted);

  for (const event of events) {
    const before = structuredClone(app.read());
    if (event.edit) make(event.edit, "P");
    else if (typeof event === "string") {
      const { steps, position } = queue.history;
      await queue.goTo(() => position + (event === "undo" ? -1 : 1));
      // A redo may overwrite once more what the run did overwrite, and nothing else.
      const older = Number(steps[position]?.label ?? 0);
      const safe = marksIn(before, "P").filter((mark) => event === "undo" || mark.slice(1) > older);
      expect(marksIn(app.read(), "P")).toEqual(expect.arrayContaining(safe));
    } else {
      const first = count;
      const alone = structuredClone(before);
      const act = (index) => {
        const { edit, byPerson } = event.parts[index];
        if (!byPerson) return make(edit, "R");
        return fromPeer(() => change(alone, make(edit, "P")));
      };
      runtime.scope.expose("act", adapt(act, { stateless: true }));
      const code = `app; for (const i of [${[...event.parts.keys()]}]) await act(i); ${event.fails ? "throw 1" : ""}`;
      const { report } = await queue.perform({
        work: { code, seconds: 30 },
        by: "model",
        label: `${first}`,
      });
      expect(report.ok, report.error?.message).toBe(!event.fails);
      if (report.ok) {
        const step = queue.history.steps.at(-1);
        if (step?.label === `${first}`) step.label = `${count}`;
        continue;
      }
      const now = app.read();
      expect(marksIn(now, "P")).toEqual(expect.arrayContaining(marksIn(alone, "P")));
      if (report.rolledBack && report.leftovers.length === 0) expect(now).toEqual(before);
      if (event.parts.every(({ byPerson }) => !byPerson))
        expect([report.rolledBack, report.leftovers]).toEqual([true, []]);
      // Of the run, only a row may stay that the person has written in.
      const rows = now.rows.filter(
        (row) => !marksIn(row, "P").some((mark) => mark.slice(1) > first),
      );
      expect(marksIn([now.fields, rows], "R").filter((mark) => mark.slice(1) > first)).toEqual([]);
    }
  }
}

test.each(Object.keys(KINDS))(
  "on %s, the person loses nothing and no report lies",
  async (kind) => {
    const property = fc.asyncProperty(history, (events) => play(KINDS[kind](), events));
    await fc.assert(property, { seed: 17, numRuns: 250 });
  },
  120_000,
);
