/** Turns any value into JSON that keeps its meaning, cut by its structure to fit a size. */

import { clip, type Json } from "../report.ts";

/** An object with a method under this key is shown by that method's result. */
export const SUMMARY = Symbol.for("tabwire.summary");

const VALUE_BYTES = 8000;
const DEEPEST = 40;
/** Enough for a note on what was left out. */
const NOTE_BYTES = 48;
const encoder = new TextEncoder();

const bytesOf = (json: Json): number => encoder.encode(JSON.stringify(json)).length;

/** A list has no `keys`. The items of a Map, a Set or the like stand under its `tag`. */
interface Container {
  source: object;
  items: Iterable<unknown>;
  count: number | undefined;
  keys?: string[];
  tag?: string;
}

export function classOf(value: object): string {
  const prototype = Object.getPrototypeOf(value);
  const maker = prototype && Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  return typeof maker === "function" && maker.name ? maker.name : "Object";
}

function describeNode(node: Node): string {
  const text = clip((node.textContent ?? "").trim().replace(/\s+/g, " "), 80);
  if (!(node instanceof Element)) return `[${node.nodeName}] ${text}`.trim();
  const attributes = ["id", "class", "name", "type", "role"]
    .filter((name) => node.hasAttribute(name))
    .map((name) => ` ${name}="${clip(node.getAttribute(name) ?? "", 60)}"`);
  return `<${node.localName}${attributes.join("")}>${text}</${node.localName}>`;
}

/** The objects that read best as a single string. */
function asText(value: object): string | undefined {
  if (value instanceof Date) return Number.isNaN(+value) ? "Invalid Date" : value.toISOString();
  if (value instanceof RegExp) return String(value);
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Promise) return "[Promise: await it to get its value]";
  if (value instanceof ArrayBuffer || value instanceof DataView) {
    return `[${classOf(value)} of ${value.byteLength} bytes]`;
  }
  if (value instanceof Blob) return `[Blob of ${value.size} bytes ${value.type}]`;
  if (value === globalThis) return "[Window]";
  if (typeof Node !== "undefined" && value instanceof Node) return describeNode(value);
  return undefined;
}

function* valuesOf(record: object, keys: string[]): Generator<unknown> {
  for (const key of keys) yield attempted(() => Reflect.get(record, key));
}

function attempted<T>(read: () => T): T | string {
  try {
    return read();
  } catch (error) {
    return `[unreadable: ${String(error)}]`;
  }
}

/** A value as a leaf of JSON, or as what it contains. */
function open(value: unknown, ancestors: object[]): string | number | boolean | null | Container {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "boolean" || value === null) return value;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name || "anonymous"}]`;
  if (typeof value !== "object") return `[${String(value)}]`;
  if (ancestors.includes(value)) return "[circular]";
  return attempted(() => {
    const [source, members] = [value, value as Record<PropertyKey, never>];
    if (Array.isArray(value)) return { source, items: value, count: value.length };
    const own: unknown = members[SUMMARY] ?? members.toJSON;
    const text = asText(value);
    if (text !== undefined) return text;
    if (typeof own === "function") return open(own.call(value), [...ancestors, value]);
    if (Symbol.iterator in value) {
      const [items, count] = [value as Iterable<unknown>, members.size ?? members.length];
      return { source, items, count, tag: `[${classOf(value)}]` };
    }
    const all = Object.keys(value);
    const visible = classOf(value) === "Object" ? all : all.filter((key) => key[0] !== "_");
    const keys = visible.length > 0 ? visible : all;
    return { source, items: valuesOf(value, keys), count: keys.length, keys };
  });
}

function assemble({ keys, tag }: Container, items: Json[], note?: string): Json {
  if (keys) {
    const entries = items.map((item, i) => [keys[i]?.toWellFormed(), item]);
    return Object.fromEntries(note ? [...entries, ["…", note]] : entries);
  }
  const list = note ? [...items, `… ${note}`] : items;
  return tag ? { [tag]: list } : list;
}

/** Nothing, as soon as it is more than `room` has left, so it is always quick. */
function whole(value: unknown, room: { bytes: number }, ancestors: object[]): Json | undefined {
  const part = open(value, ancestors);
  if (typeof part !== "object" || part === null) {
    room.bytes -= String(part).length > room.bytes ? Infinity : bytesOf(part);
    return room.bytes < 0 ? undefined : part;
  }
  const [items, within] = [[] as Json[], [...ancestors, part.source]];
  room.bytes -= bytesOf(assemble(part, [])) + (within.length > DEEPEST ? Infinity : 0);
  for (const item of part.items) {
    room.bytes -= (part.keys ? bytesOf(part.keys[items.length] ?? "") + 1 : 0) + 1;
    const json = room.bytes < 0 ? undefined : whole(item, room, within);
    if (json === undefined) return undefined;
    items.push(json);
  }
  return room.bytes < 0 ? undefined : assemble(part, items);
}

/** The small parts stay whole, and the large ones share the rest. A long list loses its end. */
function cutTo(bytes: number, value: unknown, ancestors: object[]): Json {
  const part = open(value, ancestors);
  if (typeof part !== "object" || part === null) {
    const text = String(part);
    let start = text.slice(0, Math.max(0, bytes - NOTE_BYTES));
    while (start && bytesOf(start) > bytes - NOTE_BYTES)
      start = start.slice(0, start.length * 0.9).toWellFormed();
    return `${start.toWellFormed()}… ${text.length - start.length} more characters`;
  }
  const { source, keys, count = Infinity } = part;
  const within = [...ancestors, source];
  let spare = bytes - NOTE_BYTES - bytesOf(assemble(part, []));
  if (spare < 0 || within.length > DEEPEST) return clip(`[${classOf(source)} …]`, 30);
  const least = Math.max(NOTE_BYTES, count <= (keys ? 50 : 12) ? spare / count / 2 : spare / 4);
  const kept: { item: unknown; json: Json | undefined; size: number }[] = [];
  for (const item of part.items) {
    const room = { bytes };
    const json = whole(item, room, within);
    const size = json === undefined ? Infinity : bytes - room.bytes;
    const cost = Math.min(size, least) + (keys ? bytesOf(keys[kept.length] ?? "") + 1 : 0) + 1;
    if (cost > spare) break;
    spare -= cost;
    kept.push({ item, json, size });
  }
  const large = kept.filter(({ size }) => size > least).sort((a, b) => a.size - b.size || 0);
  for (const [i, one] of large.entries()) {
    const share = least + spare / (large.length - i);
    if (one.size > share) one.json = cutTo(share, one.item, within);
    spare -= bytesOf(one.json ?? null) - least;
  }
  const more = `${count - kept.length} more ${keys ? "keys of" : "of"} ${count}`;
  const note = count === Infinity ? "more items" : count > kept.length ? more : undefined;
  return assemble(
    part,
    kept.map(({ json }) => json ?? null),
    note,
  );
}

export function serialize(input: unknown, bytes = VALUE_BYTES): { value: Json; cut: boolean } {
  const value = whole(input ?? null, { bytes }, []);
  return value === undefined
    ? { value: cutTo(bytes, input, []), cut: true }
    : { value, cut: false };
}

/** A value as a short line of text, as a console would print it. */
export function preview(input: unknown, length: number): string {
  if (typeof input === "string") return clip(input, length);
  if (input === undefined) return "undefined";
  const { value } = serialize(input, Math.max(length, 300));
  return clip(typeof value === "string" ? value : JSON.stringify(value), length);
}

export const printed = (values: unknown[], length: number): string =>
  values.map((value) => preview(value, length)).join(" ");
