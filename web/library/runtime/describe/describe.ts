/** Lists an object's members and their shapes. It calls no getter and shows no data. */

import { clip } from "../report.ts";
import { classOf } from "./serialize.ts";
import { signature } from "./signature.ts";

const BUILT_IN = new Set<unknown>([Object.prototype, Function.prototype, Array.prototype, null]);
const SHAPE_KEYS = 10;

const PRIVATE = /^(_|\$\$|#)|_$/;
/** A few such names are the app's own. Many are a minifier's. */
const SHORT = /^(?!(id|on|to|at|up|[xyzwh]|[xy][12])$)[\w$]{1,2}$/;

const NAMESPACE_LENGTH = 700;
/** A prototype with text under this key describes its instances by it, since a build loses names. */
const DOCS = Symbol.for("tabwire.docs");

type Member = [name: string, PropertyDescriptor];

function nameOf(value: object): string {
  const name = classOf(value);
  return /^[\w$]{1,2}$/.test(name) ? "Object" : name;
}

/** Vue's reactive objects hold refs, and hand out their values. A computed one would run code. */
function unwrapped(member: PropertyDescriptor): PropertyDescriptor {
  const ref = member.value;
  if (Object(ref) !== ref || ownValue(ref, "__v_isRef") !== true) return member;
  if (Object.hasOwn(ref, "effect") || Object.hasOwn(ref, "fn")) return { get: () => {} };
  const holder = ownValue(ref, "_object") as object | undefined;
  const inner = holder
    ? Object.getOwnPropertyDescriptor(holder, ownValue(ref, "_key") as string)
    : undefined;
  return inner ? unwrapped(inner) : { value: ownValue(ref, "_value") };
}

/** A plain object, or an instance that is mostly data, such as a row. */
function isFields(value: object): boolean {
  const count = Object.keys(value).filter((key) => !PRIVATE.test(key)).length;
  return classOf(value) === "Object" || (count > 0 && count <= SHAPE_KEYS);
}

const isMethod = (member: PropertyDescriptor): boolean => typeof member.value === "function";

function memberLine(name: string, given: PropertyDescriptor, depth: number): string {
  const member = unwrapped(given);
  if (!("value" in member)) return `${name}: (getter${member.set ? " and setter" : ""})`;
  if (typeof member.value === "function") return name + signature(member.value);
  return `${name}: ${shapeOf(member.value, depth)}`;
}

/** Keys that are data, such as ids or names, and not a fixed set of fields. */
function isDictionary(value: object, keys: string[]): boolean {
  if (classOf(value) !== "Object" || keys.length === 0) return false;
  if (keys.slice(0, 20).some((key) => !/^[\p{L}_$][\p{L}_$\d]*$/u.test(key))) return true;
  const types = new Set(keys.slice(0, 50).map((key) => typeof ownValue(value, key)));
  return keys.length > 30 && types.size === 1 && !types.has("function");
}

function ownValue(object: object, key: string): unknown {
  return Object.getOwnPropertyDescriptor(object, key)?.value;
}

function shapeOf(value: unknown, depth: number): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  const inner = (item: unknown): string =>
    item === undefined || depth === 0 ? "unknown" : shapeOf(item, depth - 1);
  if (Array.isArray(value)) return `${inner(ownValue(value, "0"))}[]`;
  if (value instanceof Map) {
    const [key, item] = value.entries().next().value ?? [];
    return `Map<${inner(key)}, ${inner(item)}>`;
  }
  if (value instanceof Set) return `Set<${inner(value.values().next().value)}>`;
  if (depth === 0 || !isFields(value)) return nameOf(value);
  const all = Object.keys(value);
  if (isDictionary(value, all)) return `Record<string, ${inner(ownValue(value, all[0] ?? ""))}>`;
  const keys = all.filter((key) => key === "_id" || !PRIVATE.test(key));
  const fields = keys
    .slice(0, SHAPE_KEYS)
    .map((key) => memberLine(key, Object.getOwnPropertyDescriptor(value, key) ?? {}, depth - 1));
  return `{${fields.join(", ")}${keys.length > SHAPE_KEYS ? ", …" : ""}}`;
}

