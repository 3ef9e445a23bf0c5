/** Fingerprints of the page. Each element's is kept until it changes, so a look costs only what did. */

import { equal } from "../compare.ts";

/** What it says, in order, and how it looks. */
type Print = [text: number, look: number];

const UNSHOWN = "head, script, style, template, tabwire-chat, [hidden], [style*='display: none']";
/** Other attributes hold generated ids, or are for scripts and screen readers. */
const LOOKS =
  /^(class|style|src|href|disabled|open|title|width|height|data-(state|theme)|d|points|transform|viewBox|fill|stroke.*|opacity|[crd]?[xyr][12]?)$/;
const CANVAS_PIXELS = 96;
/** An element that changes three times by itself, with no longer gap than this, is a clock. */
const BEAT_MS = 2500;

const prints = new WeakMap<Node, Print>();
const beats = new WeakMap<Node, { count: number; at: number }>();
const clocks = new Set<Node>();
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
  for (const { target } of records) {
    const node = (target instanceof Text && target.parentNode) || target;
    forget(node);
    const { count = 0, at = Number.NEGATIVE_INFINITY } = beats.get(node) ?? {};
    if (now - at < 100 || (now < caused.until && !clocks.has(node))) continue;
    beats.set(node, { count: now - at > BEAT_MS ? 1 : count + 1, at: now });
    if (count >= 2 && now - at <= BEAT_MS) clocks.add(node);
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
  for (const node of clocks)
    if (performance.now() - (beats.get(node)?.at ?? 0) > BEAT_MS && clocks.delete(node))
      forget(node);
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
  if (clocks.has(element) || element.matches(UNSHOWN)) return false;
  const box = element.hasAttribute("aria-live") && element.getBoundingClientRect();
  return !box || (box.width > 1 && Math.min(box.right + scrollX, box.bottom + scrollY) > 0);
}

function printOf(node: Node): Print {
  if (node instanceof Text) return [hash(node.data.trim()), 0];
  let print = prints.get(node);
  if (print) return print;
  print = [0, 0];
  if (node instanceof Element && isShown(node)) {
    if (node.shadowRoot) observe(node.shadowRoot);
    const placed: Print = [0, 0];
    print[1] = lookOf(node);
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) {
      // A grid places its rows by their styles, and keeps them in any order.
      const isPlaced = /top:|translate/.test((child as Element).getAttribute?.("style") ?? "");
      for (const [i, part] of printOf(child).entries())
        if (isPlaced) placed[i as 0] += part;
        else if (part) print[i] = hash(`${part}`, print[i]);
    }
    print = [print[0] + placed[0], print[1] + placed[1]].map((sum) => sum | 0) as Print;
  }
  prints.set(node, print);
  return print;
}

export function printOfPage(): Print {
  if (!observer) return [0, 0];
  hear(observer.takeRecords());
  return printOf(document.documentElement);
}

/** What is entered in a field changes no attribute. */
export function printOfFields(): string {
  const fields = globalThis.document?.querySelectorAll<HTMLInputElement>("input, textarea, select");
  const shown = [...(fields ?? [])].filter(({ type }) => type !== "hidden");
  return shown.map(({ value, checked }) => `${checked ? "✓" : ""}${value}`).join("");
}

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
