/** Notices what a run does beyond the page's objects, which nothing can take back. */

import type { Watcher } from "../adapter.ts";
import { clip } from "../report.ts";
import { observeCalls } from "./intercept.ts";

/** What Tabwire itself sends during a run is not the run's. */
export const ownSockets = new WeakSet<object>();

/** A sandboxed frame has no storage, cookies or forms, and its address is nobody's. */
const isSandboxed = (): boolean => globalThis.origin === "null";

/** Without the query, which may hold a secret or the person's data. */
function pathOf(address: unknown): string {
  try {
    const url = new URL(String(address), globalThis.location?.href);
    return clip((url.host === globalThis.location?.host ? "" : url.host) + url.pathname, 200);
  } catch {
    return "an invalid address";
  }
}

function watchCookies(note: (what: string) => void): () => void {
  const owner = globalThis.Document?.prototype;
  const member = owner && Object.getOwnPropertyDescriptor(owner, "cookie");
  if (!member?.set || !member.configurable) return () => {};
  Object.defineProperty(owner, "cookie", {
    ...member,
    set(text: unknown) {
      member.set?.call(this, text);
      note(
        `the cookie "${String(text)
          .replace(/[=;].*/s, "")
          .trim()}"`,
      );
    },
  });
  return () => void Object.defineProperty(owner, "cookie", member);
}

export function watchOutside(run: Watcher): (() => void)[] {
  const note = (what: string): void =>
    run.effect(run.isActing() ? what : `${what}, perhaps not by this run`);
  const request = (method: unknown, address: unknown): void => {
    const verb = String(method ?? "GET").toUpperCase();
    if (!/^(GET|HEAD|OPTIONS)$/.test(verb)) note(`the request ${verb} ${pathOf(address)}`);
  };
  const on = <Self>(kind: string, names: string[], hear: (self: Self, args: unknown[]) => void) =>
    names.map((name) =>
      observeCalls(Reflect.get(globalThis, kind)?.prototype, name, (self, args) =>
        hear(self as Self, args),
      ),
    );
  const requests = [
    observeCalls(globalThis, "fetch", (_, [input, init]) => {
      const given = input instanceof Request ? input : { method: "GET", url: input };
      request((init as RequestInit | undefined)?.method ?? given.method, given.url);
    }),
    ...on("XMLHttpRequest", ["open"], (_, [method, address]) => request(method, address)),
    ...on("Navigator", ["sendBeacon"], (_, [address]) => request("POST", address)),
    ...on<WebSocket>("WebSocket", ["send"], (socket) => {
      if (run.isActing() && !ownSockets.has(socket))
        note(`a message on the WebSocket ${pathOf(socket.url)}`);
    }),
  ];
  if (isSandboxed()) return requests;
  return [
    ...requests,
    ...on<HTMLFormElement>("HTMLFormElement", ["submit", "requestSubmit"], (form) =>
      request(form.getAttribute("method"), form.getAttribute("action") ?? ""),
    ),
    ...on<IDBObjectStore>("IDBObjectStore", ["add", "put", "delete", "clear"], ({ name }) =>
      note(`a write to "${name}" in IndexedDB`),
    ),
    ...on("CookieStore", ["set", "delete"], (_, [cookie]) =>
      note(`the cookie "${Object(cookie).name ?? cookie}"`),
    ),
    ...on("History", ["pushState", "replaceState"], () => note("a change of the page's address")),
    ...on("Clipboard", ["write", "writeText"], () => note("a write to the clipboard")),
    watchCookies(note),
  ];
}

function stored(): Map<string, string> {
  const values = new Map<string, string>();
  if (isSandboxed()) return values;
  for (const place of ["localStorage", "sessionStorage"] as const) {
    try {
      const storage = globalThis[place];
      for (const key of Object.keys(storage).filter((name) => !name.startsWith("tabwire.")))
        values.set(`"${clip(key, 100)}" in ${place}`, storage.getItem(key) ?? "");
    } catch {}
  }
  return values;
}

/**
 * Gives a function that names the keys that differ by then. Calls are not watched, because a key can
 * be set as a property, and because a store that persists itself writes the old value back.
 */
export function watchStorage(): () => string[] {
  const before = stored();
  return () => {
    const now = stored();
    const keys = [...new Set([...before.keys(), ...now.keys()])];
    return keys.filter((key) => before.get(key) !== now.get(key)).map((key) => `a write to ${key}`);
  };
}
