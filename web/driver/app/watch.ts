/** Notices a script that sets state. It stops shortcuts; code that sets out to evade it can. */

import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import { fingerprint, roots } from "./fingerprint.ts";

/** Takes a kind of state that was set, or an origin that was fetched from. */
type Tell = (what: string) => void;

/** The kinds of state by which a script can pose as the app, now or later. */
const POSING = [
  "the DOM",
  "a form field",
  "a style sheet",
  "an animation",
  "a listener",
  "an event handler",
  "a timer",
];
const edited = new Set<string>();

/** What scripts have done to this document. A reload starts afresh. */
export const edits = (): string[] => [...edited];
export const noteEdit = (what: string): void => void edited.add(what);

/** Calls that act on the app now or later, by what they are said to touch. */
function acts(): [string, object, string[]][] {
  return [
    ["events", EventTarget.prototype, ["dispatchEvent"]],
    ["events", HTMLElement.prototype, ["click", "showPopover"]],
    ["events", HTMLFormElement.prototype, ["submit", "requestSubmit", "reset"]],
    ["events", globalThis, ["postMessage", "open"]],
    ["an animation", Element.prototype, ["animate"]],
    ["an animation", Animation.prototype, ["play"]],
    ["a timer", globalThis, ["setInterval"]],
    ["a listener", MutationObserver.prototype, ["observe"]],
    ["a listener", CustomElementRegistry.prototype, ["define"]],
    ["storage", IDBObjectStore.prototype, ["put", "add", "delete", "clear"]],
    ["the network", XMLHttpRequest.prototype, ["send"]],
    ["the network", WebSocket.prototype, ["send"]],
    ["the network", Navigator.prototype, ["sendBeacon"]],
  ];
}

function watchCalls(tell: Tell): (() => void)[] {
  const stops = acts().flatMap(([what, owner, names]) =>
    names.map((name) => observeCalls(owner, name, () => tell(what))),
  );
  const fetches = observeCalls(globalThis, "fetch", (_, [input, init]) => {
    const method = (init as RequestInit)?.method ?? (input as Request)?.method ?? "GET";
    if (!/^(GET|HEAD)$/i.test(method)) tell("the network");
    // On the stack, the app's script has an address, and the watched one is an eval or a run.
    const [top] = String(new Error().stack).split(/eval at|tabwire-run-/);
    if (top?.includes("://")) return;
    const address = URL.parse((input as Request)?.url ?? String(input), document.baseURI);
    if (address?.protocol.startsWith("http")) tell(address.origin);
  });
  // One on a request, as for seeding IndexedDB, is not the page's.
  const listeners = observeCalls(EventTarget.prototype, "addEventListener", (target) =>
    tell(!target || target === globalThis || target instanceof Node ? "a listener" : "events"),
  );
  return [...stops, fetches, listeners];
}

/** A timer that the script waits for is harmless. One that outlives it could do anything. */
function watchTimer(name: "setTimeout" | "requestAnimationFrame", tell: Tell): () => void {
  const start = globalThis[name] as (...args: unknown[]) => number;
  let open = 0;
  const counted = (callback: unknown, ...rest: unknown[]): number => {
    open++;
    if (typeof callback !== "function") return start(callback, ...rest);
    const fire = (...args: unknown[]): void => {
      open--;
      callback(...args);
    };
    return start(fire, ...rest);
  };
  Reflect.set(globalThis, name, counted);
  return () => {
    if (Object.is(globalThis[name], counted)) Reflect.set(globalThis, name, start);
    if (open > 0) tell("a timer");
  };
}

/** While an async script waits, what the app does by itself cannot be told from its work. */
export async function watched(script: () => unknown, objects: unknown[], tell: Tell) {
  const touched = new Set<string>();
  const note: Tell = (what) => void touched.add(what);
  const within = roots();
  const before = fingerprint(within, objects);
  const observer = new MutationObserver(() => note("the DOM"));
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of within) observer.observe(root, everything);
  const timers = [watchTimer("setTimeout", note), watchTimer("requestAnimationFrame", note)];
  const stops = [...watchCalls(note), ...timers];
  try {
    const value = script();
    return typeof (value as PromiseLike<unknown>)?.then === "function" ? await value : value;
  } finally {
    for (const stop of stops.reverse()) stop();
    if (observer.takeRecords().length > 0) note("the DOM");
    observer.disconnect();
    for (const [what, after] of Object.entries(fingerprint(within, objects))) {
      const was = before[what] ?? [];
      if (was.length !== after.length || after.some((v, i) => !Object.is(v, was[i]))) note(what);
    }
    for (const what of touched) {
      if (POSING.includes(what)) noteEdit(what);
      tell(what);
    }
  }
}
