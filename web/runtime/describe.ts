/** Lists an object's members and their shapes. It calls no getter and shows no data. */

import { sourceOf } from "./instrument.ts";
import { clip } from "./report.ts";
import { classOf } from "./serialize.ts";

const BUILT_IN = new Set<unknown>([Object.prototype, Function.prototype, Array.prototype, null]);
const SHAPE_KEYS = 10;

function signature(fn: unknown): string {
  const source = sourceOf(fn).slice(0, 400);
  if (/^class\b/.test(source)) return ": class";
  const [, bare] = source.match(/^(?:async\s+)?([\w$]+)\s*=>/) ?? [];
  let parameters = bare ?? "";
  const start = source.indexOf("(");
  for (let i = start, depth = 0; !bare && start >= 0 && i < source.length; i++) {
    if (source[i] === "(") depth++;
    if (source[i] === ")" && --depth === 0) {
      parameters = source.slice(start + 1, i);
      break;
    }
  }
  const result = /^async\b/.test(source) ? ": Promise" : "";
  return `(${clip(parameters.replace(/\s+/g, " ").trim(), 120)})${result}`;
}

function memberLine(name: string, member: PropertyDescriptor, depth: number): string {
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
  if (classOf(value) !== "Object" || depth === 0) return classOf(value);
  const keys = Object.keys(value);
  if (isDictionary(value, keys)) return `Record<string, ${inner(ownValue(value, keys[0] ?? ""))}>`;
  const fields = keys
    .slice(0, SHAPE_KEYS)
    .map((key) => memberLine(key, Object.getOwnPropertyDescriptor(value, key) ?? {}, depth - 1));
  return `{${fields.join(", ")}${keys.length > SHAPE_KEYS ? ", …" : ""}}`;
}

export function membersOf(value: object): Map<string, PropertyDescriptor> {
  const members = new Map<string, PropertyDescriptor>();
  const hidden = typeof value === "function" ? /^(_|(length|name|prototype)$)/ : /^_/;
  for (let at = value; !BUILT_IN.has(at); at = Object.getPrototypeOf(at)) {
    for (const name of Object.getOwnPropertyNames(at)) {
      if (name === "constructor" || hidden.test(name)) continue;
      // A wrapper or a bound method has lost its parameters; the method it shadows still has them.
      const shadowing = members.get(name);
      if (shadowing && !(typeof shadowing.value === "function" && shadowing.value.length === 0))
        continue;
      members.set(name, Object.getOwnPropertyDescriptor(at, name) ?? {});
    }
  }
  return members;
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

  const lines = [typeof object === "function" ? `function${signature(object)}` : classOf(object)];
  const members = [...membersOf(object)].filter(([name]) =>
    name.toLowerCase().includes(search.toLowerCase()),
  );
  let left = length;
  for (const [index, [name, member]] of members.entries()) {
    const line = `  ${clip(memberLine(name, member, 2), 300)}`;
    left -= line.length + 2;
    if (left < 0) {
      lines.push(`  … ${members.length - index} more: describe(x, "word") searches them`);
      break;
    }
    lines.push(line);
  }
  return lines.join("\n");
}
