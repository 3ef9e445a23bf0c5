/** A CodeMirror editor for JSON, which marks each fault where it lies. */

import { json, jsonLanguage, jsonParseLinter } from "@codemirror/lang-json";
import { type Diagnostic, linter } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { codeEditing } from "../../widgets/code-editing.ts";
import type { Finding } from "../validation.ts";

type SyntaxNode = ReturnType<typeof jsonLanguage.parser.parse>["topNode"];

export interface JsonOptions {
  parent: Element;
  text: string;
  label: string;
  check(value: unknown): Finding[];
  onFaults(messages: string[]): void;
  onType(): void;
  onSubmit(): void;
}

const LINT_MS = 200;

function childOf(node: SyntaxNode, key: string, text: string): SyntaxNode | null | undefined {
  if (node.name === "Object") {
    return node.getChildren("Property").findLast(({ firstChild: name }) => {
      return name && JSON.parse(text.slice(name.from, name.to)) === key;
    })?.lastChild;
  }
  const items: SyntaxNode[] = [];
  for (let item = node.firstChild; item; item = item.nextSibling)
    if (/^\w/.test(item.name)) items.push(item);
  return items[Number(key)];
}

/** The first line of the deepest value on `path` that exists. */
function rangeOf(root: SyntaxNode, path: string[], text: string): { from: number; to: number } {
  let node = root.firstChild ?? root;
  for (const key of path) {
    const child = childOf(node, key, text);
    if (!child) break;
    node = child;
  }
  const lineEnd = text.indexOf("\n", node.from);
  return { from: node.from, to: lineEnd < 0 ? node.to : Math.min(node.to, lineEnd) };
}

export function createJsonView(options: JsonOptions): EditorView {
  const diagnose = (view: EditorView): Diagnostic[] => {
    const unparsed = jsonParseLinter()(view);
    if (unparsed.length > 0) return unparsed;
    const text = view.state.doc.toString();
    const root = jsonLanguage.parser.parse(text).topNode;
    return options
      .check(JSON.parse(text))
      .map(({ message, path }) => ({ ...rangeOf(root, path, text), message, severity: "error" }));
  };
  const lint = (view: EditorView): Diagnostic[] => {
    const found = diagnose(view);
    options.onFaults(found.map(({ message }) => message));
    return found;
  };
  return new EditorView({
    parent: options.parent,
    doc: options.text,
    extensions: [
      json(),
      codeEditing(options.label, options.onSubmit),
      linter(lint, { delay: LINT_MS }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && options.onType()),
    ],
  });
}
