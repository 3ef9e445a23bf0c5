/** The adapter for a Yjs document. A run is one item of its undo manager. It imports nothing of Yjs. */

import { type Adapted, type Adapter, adapt } from "../../runtime/adapter.ts";
import { fact } from "../../runtime/codes.ts";
import type { Fact } from "../../runtime/facts.ts";
import { type StackItem, type Store, sparingKeys } from "./keys.ts";

interface SharedType {
  parent: SharedType | null;
  length?: number;
  size?: number;
  toJSON(): unknown;
}

interface Transaction {
  local: boolean;
  origin: unknown;
  changed: Map<unknown, unknown>;
}

export interface YDoc {
  share: Map<string, { toJSON(): unknown }>;
}

export interface YUndoManager {
  doc: object;
  scope: object[];
  undoStack: object[];
  redoStack: object[];
  undo(): unknown;
  redo(): unknown;
  stopCapturing(): void;
  destroy(): void;
}

/** What is used of a manager beyond that, typed apart so that any release of Yjs fits the above. */
interface Manager extends YUndoManager {
  trackedOrigins: Set<unknown>;
  captureTransaction(transaction: Transaction): boolean;
  clear(undone: boolean, redone: boolean): void;
  on(name: string, listener: (event: { stackItem: object; type: string }) => void): void;
  emit(name: string, args: unknown[]): void;
}

interface Step {
  /** Stops listening, and fills in the other members. */
  end(): void;
  /** Popping it leads to the step's other end. */
  item?: object | undefined;
  isUndone?: boolean;
  /** Whether the app's manager covers all that the run changed, and so may hold the step. */
  isShared: boolean;
}

const DOCS = `A Yjs document, which other people edit too. Reach its parts with getMap(name), \
getArray(name), getText(name) and getXmlFragment(name), and read one with toJSON(). Change only \
what must change: replacing a whole part erases their edits.`;

/** A part comes to be when it is first asked for, so an empty one counts as none. */
function contentsOf(doc: YDoc): Record<string, unknown> {
  const parts = [...doc.share].map(([name, part]) => [name, structuredClone(part.toJSON())]);
  const isFilled = (json: unknown): boolean =>
    typeof json === "string" ? json !== "" : Object.keys(json ?? {}).length > 0;
  return Object.fromEntries(parts.filter(([, json]) => isFilled(json)));
}

/**
 * Makes each run one item of `history`, which is the app's own `Y.UndoManager` or a new one.
 * @example connect({ expose: { doc: adaptYjs(doc, new Y.UndoManager(doc)) } });
 */
export function adaptYjs<T extends YDoc>(
  doc: T,
  history: YUndoManager,
  more: Adapter = {},
): Adapted<T> {
  if (history?.doc !== doc) {
    throw new TypeError(
      "adaptYjs() takes a document and its undo manager, as in adaptYjs(doc, new Y.UndoManager(doc)).",
    );
  }
  const app = history as Manager;
  const Manager = app.constructor as new (scope: object, options: object) => Manager;
  const steps = new WeakMap<object, Step>();
  const covers = (type: SharedType | null): boolean =>
    app.scope.includes(doc) || (type !== null && (app.scope.includes(type) || covers(type.parent)));

  function hold(step: Step, item: object | undefined, isUndone: boolean): void {
    Object.assign(step, { item, isUndone });
    if (item) steps.set(item, step);
  }

  function share({ item, isUndone, isShared }: Step): void {
    if (!item || !isShared) return;
    app.stopCapturing();
    (isUndone ? app.redoStack : app.undoStack).push(item);
    const event = { stackItem: item, origin: null, changedParentTypes: new Map() };
    app.emit("stack-item-added", [{ ...event, type: isUndone ? "redo" : "undo" }, app]);
  }

  /** Crosses one step, whatever has come after it, and names what it had to leave. */
  function cross(step: Step, isUndone: boolean): Fact[] {
    const { item } = step;
    if (!item || step.isUndone === isUndone) return [];
    const spared = sparingKeys(Reflect.get(doc, "store") as Store, item as StackItem);
    let isPartial = spared.keys.length > 0;
    // Children go first, so whatever is still in a type by its turn is somebody else's.
    const deleteFilter = ({ content: { type } }: { content: { type?: SharedType } }): boolean => {
      if (type?.length || type?.size) isPartial = true;
      return !type?.length && !type?.size;
    };
    const own = new Manager(doc, {
      deleteFilter,
      trackedOrigins: new Set(),
      ignoreRemoteMapChanges: true,
    });
    const isOther = (other: object): boolean => other !== item;
    [app.undoStack, app.redoStack] = [app.undoStack.filter(isOther), app.redoStack.filter(isOther)];
    own.undoStack = [spared.item];
    try {
      own.undo();
    } finally {
      own.destroy();
    }
    hold(step, own.redoStack[0], isUndone);
    share(step);
    return isPartial ? [fact("edited-since")] : [];
  }

  // The person has undone or redone a run with the app's own keys.
  app.on("stack-item-popped", ({ stackItem, type }) => {
    const step = steps.get(stackItem);
    if (step) hold(step, (type === "undo" ? app.redoStack : app.undoStack).at(-1), type === "undo");
  });

  const adapter: Adapter<unknown, Step> = {
    docs: DOCS,
    snapshot: () => contentsOf(doc),
    begin(run) {
      const isTheRuns = ({ local, changed, origin }: Transaction): boolean =>
        local && changed.size > 0 && origin !== app && run.isActing();
      const own: Manager = new Manager(doc, {
        captureTimeout: Number.POSITIVE_INFINITY,
        captureTransaction(transaction: Transaction) {
          if (!isTheRuns(transaction)) return false;
          own.trackedOrigins.add(transaction.origin);
          step.isShared &&= [...transaction.changed.keys()].every((it) => covers(it as SharedType));
          return true;
        },
      });
      const { captureTransaction } = app;
      app.captureTransaction = (it) => !isTheRuns(it) && captureTransaction.call(app, it);
      const step: Step = {
        isShared: true,
        end() {
          app.captureTransaction = captureTransaction;
          own.destroy();
          hold(step, own.undoStack[0], false);
        },
      };
      return step;
    },
    commit(step) {
      step.end();
      if (step.item && step.isShared) app.clear(false, true);
      share(step);
      return step.item !== undefined;
    },
    abort(step) {
      step.end();
      step.isShared = false;
      cross(step, true);
    },
    undo: (step) => cross(step, true),
    redo: (step) => cross(step, false),
  };
  return adapt(doc, { ...(adapter as Adapter), ...more });
}
