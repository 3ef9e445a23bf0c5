/** Fingerprints of the page. Each element's is kept until it changes, so a look costs only what did. */

import { equal } from "../compare.ts";
import { nextTask } from "../timers.ts";

/** What it says, in order, and how it looks. What is entered in its fields changes no attribute. */
type Print = { text: number; look: number; fields: HTMLInputElement[] };

const UNSHOWN =
  "head, script, style, template, tabwire-chat, tabwire-run, [data-tabwire-chat], [hidden], [style*='display: none']";
/** Other attributes hold generated ids, or are for scripts and screen readers. */
const LOOKS =
  /^(class|style|src|href|disabled|open|title|width|height|data-(state|theme)|d|points|transform|viewBox|fill|stroke.*|opacity|[crd]?[xyr][12]?)$/;
const FIELDS = "input:not([type=hidden]), textarea, select";
const CANVAS_PIXELS = 96;

const prints = new WeakMap<Node, Print>();
/** When each element last changed by itself, and how long after the time before. */
const beats = new WeakMap<Node, { at: number; gap: number }>();
/** Those that do so at a steady beat, each with whether only its attributes change. */
const clocks = new Map<Node, boolean>();
/** What an app's own chat has drawn since the run began. It counts from the next one on. */
const deferred = new Set<Node>();
let chatsDrawing = 0;
let observer: MutationObserver | undefined;

/** Until this time, what changes has a cause: a run, an undo or the person's input. */
export const caused = { until: 0 };

function hash(text: string, seed = 0): number {
  for (let i = 0; i < text.length; i++) seed = Math.imul(seed, 31) + text.charCodeAt(i);
  return Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d);
}

function forget(node: Node | null): void {
  for (let at = node; at; at = at.parentNode ?? (at as ShadowRoot).host) prints.delete(at);
}

function hear(records: MutationRecord[]): void {
  const now = performance.now();
  for (const { target, type } of records) {
    const node = (target instanceof Text && target.parentNode) || target;
    if (chatsDrawing > 0 && now < caused.until) deferred.add(node);
    else forget(node);
    const last = beats.get(node) ?? { at: Number.NaN, gap: Number.NaN };
    const gap = now - last.at;
    const isOnBeat = gap < 5000 && Math.abs(gap - last.gap) < 30 + gap / 4;
    if (gap < 100 || (now < caused.until && !(isOnBeat && clocks.has(node)))) continue;
    beats.set(node, { at: now, gap });
    if (isOnBeat) clocks.set(node, type === "attributes");
  }
}

function observe(root: Node): void {
  observer ??= new MutationObserver(hear);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Starts to learn which elements are clocks, and forgets those that have stopped. */
export function followPage(): void {
  if (!globalThis.document) return;
  if (!observer) observe(document);
  for (const node of deferred) if (deferred.delete(node)) forget(node);
  for (const node of clocks.keys()) {
    const { at = 0, gap = 0 } = beats.get(node) ?? {};
    if (performance.now() - at > 2.5 * gap && clocks.delete(node)) forget(node);
  }
}

/** What `draw` changes, or has a framework change in the next task, shows the session itself. */
export function drawChat(draw: () => void): void {
  hear(observer?.takeRecords() ?? []);
  chatsDrawing++;
  void nextTask()
    .then(nextTask)
    .then(() => chatsDrawing--);
  draw();
}

function lookOf(element: Element): number {
  let sum = 0;
  for (const { name, value } of element.attributes) {
    // A sum, since classes and styles come back in another order.
    const parts = LOOKS.test(name) ? value.split(name === "class" ? " " : ";") : [];
    for (const part of parts) if (part && !part.includes("url(#")) sum += hash(name + part.trim());
  }
  return sum;
}

/** A live region that is kept out of sight only repeats the last action to a screen reader. */
function isShown(element: Element): boolean {
  if (clocks.get(element) === false || element.matches(UNSHOWN)) return false;
  const box = element.hasAttribute("aria-live") && element.getBoundingClientRect();
  return !box || (box.width > 1 && Math.min(box.right + scrollX, box.bottom + scrollY) > 0);
}

function printOf(node: Node): Print {
  const print = prints.get(node) ?? { text: 0, look: 0, fields: [] };
  if (prints.has(node)) return print;
  if (node instanceof Text) return { ...print, text: hash(node.data.trim()) };
  prints.set(node, print);
  if (!(node instanceof Element && isShown(node))) return print;
  if (node.shadowRoot) observe(node.shadowRoot);
  if (node.matches(FIELDS)) print.fields.push(node as HTMLInputElement);
  const ordered = { text: 0, look: clocks.has(node) ? 0 : lookOf(node) };
  for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) {
    // A grid places its rows by their styles, and keeps them in any order.
    const isPlaced = /top:|translate/.test((child as Element).getAttribute?.("style") ?? "");
    const inner = printOf(child);
    for (const field of inner.fields) print.fields.push(field);
    for (const part of ["text", "look"] as const)
      if (isPlaced) print[part] += inner[part];
      else if (inner[part]) ordered[part] = hash(`${inner[part]}`, ordered[part]);
  }
  print.text = (print.text + ordered.text) | 0;
  print.look = (print.look + ordered.look) | 0;
  return print;
}

export function printOfPage(): Print | undefined {
  hear(observer?.takeRecords() ?? []);
  return observer && printOf(document.documentElement);
}

export const printOfFields = (): number | undefined =>
  printOfPage()?.fields.reduce((sum, { value, checked }) => {
    const entered = checked ? `✓${value}` : value;
    return entered ? hash(entered, sum) : sum;
  }, 0);

/** A small copy, on grey. Nothing for a canvas that is gone, empty or tainted. */
export function pixelsOf(canvas: HTMLCanvasElement): Uint8ClampedArray | undefined {
  const box = [0, 0, CANVAS_PIXELS, CANVAS_PIXELS] as const;
  try {
    const copy = new OffscreenCanvas(CANVAS_PIXELS, CANVAS_PIXELS).getContext("2d");
    if (!copy || !canvas.isConnected) return undefined;
    Object.assign(copy, { fillStyle: "grey", imageSmoothingQuality: "high" }).fillRect(...box);
    copy.drawImage(canvas, ...box);
    return copy.getImageData(...box).data;
  } catch {
    return undefined;
  }
}

/** Pixels may differ a little, as edges are smoothed differently from one drawing to the next. */
export const alike = (a: unknown, b: unknown): boolean =>
  a instanceof Uint8ClampedArray
    ? a.every((level, i) => Math.abs(level - Object(b)[i]) < 16)
    : equal(a, b);
