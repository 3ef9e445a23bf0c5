/** Turns any value into JSON that keeps its meaning, cut by its structure to fit a size. */

import { clip, type Json } from "../report.ts";

/** An object with a method under this key is shown by that method's result. */
export const SUMMARY = Symbol.for("tabwire.summary");

const VALUE_BYTES = 8000;
const TOO_LARGE = Symbol("too large");
const encoder = new TextEncoder();

interface Limits {
  items: number;
  keys: number;
  characters: number;
  depth: number;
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

/** One try at a set of limits. It gives up as soon as it passes the size, so it is always quick. */
class Attempt {
  cut = false;
  private readonly ancestors: object[] = [];

  constructor(
    private readonly limits: Limits,
    private bytesLeft: number,
    private readonly keysSeen: Map<object, string[]>,
  ) {}

  convert(value: unknown): Json {
    switch (typeof value) {
      case "string":
        return this.text(value);
      case "number":
        return this.spend(Number.isFinite(value) ? value : String(value));
      case "boolean":
        return this.spend(value);
      case "bigint":
        return this.text(`${value}n`);
      case "function":
        return this.text(`[function ${value.name || "anonymous"}]`);
      case "object":
        return value === null ? this.spend(null) : this.nested(value);
      default:
        return this.text(`[${String(value)}]`);
    }
  }

  private spend<T extends Json>(leaf: T): T {
    const text = JSON.stringify(leaf);
    this.bytesLeft -= (typeof leaf === "string" ? encoder.encode(text).length : text.length) + 1;
    if (this.bytesLeft < 0) throw TOO_LARGE;
    return leaf;
  }

  private text(text: string): string {
    const extra = text.length - this.limits.characters;
    if (extra <= 0) return this.spend(text.toWellFormed());
    const start = text.slice(0, this.limits.characters).toWellFormed();
    return this.leftOut(`${start}… ${extra} more characters`);
  }

  private leftOut(note: string): string {
    this.cut = true;
    return this.spend(note);
  }

  private nested(value: object): Json {
    if (this.ancestors.includes(value)) return this.spend("[circular]");
    if (this.ancestors.length >= this.limits.depth) return this.leftOut(`[${classOf(value)} …]`);
    this.bytesLeft -= 2;
    this.ancestors.push(value);
    try {
      return this.object(value);
    } catch (error) {
      if (error === TOO_LARGE) throw error;
      return this.text(`[unreadable: ${String(error)}]`);
    } finally {
      this.ancestors.pop();
    }
  }

  private object(value: object): Json {
    const text = asText(value);
    if (text !== undefined) return this.text(text);
    if (Array.isArray(value)) return this.list(value, value.length);
    const members = value as Record<PropertyKey, unknown>;
    const own = members[SUMMARY] ?? members.toJSON;
    if (typeof own === "function") return this.convert(own.call(value));
    if (Symbol.iterator in value) {
      const size = members.size ?? members.length;
      const items = this.list(value as Iterable<unknown>, size as number | undefined);
      return { [this.spend(`[${classOf(value)}]`)]: items };
    }
    return this.record(members);
  }

  private list(values: Iterable<unknown>, size: number | undefined): Json[] {
    const items: Json[] = [];
    for (const value of values) {
      if (items.length >= this.limits.items) {
        const rest = size === undefined ? "more items" : `${size - items.length} more of ${size}`;
        items.push(this.leftOut(`… ${rest}`));
        break;
      }
      items.push(this.convert(value));
    }
    return items;
  }

  private record(value: Record<string, unknown>): Json {
    let keys = this.keysSeen.get(value);
    if (!keys) {
      keys = Object.keys(value);
      const visible = classOf(value) === "Object" ? keys : keys.filter((key) => key[0] !== "_");
      if (visible.length > 0) keys = visible;
      this.keysSeen.set(value, keys);
    }
    const entries = keys
      .slice(0, this.limits.keys)
      .map((key): [string, Json] => [this.text(key), this.convert(value[key])]);
    const extra = keys.length - entries.length;
    if (extra > 0) entries.push(["…", this.leftOut(`${extra} more keys of ${keys.length}`)]);
    return Object.fromEntries(entries);
  }
}

function* shrinkingLimits(bytes: number): Generator<Limits> {
  for (let n = bytes; n >= 3; n = Math.floor(n * 0.75)) {
    yield { items: n, keys: Math.max(n, 24), characters: Math.max(n * 8, 60), depth: 40 };
  }
  for (let depth = 8; depth >= 0; depth--) yield { items: 2, keys: 12, characters: 60, depth };
}

export function serialize(input: unknown, bytes = VALUE_BYTES): { value: Json; cut: boolean } {
  const isPlain = input == null || typeof input === "boolean" || Number.isFinite(input);
  if (isPlain) return { value: (input ?? null) as Json, cut: false };
  const keysSeen = new Map<object, string[]>();
  for (const limits of shrinkingLimits(bytes)) {
    const attempt = new Attempt(limits, bytes, keysSeen);
    try {
      return { value: attempt.convert(input), cut: attempt.cut };
    } catch (error) {
      if (error !== TOO_LARGE) throw error;
    }
  }
  return { value: "…", cut: true };
}

/** A value as a short line of text, as a console would print it. */
export function preview(input: unknown, length: number): string {
  if (typeof input === "string") return clip(input, length);
  if (input === undefined) return "undefined";
  const { value } = serialize(input, Math.max(length, 300));
  return clip(typeof value === "string" ? value : JSON.stringify(value), length);
}
