/** What the console can offer after a dot. No getter is run to find out. */

export interface Member {
  name: string;
  isFunction: boolean;
}

function descriptorsOf(value: unknown): Map<string, PropertyDescriptor> {
  const found = new Map<string, PropertyDescriptor>();
  for (
    let at = value;
    at === Object(at) && at !== Object.prototype;
    at = Object.getPrototypeOf(at)
  ) {
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      if (!found.has(name)) found.set(name, descriptor);
    }
  }
  return found;
}

export function membersOf(scope: object, path: string[]): Member[] {
  const object = path.reduce<unknown>((at, name) => descriptorsOf(at).get(name)?.value, scope);
  return [...descriptorsOf(object)]
    .filter(([name]) => /^[a-z]\w*$/i.test(name) && name !== "constructor")
    .map(([name, { value }]) => ({ name, isFunction: typeof value === "function" }));
}
