/** The little that is used of ProseMirror's classes. */

export interface Node {
  attrs: Record<string, unknown>;
  eq(other: Node): boolean;
  slice(from: number, to: number): { eq(other: unknown): boolean };
  forEach(visit: (child: Node) => void): void;
}

export interface Step {
  from?: number;
  to?: number;
  slice?: unknown;
  gapFrom?: number;
  invert(doc: Node): Step;
  map(mapping: Mapping): Step | null;
  getMap(): unknown;
}

export interface Mapping {
  appendMap(map: unknown, mirrors?: number): void;
  slice(from: number): Mapping;
}

export interface Transaction {
  before: Node;
  doc: Node;
  docs: Node[];
  steps: Step[];
  mapping: Mapping;
  docChanged: boolean;
  maybeStep(step: Step): { failed: string | null };
  getMeta(key: string): unknown;
  setMeta(key: string, value: unknown): Transaction;
}

export interface Plugin {
  key: string;
  spec: { historyPreserveItems?: boolean };
  getState(state: State): unknown;
}

export interface State {
  doc: Node;
  tr: Transaction;
  plugins: readonly Plugin[];
  reconfigure(config: { plugins: Plugin[] }): State;
}

export interface View {
  state: State;
  dispatch(transaction: Transaction): void;
  updateState(state: State): void;
}

export type Command = (state: State, dispatch: (transaction: Transaction) => void) => unknown;
