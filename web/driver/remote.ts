/**
 * Playwright's objects, as run code sees them. The server says which classes there are and what
 * members they have, and carries out each call. `describe` hides the members that start with _.
 */

/** A tab or a handle, and the steps from it to a locator or a device. */
export interface Reference {
  $chain: [string, ...unknown[]][];
  type: string;
  tab?: number;
  handle?: number;
}

/** By class and name: a member's role, and the class that it gives or the reason to withhold it. */
export type Surface = Record<string, Record<string, [string, string]>>;

export interface Calls {
  call(subject: Remote, method: string, args: unknown[]): Promise<unknown>;
  encode(args: unknown[]): unknown[];
}

/** A value that could not be read. */
export class Failure {
  constructor(readonly message: string) {}
}

const classes = new Map<string, typeof Remote>();
const known = new Map<string, WeakRef<Remote>>();
const forget = new FinalizationRegistry<string>((key) => {
  if (!known.get(key)?.deref()) known.delete(key);
});
let calls: Calls;

export class Remote {
  /** What Playwright gives without waiting, such as a response's status, as it last was. */
  _values: Record<string, unknown> = {};

  constructor(readonly _reference: Reference) {}

  /** There is one object for each tab and handle, so that they can be compared. */
  static at(reference: Reference): Remote {
    const make = () => new (classes.get(reference.type) ?? Remote)(reference);
    if (reference.$chain.length > 0) return make();
    const key = `${reference.tab} ${reference.handle}`;
    let remote = known.get(key)?.deref();
    if (!remote) {
      remote = make();
      known.set(key, new WeakRef(remote));
      forget.register(remote, key);
    }
    return remote;
  }

  _call(method: string, ...args: unknown[]): Promise<unknown> {
    return calls.call(this, method, args);
  }

  _then(type: string, step: string, ...args: unknown[]): Remote {
    const $chain: Reference["$chain"] = [...this._reference.$chain, [step, ...calls.encode(args)]];
    return Remote.at({ ...this._reference, type, $chain });
  }

  _value(name: string): unknown {
    const value = this._values[name];
    if (value instanceof Failure) throw new Error(value.message);
    return value;
  }

  /** Its values that are text or numbers. */
  toJSON(): unknown {
    const plain = Object.entries(this._values).filter(([, value]) => Object(value) !== value);
    return plain.length > 0 ? Object.fromEntries(plain) : `[${this._reference.type}]`;
  }
}

export const isOf = (value: unknown, ...types: string[]): value is Remote =>
  value instanceof Remote && types.includes(value._reference.type);

function memberFor(name: string, [role, detail]: [string, string]): PropertyDescriptor {
  const refuse = (): never => {
    throw new TypeError(detail);
  };
  if (role === "part") {
    return {
      get(this: Remote) {
        return this._then(detail, name);
      },
    };
  }
  // What is withheld may be a method, or an object with methods.
  if (role === "withheld") return { get: () => new Proxy(refuse, { get: refuse }) };
  return {
    value(this: Remote, ...args: unknown[]) {
      if (role === "value") return this._value(name);
      return role === "step" ? this._then(detail, name, ...args) : this._call(name, ...args);
    },
  };
}

/** `own` gives the members of a class that are written on this side. */
export function defineClasses(
  surface: Surface,
  own: (type: string) => object,
  connection: Calls,
): void {
  calls = connection;
  for (const [type, members] of Object.entries(surface)) {
    const made = class extends Remote {};
    Object.defineProperty(made, "name", { value: type });
    for (const [name, member] of Object.entries(members)) {
      const descriptor = { ...memberFor(name, member), configurable: true };
      Object.defineProperty(made.prototype, name, descriptor);
    }
    for (const [name, value] of Object.entries(own(type))) {
      Object.defineProperty(made.prototype, name, { value });
    }
    classes.set(type, made);
  }
}
