/**
 * The browser's own echo of input: what was entered in each field, the focus and the scrolling.
 * `verify` gives the untouched copy the same, so that only the app's response tells the two apart.
 */

import { fingerprint, roots, stored } from "./fingerprint.ts";

type Field = HTMLInputElement;

interface Entry {
  value?: string;
  checked?: boolean;
  selected?: boolean[];
  files?: string[];
  text?: string;
}

/** An element is named by its likeness, and by its place among those that share that. */
type Name = [tag: string, likeness: string, index: number];

type Offsets = [Name, left: number, top: number][];

interface Echo {
  entries: [Name, Entry][];
  /** Null for nowhere, and missing if only the app has moved it. */
  focus?: Name | null;
  offsets?: Offsets;
}

const entered = new WeakMap<Element, Entry>();
/** The fields that the app changed between two keys, as a mask does. */
const rewritten = new WeakSet<Element>();
/** Where the input last put the focus, and where the app's code or markup has put it since. */
let focused: { byInput?: WeakRef<HTMLElement>; byApp?: WeakRef<HTMLElement> } = {};
let pressed = new WeakSet<EventTarget>();
let isByBrowser = false;
let isShowing = false;
let shown = "";
/** As they were when a key or a button was pressed. Any scrolling since is the app's. */
let pinned: Offsets | undefined;
let awaitsPress = false;
const undos: (() => void)[] = [];

const all = (selector: string): HTMLElement[] =>
  roots().flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)]);

function likeness(element: HTMLElement): string {
  const marks = ["type", "name", "aria-label", "placeholder"].map((it) => element.getAttribute(it));
  const varies = element.isContentEditable || element.matches("textarea, select, html, body");
  return [...marks, varies ? "" : element.textContent.slice(0, 40)].join();
}

const alike = (tag: string, like: string) => all(tag).filter((it) => likeness(it) === like);
const named = ([tag, like, index]: Name) => alike(tag, like)[index];

function nameOf(element: HTMLElement): Name {
  const [tag, like] = [CSS.escape(element.localName), likeness(element)];
  return [tag, like, alike(tag, like).indexOf(element)];
}

function entryOf(element: HTMLElement): Entry {
  const { type, value, checked, files } = element as Field;
  if (element.isContentEditable) return { text: element.textContent };
  if (element instanceof HTMLSelectElement) {
    return { selected: [...element.options].map((option) => option.selected) };
  }
  if (files) return { files: [...files].map((file) => file.name) };
  return type === "checkbox" || type === "radio" ? { checked } : { value };
}

const holdsEntry = (field: HTMLElement): boolean =>
  JSON.stringify(entered.get(field)) === JSON.stringify(entryOf(field));

/** No event tells the app of it. Gives what takes it back. */
function enter(element: HTMLElement, { text, selected, files, ...plain }: Entry): () => void {
  if (text !== undefined) {
    // An editor observes its own element, and might save what it finds there.
    const standIn = Object.assign(element.cloneNode() as HTMLElement, { textContent: text });
    element.replaceWith(standIn);
    return () => standIn.replaceWith(element);
  }
  const before = entryOf(element);
  Object.assign(element, plain);
  selected?.forEach((is, at) => {
    Reflect.set((element as HTMLSelectElement).options[at] ?? {}, "selected", is);
  });
  if (files) {
    const chosen = new DataTransfer();
    for (const name of files) chosen.items.add(new File([], name));
    (element as Field).files = chosen.files;
  }
  return () => enter(element, before);
}

const active = (): HTMLElement | undefined =>
  roots().findLast((root) => root.activeElement)?.activeElement as HTMLElement | undefined;

function focus(element: HTMLElement | null | undefined): () => void {
  const before = active();
  before?.blur();
  if (element === document.documentElement) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
  return () => focus(before);
}

const offsets = (): Offsets =>
  all("*")
    .filter((it) => it.scrollLeft || it.scrollTop)
    .map((it) => [nameOf(it), it.scrollLeft, it.scrollTop]);

export function expectInput(isPress: boolean): void {
  [pinned, awaitsPress] = [undefined, isPress];
}

function hear(event: Event): void {
  if (isShowing || (shown && event.type === "scroll")) event.stopImmediatePropagation();
  if (isShowing || event.type === "scroll") return;
  if (awaitsPress && /down$/.test(event.type)) pinned ??= offsets();
  // A script of the app's has an address, and one that set off the event is on the stack.
  const isByApp = String(new Error().stack).includes("://");
  const target = event.composedPath()[0] as Field;
  const held = new WeakRef(target);
  if (event.type === "focus") {
    // This runs before `focusin` only if no script is running, not even Playwright's.
    isByBrowser = false;
    queueMicrotask(() => (isByBrowser = true));
  } else if (event.type === "focusin") {
    // The markup decides where Tab or a form's validation sends the focus, but not that it leaves.
    const led = { byInput: new WeakRef(document.documentElement), byApp: held };
    if (isByApp) focused.byApp = held;
    else focused = isByBrowser && !pressed.has(target) ? led : { byInput: held };
  }
  if (event.type === "beforeinput" && entered.has(target) && !holdsEntry(target)) {
    rewritten.add(target);
  }
  if (isByApp || !["mousedown", "input"].includes(event.type)) return;
  pressed = new WeakSet(event.composedPath());
  if (pressed.has(focused.byApp?.deref() as HTMLElement)) focused = { byInput: focused.byApp };
  if (event.type !== "input") return;
  if (!target.value || target.value === (event as InputEvent).data) rewritten.delete(target);
  const group = target.type === "radio" ? alike("input", likeness(target)) : [];
  for (const field of [...group, target]) entered.set(field, entryOf(field));
}

