/** Runs, typing and both undos in any order, on a real editor state. A view only adds the DOM. */

import fc from "fast-check";
import * as history from "prosemirror-history";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { expect, test } from "vitest";
import { adaptProseMirror } from "../../../../web/library/adapters/prosemirror/index.ts";
import { Queue } from "../../../../web/library/client/queue.ts";
import { adapt } from "../../../../web/library/runtime/adapter.ts";
import { Runtime } from "../../../../web/library/runtime/runtime.ts";
import { fromPeer } from "./peer.ts";

const edit = fc.record({ at: fc.nat(12), cut: fc.nat(2), byPerson: fc.boolean() });
const run = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
  fails: fc.boolean(),
});
const events = fc.array(fc.oneof(run, run, edit, fc.constantFrom("undo", "undo", "redo", "own")), {
  size: "max",
  maxLength: 10,
});

/** Each character is written once: the person's are Chinese, and a run's Korean. */
const typedIn = (text) => text.match(/\p{Script=Han}/gu) ?? [];

async function play(list) {
  const doc = schema.node("doc", null, schema.node("paragraph", null, schema.text("abcdefgh")));
  const view = {
    state: EditorState.create({ doc, plugins: [history.history()] }),
    updateState: (state) => Object.assign(view, { state }),
    dispatch: (transaction) => view.updateState(view.state.apply(transaction)),
  };
  const text = () => view.state.doc.textContent;
  let count = 0;
  const make = ({ at, cut, byPerson }) => {
    const from = 1 + (at % (text().length + 1));
    const to = byPerson ? from : Math.min(from + cut, text().length + 1);
    const letter = String.fromCharCode((byPerson ? 0x4e00 : 0xac00) + count++);
    view.dispatch(view.state.tr.insertText(letter, from, to));
    return byPerson ? letter : "";
  };
  const runtime = new Runtime();
  const queue = new Queue(runtime, async () => false);
  runtime.scope.expose("view", adaptProseMirror(view, history));

  for (const event of list) {
    const before = text();
    if (event === "own") history.undo(view.state, view.dispatch);
    else if (typeof event === "string") {
      await queue.goTo(({ position }) => position + (event === "undo" ? -1 : 1));
      if (event === "undo")
        expect(typedIn(text())).toEqual(expect.arrayContaining(typedIn(before)));
    } else if (!event.edits) make({ ...event, byPerson: true });
    else {
      let typed = before;
      const type = (made) => {
        typed += make(made);
      };
      const act = (i, made = event.edits[i]) =>
        made.byPerson ? fromPeer(() => type(made)) : make(made);
      runtime.scope.expose("act", adapt(act, { stateless: true }));
      const code = `for (const i of [${[...event.edits.keys()]}]) await act(i); ${event.fails ? "throw 1" : ""}`;
      const { report } = await queue.perform({ work: { code, seconds: 30 }, by: "model" });
      if (report.ok) continue;
      expect(typedIn(text())).toEqual(expect.arrayContaining(typedIn(typed)));
      if (typed === before || report.leftovers.length === 0)
        expect([text(), report.leftovers]).toEqual([before, []]);
    }
  }
}

test("the person's typing is never lost, and no report lies", async () => {
  await fc.assert(fc.asyncProperty(events, play), { seed: 17, numRuns: 400 });
}, 120_000);