export function membersOf(value: object): Map<string, PropertyDescriptor> {
  const members = new Map<string, PropertyDescriptor>();
  const own = typeof value === "function" ? /^(length|name|prototype)$/ : /^constructor$/;
  for (let at = value; !BUILT_IN.has(at); at = Object.getPrototypeOf(at)) {
    for (const name of Object.getOwnPropertyNames(at)) {
      if (own.test(name) || PRIVATE.test(name)) continue;
      // A wrapper or a bound method has lost its parameters; the method it shadows still has them.
      const shadowing = members.get(name);
      if (shadowing && !(typeof shadowing.value === "function" && shadowing.value.length === 0))
        continue;
      members.set(name, Object.getOwnPropertyDescriptor(at, name) ?? {});
    }
  }
  const short = [...members.keys()].filter((name) => SHORT.test(name));
  for (const name of short.length > 4 ? short : []) members.delete(name);
  return members;
}

/** The methods of a member that mostly holds such, like `editor.commands`, by their paths. */
function namespaceIn(name: string, { value }: PropertyDescriptor): Member[] {
  if (typeof value !== "object" || value === null) return [];
  if (Object.prototype.toString.call(value) !== "[object Object]") return [];
  const members = [...membersOf(value)];
  const methods = members.filter(([, member]) => isMethod(member));
  if (methods.length * 2 <= members.length) return [];
  return methods.map(([inner, member]) => [`${name}.${inner}`, member]);
}

/** The data first, up to `room`; then methods, namespaces and the rest, since the end is cut. */
function linesOf(object: object, search: string, room: number): string[] {
  const isFound = ([name]: Member) => name.toLowerCase().includes(search.toLowerCase());
  const line = ([name, member]: Member) => clip(memberLine(name, member, 2), 300);
  const lines: [rank: number, text: string][] = [];
  for (const [name, given] of membersOf(object)) {
    const entry: Member = [name, unwrapped(given)];
    const inner = namespaceIn(...entry);
    const found = (inner.length > 0 ? inner : [entry]).filter(isFound).map(line);
    let rank = inner.length > 0 ? 2 : isMethod(entry[1]) ? 1 : 0;
    // By custom, a name with a dollar sign is the framework's and not the app's.
    if (name[0] === "$") rank = 4;
    if (rank === 0) room -= found.join().length;
    if (rank === 0 && room < 0) rank = 3;
    const listed = found.map((text) => text.slice(name.length + 1)).join(", ");
    const isFolded = inner.length > 0 && !search;
    for (const text of isFolded ? [`${name}: {${clip(listed, NAMESPACE_LENGTH)}}`] : found)
      lines.push([rank, text]);
  }
  return lines.sort(([a], [b]) => a - b).map(([, text]) => text);
}

/** `search` keeps only the members whose name holds it. */
export function describe(value: unknown, length: number, search = ""): string {
  if (Object(value) !== value) return shapeOf(value, 0);
  const object = value as object;
  const collection =
    Array.isArray(object) ||
    ArrayBuffer.isView(object) ||
    object instanceof Map ||
    object instanceof Set;
  if (collection || isDictionary(object, Object.keys(object))) {
    return clip(shapeOf(object, 3), length);
  }

  const docs = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(object) ?? {}, DOCS)?.value;
  if (typeof docs === "string" && !search) return clip(docs.trim(), length);

  const lines = [typeof object === "function" ? `function${signature(object)}` : nameOf(object)];
  const members = linesOf(object, search, length / 2);
  let left = length;
  for (const [index, member] of members.entries()) {
    const line = `  ${member}`;
    left -= line.length + 2;
    if (left < 0) {
      lines.push(`  … ${members.length - index} more: describe(x, "word") searches them`);
      break;
    }
    lines.push(line);
  }
  return lines.join("\n");
}