/** It must come before the app's own listeners. */
export function listenForEcho(): void {
  const types = "beforeinput input mousedown keydown scroll focus blur focusin focusout";
  for (const type of types.split(" ")) addEventListener(type, hear, true);
}

/** As JSON. An element that the app has replaced since then echoes nothing. */
export function echo(withOffsets: boolean): string {
  const fields = all("input, textarea, select, [contenteditable]").filter((it) => entered.has(it));
  // No event leaves a shadow root when the focus moves within it.
  const target = active() === focused.byApp?.deref() ? focused.byInput?.deref() : active();
  return JSON.stringify({
    entries: fields.map((field) => [nameOf(field), entered.get(field)]),
    focus: target && (target.isConnected && target !== document.body ? nameOf(target) : null),
    offsets: withOffsets ? (pinned ?? offsets()) : undefined,
  });
}

const ASKS_ENTRY =
  /(Have|input)Value|(Be|is)Checked|toBeEmpty|(\.|Property\(")(value|checked|selected)|:checked/;
const ASKS_TEXT = /(Have|Contain|[iI]nner)Text|[tT]extContent/;
const FINDS_TEXT = /getByText.*(Visible|Attached|Count|waitFor)/;
const LOOKUPS = /(Selector|SelectorAll|ById)\((["'`])(.+?)\2\)/g;
const ASKS_APP = /Storage|fetch\(|innerHTML/;

interface Call {
  code: string;
  /** What its function gave, as JSON. */
  result: string;
  /** Whether the page came with an error status, as a form does that is drawn again as sent. */
  isRefused: boolean;
}

/** Whether a function gave back what was typed, by a way that does not name the field. */
function givesTyped({ code, result, isRefused }: Call): boolean {
  if (ASKS_TEXT.test(code) || ASKS_APP.test(code)) return false;
  return all("input, textarea, select").some((field) => {
    const { value } = field as Field;
    const quoted = JSON.stringify(value);
    const isInForm =
      code.includes("FormData") && (code.replaceAll("'", '"') + result).includes(quoted);
    return value && (result === quoted || isInForm) && holdsInput(field, isRefused);
  });
}

const holdsInput = (field: HTMLElement, isRefused: boolean): boolean =>
  entered.has(field)
    ? holdsEntry(field) && !rewritten.has(field)
    : isRefused && Boolean((field as Field).value);

/** Whether code, about these elements or those that it looks up, only reads back the input. */
export function readsEcho(call: Call, subjects: HTMLElement[] = []): boolean {
  if (givesTyped(call)) return true;
  const { code, isRefused } = call;
  const lookedUp = [...code.matchAll(LOOKUPS)].flatMap(([, how, , name = ""]) =>
    all(how === "ById" ? `#${CSS.escape(name)}` : name),
  );
  const elements = [...subjects, ...lookedUp];
  const inFocus = active();
  if (inFocus && code.includes("activeElement")) elements.push(inFocus);
  const isEcho = (element: HTMLElement) => {
    const field: HTMLElement =
      (element as HTMLLabelElement).control ??
      element.closest<HTMLElement>("select, [contenteditable]") ??
      element;
    // The markup within an editor is the app's work.
    const asksText = FINDS_TEXT.test(code) || (field === element && ASKS_TEXT.test(code));
    const asks = ASKS_ENTRY.test(code) || (field.isContentEditable && asksText);
    return asks && holdsInput(field, isRefused);
  };
  if (elements.length > 0 && elements.every(isEcho)) return true;
  const asksFocus = /toBeFocused|activeElement/.test(code) && !ASKS_ENTRY.test(code);
  return asksFocus && inFocus === focused.byInput?.deref() && inFocus !== focused.byApp?.deref();
}

/** The address, the storage and the markup, less what was typed into that; and the visible text. */
export function look(): [string, string] {
  const typed = all("[contenteditable]").map((it) => it.outerHTML);
  const whole = roots().flatMap((root) => [...root.children].map((it) => it.outerHTML));
  const html = typed.reduce((rest, it) => rest.replace(it, ""), whole.join());
  // Playwright leaves an empty style on each field when it hides the caret for a picture.
  const state = [location.href, stored(), html.replaceAll(' style=""', "")];
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden text are not wanted
  return [state.join(), document.body?.innerText ?? ""];
}

/** All the text and numbers that the page holds, also in its fields and global variables. */
export function contents(): string {
  const values = Object.values(fingerprint(roots(), [])).flat();
  return [...look(), ...values.filter((it) => /string|number/.test(typeof it))].join(" ");
}

/** Takes the place of the echo that was shown before. */
export function showEcho(json: string): void {
  if (json === shown) return;
  shown = json;
  const given: Echo = JSON.parse(json);
  isShowing = true;
  try {
    for (const undo of undos.splice(0).reverse()) undo();
    for (const [name, entry] of given.entries) {
      const field = named(name);
      if (field) undos.push(enter(field, entry));
    }
    if (given.focus !== undefined) undos.push(focus(given.focus && named(given.focus)));
    const atStart = given.offsets ? offsets().map(([name]) => [name, 0, 0] as const) : [];
    for (const [name, left, top] of [...atStart, ...(given.offsets ?? [])]) {
      named(name)?.scrollTo({ left, top, behavior: "instant" });
    }
  } finally {
    isShowing = false;
  }
}
