import * as Y from "yjs";

const [doc, peer] = [new Y.Doc(), new Y.Doc()];
doc.on("update", (update) => Y.applyUpdate(peer, update));
peer.on("update", (update) => Y.applyUpdate(doc, update, "network"));
doc.getText("text").insert(0, "Hello");
const undoManager = new Y.UndoManager([doc.getText("text"), doc.getMap("cells")]);

Object.assign(window, {
  doc,
  undoManager,
  read: () => [peer.getText("text").toString(), peer.getMap("cells").toJSON()],
  edits: [
    "doc.getText('text').insert(0, 'w$n')",
    "doc.getText('text').delete(0, 1)",
    "doc.getMap('cells').set('k$i', $n)",
    "doc.getMap('cells').delete('k$i')",
  ],
  edit: () => peer.getText("text").insert(0, "MINE"),
  ownUndo: () => undoManager.undo(),
  ownRedo: () => undoManager.redo(),
});
