/** A CodeMirror editor for run code, which completes from the live objects in scope. */

import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { completionPath, javascript, localCompletionSource } from "@codemirror/lang-javascript";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { projectsOf } from "../../projects/projects.ts";
import type { Studio } from "../../studio.ts";
import { codeEditing } from "../../widgets/code-editing.ts";

const BUILT_INS = ["check", "describe", "screenshot", "scratch"];

function scopeCompletion(studio: Studio): CompletionSource {
  return async (context) => {
    const { path, name = "" } = completionPath(context) ?? {};
    if (!path || (path.length === 0 && !name && !context.explicit)) return null;
    const members = await studio.call("members", [...path]);
    const options = members.map((member) => ({
      label: String(member.name),
      type: member.isFunction ? "method" : "property",
    }));
    if (path.length === 0) options.push(...BUILT_INS.map((label) => ({ label, type: "method" })));
    return { from: context.pos - name.length, options, validFor: /^\w*$/ };
  };
}

/** Within quotes: the ids of datasets and layers, and the names of columns. */
function nameCompletion(studio: Studio): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(/[(,[]\s*["'][\w~-]*/);
    if (!typed) return null;
    const names = [
      ...studio.datasets.flatMap(({ id, columns }) => [id, ...columns.map(({ name }) => name)]),
      ...(studio.style?.layers.map(({ id }) => id) ?? []),
    ];
    const options = [...new Set(names)].map((name) => ({
      label: String(name),
      apply: JSON.stringify(String(name)).slice(1, -1).replaceAll("'", "\\'"),
    }));
    return { from: typed.from + typed.text.search(/["']/) + 1, options, validFor: /^[\w~-]*$/ };
  };
}

/** The code that was typed in the open project and not yet run. */
export const draftOf = (studio: Studio): string => String(projectsOf(studio).drafts?.console ?? "");

export const setText = (view: EditorView, insert: string): void =>
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });

export function createEditor(studio: Studio, label: string, onSubmit: () => void): EditorView {
  const sources = [scopeCompletion(studio), nameCompletion(studio), localCompletionSource];
  return new EditorView({
    extensions: [
      javascript(),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const code = state.doc.toString();
        if (docChanged && code !== draftOf(studio)) projectsOf(studio).keepDraft("console", code);
      }),
      codeEditing(label, onSubmit),
      autocompletion({ override: sources, icons: false }),
      placeholder("return map.getZoom()"),
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
    ],
  });
}
