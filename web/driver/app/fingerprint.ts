/** The state of a page that no observer reports, as lists that can be compared item by item. */

const DEPTH = 5;
const MOST_VALUES = 50_000;

const ALL_HANDLERS = [...Object.keys(globalThis), "onreadystatechange"].filter((name) =>
  name.startsWith("on"),
);
/** Those of input. To read every one of every element would be slow. */
const HANDLERS = ALL_HANDLERS.filter((name) =>
  /^on((dbl)?click|submit|input|change|focus|blur|drop|contextmenu|key.*|(mouse|pointer)(down|up|over|enter))$/.test(
    name,
  ),
);

const browserGlobals = new Set(Object.getOwnPropertyNames(globalThis));

export const isBrowserGlobal = (name: string): boolean => browserGlobals.has(name);

/** The document, and the open shadow roots in it. */
export function roots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const hosts = [...root.querySelectorAll("*")];
  return [root, ...hosts.flatMap(({ shadowRoot }) => (shadowRoot ? roots(shadowRoot) : []))];
}

/** A sandboxed frame throws for its storage, and another origin's style sheet for its rules. */
function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const stored = (): unknown[] => [
  attempt(() => JSON.stringify([localStorage, sessionStorage])),
  attempt(() => document.cookie),
];

function isPlain(value: object): boolean {
  const plain = [Object.prototype, Array.prototype, Map.prototype, Set.prototype, null];
  return plain.includes(Object.getPrototypeOf(value));
}

/**
 * The values that can be reached without calling a getter. Instances of classes fill caches as they
 * are read, so only the outermost are entered, and not their members that start with _.
 */
function reachable(starts: unknown[]): unknown[] {
  const values = [...starts];
  const seen = new Set<unknown>([globalThis]);
  for (let depth = 0, from = 0; depth < DEPTH; depth++) {
    const level = values.slice(from);
    from = values.length;
    for (const value of level) {
      if (typeof value !== "object" || !value || seen.has(value)) continue;
      seen.add(value);
      attempt(() => {
        if (ArrayBuffer.isView(value) || value instanceof Node) return;
        if (depth > 0 && !isPlain(value)) return;
        const keyed = value instanceof Map || value instanceof Set || Array.isArray(value);
        for (const [key, item] of keyed ? value.entries() : dataOf(value)) {
          if (values.length > MOST_VALUES) return;
          values.push(key, item);
        }
      });
    }
  }
  return values;
}

function dataOf(object: object): [string, unknown][] {
  return Object.entries(Object.getOwnPropertyDescriptors(object))
    .filter(([name]) => isPlain(object) || !name.startsWith("_"))
    .map(([name, member]) => [name, member.value]);
}

/** What a script replaces to stub the network, the clock or a dialog. */
function builtins(): unknown[] {
  const classes = [XMLHttpRequest, WebSocket, Storage, Response, Date, HTMLFormElement];
  const owners = [globalThis, document, navigator, ...classes.map(({ prototype }) => prototype)];
  return owners.flatMap((owner) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([name]) => owner !== globalThis || isBrowserGlobal(name))
      .map(([, member]) => member.value ?? member.get),
  );
}

function handlers(within: ParentNode[]): unknown[] {
  const elements = within.flatMap((root) => [...root.querySelectorAll("*")]);
  const of = (targets: object[], names: string[]) =>
    targets.flatMap((target) => names.flatMap((name) => Reflect.get(target, name) ?? []));
  return [...of([globalThis, document], ALL_HANDLERS), ...of(elements, HANDLERS)];
}

export function fingerprint(within: ParentNode[], objects: unknown[]): Record<string, unknown[]> {
  const fields = within.flatMap((root) => [
    ...root.querySelectorAll<HTMLInputElement>("input, textarea, select"),
  ]);
  const names = Object.getOwnPropertyNames(globalThis).filter((name) => !isBrowserGlobal(name));
  const globals = names.map((name) => Object.getOwnPropertyDescriptor(globalThis, name)?.value);
  return {
    "a form field": fields.flatMap(({ value, checked }) => [value, checked]),
    "an event handler": handlers(within),
    "a built-in function": builtins(),
    "the focus": [document.activeElement],
    "the scroll position": [scrollX, scrollY],
    "the address": [location.href, history.length],
    "a style sheet": [...document.styleSheets, ...document.adoptedStyleSheets].map((sheet) =>
      attempt(() => [sheet.disabled, ...[...sheet.cssRules].map((rule) => rule.cssText)].join()),
    ),
    storage: stored(),
    "a global variable": [...names, ...reachable(globals)],
    "an exposed object": reachable(objects),
  };
}
