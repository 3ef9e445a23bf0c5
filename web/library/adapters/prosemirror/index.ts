/** The adapters for ProseMirror and for Tiptap. A run is one event of the editor's own history. */

import { type Adapted, type Adapter, adapt, type Watcher } from "../../runtime/adapter.ts";
import { fact } from "../../runtime/codes.ts";
import type { Fact } from "../../runtime/facts.ts";
import { appended, type Entry, entriesUpTo, reversalOf } from "./log.ts";
import type { Command, Node, Plugin, State, Transaction, View } from "./shapes.ts";

/** The keys of prosemirror-history, which is not imported. */
const [HISTORY, CLOSE] = ["history$", "closeHistory$"];
const AUTHOR = "tabwire";

/** The module `prosemirror-history`. */
export interface History {
  undo(state: never, dispatch: never): boolean;
  redo(state: never, dispatch: never): boolean;
}

export interface TiptapEditor {
  view: object;
  registerPlugin(plugin: never): unknown;
}

interface Step {
  /** Marks the transactions that last crossed the step, in either direction. */
  author: object;
  history: unknown;
}

interface Host {
  view(): View;
  install(plugin: Plugin): void;
  command(way: "undo" | "redo"): Command | undefined;
}

/** One line for each block, so that changes name the blocks that differ. */
function blocksOf(doc: Node): string[] {
  const blocks: string[] = [];
  doc.forEach((block) => {
    const attrs = Object.entries(block.attrs).filter(([, value]) => value !== null);
    blocks.push(
      String(block) + (attrs.length > 0 ? JSON.stringify(Object.fromEntries(attrs)) : ""),
    );
  });
  return blocks;
}

function adapterFor(host: Host): Adapter {
  const historyIn = (state: State) => state.plugins.find(({ key }) => key === HISTORY);
  // Its class is needed to make another.
  const some = historyIn(host.view().state) ?? host.view().state.plugins[0];
  if (!some)
    throw new TypeError("The editor has no history. Add history() to its state's plugins.");
  let running: { run: Watcher; author: object } | undefined;

  const log = new (some.constructor as new (spec: object) => Plugin)({
    // The history joins transactions of one composition, and parts them where it is told to.
    filterTransaction(transaction: Transaction, state: State) {
      if (!transaction.docChanged || transaction.getMeta("appendedTransaction")) return true;
      const isTheRuns = running?.run.isActing() && !transaction.getMeta(AUTHOR);
      if (isTheRuns) transaction.setMeta(AUTHOR, running?.author).setMeta("composition", running);
      const last = log.getState(state) as Entry | undefined;
      if (transaction.getMeta(AUTHOR) !== last?.author) transaction.setMeta(CLOSE, true);
      return true;
    },
    state: {
      init: () => undefined,
      apply(transaction: Transaction, last: Entry | undefined) {
        if (!transaction.docChanged) return last;
        const root = (transaction.getMeta("appendedTransaction") ?? transaction) as Transaction;
        const author = root.getMeta(AUTHOR);
        const isReversal =
          Boolean(root.getMeta(HISTORY)) || (!!author && author !== running?.author);
        return appended(last, { transaction, author, isReversal });
      },
    },
  });
  const lastEntry = () => log.getState(host.view().state) as Entry | undefined;
  const isLogged = ({ author }: Step) =>
    entriesUpTo(lastEntry()).some((it) => it.author === author);

  function cross(step: Step, way: "undo" | "redo"): Fact[] {
    const view = host.view();
    const reversal = reversalOf(step.author, lastEntry(), view.state);
    if (!reversal)
      throw new Error("The editor's state was replaced, or has gone far beyond that run");
    let { transaction } = reversal;
    if (transaction.docChanged) {
      // Where the editor's own command leads to the same place, it keeps its stacks in step.
      const wanted = transaction.doc;
      if (historyIn(view.state))
        host.command(way)?.(view.state, (own) => {
          if (own.doc.eq(wanted)) transaction = own;
        });
      step.author = {};
      view.dispatch(transaction.setMeta(AUTHOR, step.author));
    } else if (reversal.forerunner) {
      // The editor's own command has been there first, so the way back is to reverse that.
      step.author = reversal.forerunner.author = {};
    }
    return reversal.isPartial ? [fact("edited-since")] : [];
  }

  const adapter: Adapter<string[], Step> = {
    snapshot: () => blocksOf(host.view().state.doc),
    begin(run) {
      if (!host.view().state.plugins.includes(log)) host.install(log);
      const { state } = host.view();
      running = { run, author: {} };
      return { author: running.author, history: historyIn(state)?.getState(state) };
    },
    commit(step) {
      running = undefined;
      return isLogged(step);
    },
    abort(step) {
      running = undefined;
      const view = host.view();
      const reversal = reversalOf(step.author, lastEntry(), view.state);
      if (!reversal?.transaction.docChanged) return;
      const entries = entriesUpTo(lastEntry());
      const isOwn = ({ author }: Entry): boolean => author === step.author;
      const isAlone = entries.slice(entries.findIndex(isOwn)).every(isOwn);
      const isShared = view.state.plugins.some(({ spec }) => spec.historyPreserveItems);
      // With the history from before the run, not even redo knows of it.
      if (isAlone && !isShared && step.history)
        reversal.transaction.setMeta(HISTORY, { redo: false, historyState: step.history });
      view.dispatch(reversal.transaction.setMeta(AUTHOR, {}));
    },
    undo: (step) => cross(step, "undo"),
    redo: (step) => cross(step, "redo"),
  };
  return adapter as Adapter;
}

/**
 * Makes each run one event of the editor's history. `history` is the module `prosemirror-history`.
 * @example connect({ expose: { view: adaptProseMirror(view, history) } });
 */
export function adaptProseMirror<T extends object>(
  object: T,
  history: History,
  more: Adapter = {},
): Adapted<T> {
  const view = object as unknown as View;
  if (typeof view?.updateState !== "function" || typeof history?.undo !== "function") {
    throw new TypeError(
      'adaptProseMirror() takes an EditorView, and all of "prosemirror-history" or its { undo, redo }.',
    );
  }
  const adapter = adapterFor({
    view: () => view,
    install: (plugin) =>
      view.updateState(view.state.reconfigure({ plugins: [...view.state.plugins, plugin] })),
    command: (way) => history[way] as unknown as Command,
  });
  const docs =
    "A ProseMirror EditorView. Read state.doc, and change it with dispatch(state.tr…). state.schema makes nodes and marks.";
  return adapt(object, { docs, ...adapter, ...more });
}

/**
 * Makes each run one event of a Tiptap editor's history.
 * @example connect({ expose: { editor: adaptTiptap(editor) } });
 */
export function adaptTiptap<T extends TiptapEditor>(editor: T, more: Adapter = {}): Adapted<T> {
  if (typeof editor?.registerPlugin !== "function")
    throw new TypeError(
      "adaptTiptap() takes a Tiptap Editor. In React, wait until useEditor gives one.",
    );
  type Extensions = {
    extensionManager: { commands: Record<string, () => (props: object) => unknown> };
  };
  const adapter = adapterFor({
    view: () => editor.view as View,
    install: (plugin) => editor.registerPlugin(plugin as never),
    command: (way) => (state, dispatch) =>
      (editor as unknown as Extensions).extensionManager.commands[way]?.()({ state, dispatch }),
  });
  const docs =
    "A Tiptap editor. Read it with getHTML(), getJSON() or state.doc, and change it with commands.… or chain().….run(). Change only what must change: the person may be typing.";
  return adapt(editor, { docs, ...adapter, ...more });
}
