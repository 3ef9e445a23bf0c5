import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** What every CodeMirror editor of the studio does. Ctrl+Enter submits. */
export function codeEditing(label: string, onSubmit: () => void): Extension {
  const submit = (): boolean => {
    onSubmit();
    return true;
  };
  return [
    [history(), bracketMatching(), closeBrackets(), indentOnInput(), EditorView.lineWrapping],
    syntaxHighlighting(classHighlighter),
    keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}
