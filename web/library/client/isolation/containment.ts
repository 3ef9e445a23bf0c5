/**
 * What the stage does to itself where the browser does not seal it, because a header is missing or
 * is not obeyed. The policy is the browser's to enforce. The guards on elements are not: they share
 * a page with the code, so they stop the known ways out and prove nothing. Runs are asked about.
 */

import { addPolicy, policySource } from "./policy.ts";

/** The frame's name is the one thing that the shell can tell it before its scripts run. */
export const FRAME_NAMES = { guards: "tabwire:guards", policyToo: "tabwire:guards+policy" };

const HINTS = /preconnect|dns-prefetch/i;
const RISKY_TAGS = /<(\w+:)?(link|i?frame)[\s/]/i;
/** A character reference could spell either hint. */
const RISKY_ATTRIBUTES = /preconnect|dns-prefetch|\bsrc(doc)?\s*=|\brel\s*=\s*["']?[^"'>]{0,99}&/i;

/** Under an allowlist that it obeys, a browser drops a connection's servers. Nothing is sent. */
export function isSealed(): boolean {
  try {
    const probe = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1" }] });
    const { iceServers } = probe.getConfiguration();
    probe.close();
    return iceServers?.length === 0;
  } catch {
    return false;
  }
}

/** As `isolation_headers` would, for the page's own origin and the folders of its scripts so far. */
function applyPolicy(): void {
  const loaded = performance.getEntriesByType("resource").map(({ name }) => new URL(name));
  const scripts = loaded.filter(({ pathname }) => /\.(m?js|css)$/.test(pathname));
  const folders = [new URL("/", location.href), ...scripts.map((url) => new URL(".", url))];
  const own = [...new Set(folders.map(policySource))].join(" ");
  addPolicy(document, [
    "default-src 'none'",
    `script-src ${own} 'unsafe-eval' blob:`,
    `style-src ${own} 'unsafe-inline'`,
    ...["img", "font", "connect"].map((kind) => `${kind}-src ${own} data: blob:`),
    "worker-src data: blob:",
    "form-action 'none'",
    "base-uri 'none'",
  ]);
  const meta = { httpEquiv: "x-dns-prefetch-control", content: "off" };
  document.head.append(Object.assign(document.createElement("meta"), meta));
}

function refuse(what: string): never {
  throw new DOMException(`${what} is not possible here: it reaches other hosts.`, "SecurityError");
}

/** Has `check` see each call of a method, or each assignment to a property, before it is made. */
function guard<T>(owner: { prototype: T }, name: string, check: (self: T, args: never[]) => void) {
  const descriptor = Object.getOwnPropertyDescriptor(owner.prototype, name);
  const slot = descriptor?.set ? "set" : "value";
  const original = descriptor?.[slot];
  if (typeof original !== "function") return;
  function guarded(this: T, ...args: never[]): unknown {
    check(this, args);
    return original.apply(this, args);
  }
  Object.defineProperty(owner.prototype, name, { ...descriptor, [slot]: guarded });
}

function checkAttribute(element: Element | null, name: string, value: unknown): void {
  const pair = `${element?.localName} ${name}`.toLowerCase();
  if (pair === "link rel" && HINTS.test(String(value))) refuse("A connection hint");
  // A frame's page would start afresh, with none of these guards.
  if (/^i?frame src(doc)?$/.test(pair)) refuse("A frame");
}

function guardAttributes(): void {
  const reflect = (owner: { prototype: Element }, name: string) =>
    guard(owner, name, (element, [value]) => checkAttribute(element, name, value));
  reflect(HTMLLinkElement, "rel");
  reflect(HTMLIFrameElement, "src");
  reflect(HTMLIFrameElement, "srcdoc");
  reflect(HTMLFrameElement, "src");
  guard(Element, "setAttribute", (it, [name, value]) => checkAttribute(it, `${name}`, value));
  guard(Element, "setAttributeNS", (it, [, name, value]) => checkAttribute(it, `${name}`, value));
  for (const name of ["setAttributeNode", "setAttributeNodeNS"])
    guard(Element, name, (it, [node]) => checkAttribute(it, Object(node).name, Object(node).value));
  guard(Attr, "value", (node, [value]) => checkAttribute(node.ownerElement, node.name, value));
  // Bundlers ask it what the browser supports, so there is one, of a link that is in no page.
  const { relList } = document.createElement("link");
  Object.defineProperty(HTMLLinkElement.prototype, "relList", { get: () => relList, set() {} });
}

function guardMarkup(): void {
  const check = (_: unknown, args: unknown[]): void => {
    const markup = args.filter((it) => typeof it !== "number").join("");
    if (RISKY_TAGS.test(markup) && RISKY_ATTRIBUTES.test(markup))
      refuse("Markup with a frame or a connection hint");
  };
  for (const owner of [Element, ShadowRoot, Document, Range, DOMParser]) {
    for (const name of Object.getOwnPropertyNames(owner.prototype))
      if (/HTML|^write|^execCommand$|ContextualFragment|^parseFrom/.test(name))
        guard<object>(owner, name, check);
  }
}

/** Does what the frame's name asks for, and so nothing in any other page. */
export function contain(): void {
  const asked = globalThis.window?.name;
  if (asked === FRAME_NAMES.policyToo) applyPolicy();
  else if (asked !== FRAME_NAMES.guards) return;
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) {
    Reflect.set(
      globalThis,
      name,
      class {
        constructor() {
          refuse("WebRTC");
        }
      },
    );
  }
  guardAttributes();
  guardMarkup();
}
