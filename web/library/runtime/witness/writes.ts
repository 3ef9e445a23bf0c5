/** Notices what is sent or written beyond the page, where it cannot be read back. */

import { fact } from "../codes.ts";
import { observeAccess, observeCalls, ownSockets, together } from "../effects/intercept.ts";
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
  const requests = together(
    observeCalls(globalThis, "fetch", (_, [input, init], answer) => {
      const given = input instanceof Request ? input : { method: "GET", url: input };
      request(Object(init).method ?? given.method, given.url, Object(init).body, answer);
    }),
    observeCalls("XMLHttpRequest", "open", (_, [method, address]) => request(method, address)),
    observeCalls("Navigator", "sendBeacon", (_, [address, body]) => request("POST", address, body)),
    observeCalls("WebSocket", "send", (socket) => {
      if (!ownSockets.has(Object(socket)))
        hear({ what: fact("message-sent", { path: pathOf(Object(socket).url) }) });
    }),
  );
  // A sandboxed frame has no storage, cookies or forms.
  if (globalThis.origin === "null") return requests;
  return together(
    requests,
    observeCalls("HTMLFormElement", ["submit", "requestSubmit"], (form) =>
      request(Object(form).getAttribute("method"), Object(form).getAttribute("action") ?? ""),
    ),
    observeCalls("IDBObjectStore", ["add", "put", "delete", "clear"], (store) =>
      written(fact("storage-written", { key: Object(store).name, place: "IndexedDB" })),
    ),
    observeCalls("CookieStore", ["set", "delete"], (_, [it]) => cookie(Object(it).name ?? it)),
    observeAccess("Document", "cookie", "set", (_, text) => cookie(text)),
    observeCalls("Clipboard", ["write", "writeText"], () =>
      hear({ what: fact("clipboard-written") }),
    ),
  );
}
