import { Editor } from "@tiptap/core";
import { StarterKit } from "@tiptap/starter-kit";

const element = document.body.appendChild(document.createElement("div"));
const editor = new Editor({
  element,
  extensions: [StarterKit],
  content: "<p>Hello</p><p>world</p>",
});

Object.assign(window, {
  editor,
  read: () => editor.getHTML(),
  edits: [
    "editor.commands.insertContentAt(1, 'w$n')",
    "editor.chain().setTextSelection({from: 1, to: 3}).toggleBold().run()",
    "editor.chain().setTextSelection(2).toggleHeading({level: 2}).run()",
  ],
  edit: () => editor.commands.insertContentAt(3, "MINE"),
  ownUndo: () => editor.commands.undo(),
  ownRedo: () => editor.commands.redo(),
});
