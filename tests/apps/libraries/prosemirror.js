import { history, redo, undo } from "prosemirror-history";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const paragraphs = ["Hello", "world"].map((text) =>
  schema.node("paragraph", null, schema.text(text)),
);
const state = EditorState.create({
  doc: schema.node("doc", null, paragraphs),
  plugins: [history()],
});
const view = new EditorView(document.body, { state });

Object.assign(window, {
  view,
  read: () => view.state.doc.toJSON(),
  edits: [
    "view.dispatch(view.state.tr.insertText('w$n', 1))",
    "view.dispatch(view.state.tr.addMark(1, 2 + $i, view.state.schema.mark('em')))",
    "view.dispatch(view.state.tr.split(2))",
  ],
  edit: () => view.dispatch(view.state.tr.insertText("MINE", 3)),
  ownUndo: () => undo(view.state, view.dispatch),
  ownRedo: () => redo(view.state, view.dispatch),
});
