/** Notices what is sent or written beyond the page, where it cannot be read back. */

import { fact } from "../codes.ts";
import { observeAccess, observeCalls, ownSockets, prototypeOf } from "../effects/intercept.ts";
import type { Fact } from "../facts.ts";
import { clip } from "../report.ts";

/** A later write to the same `place` replaces it. */
export type Write = { what: Fact; place?: string };

/** Without the query, which may hold a secret or the person's data. */
function pathOf(address: unknown): string {
  const [text, { href, host } = {}] = [String(address), globalThis.location];
  if (!URL.canParse(text, href)) return "?";
  const url = new URL(text, href);
  return clip((url.host === host ? "" : url.host) + url.pathname, 200);
}

/** One address may serve many operations, which its bodies then name. */
const OPERATION = /"(query|operationName|action|op|method|command)":\s*"[^"]*"/g;

/** `arrival` says later whether the write was taken. */
export function watchWrites(hear: (write: Write, arrival?: Promise<Response>) => void) {
  const request = (verb: unknown, address: unknown, body?: unknown, answer?: unknown): void => {
    const method = String(verb ?? "GET").toUpperCase();
    if (/^(GET|HEAD|OPTIONS)$/.test(method)) return;
    const place = `${method} ${address} ${typeof body === "string" && body.match(OPERATION)}`;
    const what = fact("request-sent", { method, path: pathOf(address) });
    hear({ what, place }, answer as Promise<Response> | undefined);
  };
  const written = (what: Fact): void => hear({ what, place: what.message });
  const cookie = (text: unknown): void =>
    written(fact("cookie-set", { name: `${text}`.replace(/[=;].*/s, "").trim() }));
  const on = <Self>(kind: string, names: string[], note: (self: Self, args: unknown[]) => void) =>
    names.map((name) => observeCalls(prototypeOf(kind), name, note as () => void));
  const requests = [
    observeCalls(globalThis, "fetch", (_, [input, init], answer) => {
      const given = input instanceof Request ? input : { method: "GET", url: input };
      request(Object(init).method ?? given.method, given.url, Object(init).body, answer);
    }),
    ...on("XMLHttpRequest", ["open"], (_, [method, address]) => request(method, address)),
    ...on("Navigator", ["sendBeacon"], (_, [address, body]) => request("POST", address, body)),
    ...on<WebSocket>("WebSocket", ["send"], (socket) => {
      if (!ownSockets.has(socket))
        hear({ what: fact("message-sent", { path: pathOf(socket.url) }) });
    }),
  ];
  // A sandboxed frame has no storage, cookies or forms.
  if (globalThis.origin === "null") return requests;
  return [
    ...requests,
    ...on<HTMLFormElement>("HTMLFormElement", ["submit", "requestSubmit"], (form) =>
      request(form.getAttribute("method"), form.getAttribute("action") ?? ""),
    ),
    ...on<IDBObjectStore>("IDBObjectStore", ["add", "put", "delete", "clear"], ({ name }) =>
      written(fact("storage-written", { key: name, place: "IndexedDB" })),
    ),
    ...on("CookieStore", ["set", "delete"], (_, [given]) => cookie(Object(given).name ?? given)),
    observeAccess("Document", "cookie", "set", (_, text) => cookie(text)),
    ...on("Clipboard", ["write", "writeText"], () => hear({ what: fact("clipboard-written") })),
  ];
}
