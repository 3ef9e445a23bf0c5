import { EditorView, lineNumbers } from "@codemirror/view";
import { adapt, connect } from "tabwire";

const view = new EditorView({ doc: "one\ntwo", extensions: lineNumbers(), parent: document.body });
const snapshot = () => view.state.doc.toJSON();
const restore = (lines) =>
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: lines.join("\n") } });

Object.assign(window, {
  session: connect({ expose: { view: adapt(view, { snapshot, restore }) } }),
  read: snapshot,
  edits: [
    "view.dispatch({changes: {from: 0, insert: 'line $n\\n'}})",
    "view.dispatch({changes: {from: 0, to: 1, insert: '$n'}})",
  ],
  edit: () => view.dispatch({ changes: { from: view.state.doc.length, insert: "\nMINE" } }),
});
