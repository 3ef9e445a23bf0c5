/** Values on their way to the server and back. What JSON lacks has a key that starts with `$`. */

import { Buffer } from "buffer/index.js";
import { SUMMARY } from "../library/runtime/describe/serialize.ts";
import { closureOf } from "./closures.ts";
import { Failure, type Reference, Remote } from "./remote.ts";
import { portable, writtenSource } from "./source.ts";

const DEEPEST = 200;

/** The run's functions that the server may call, by their numbers. */
export const callbacks = new Map<number, (...args: unknown[]) => unknown>();
const numbers = new WeakMap<object, number>();
let count = 0;

export function numberOf(fn: object): number {
  const number = numbers.get(fn) ?? ++count;
  numbers.set(fn, number);
  callbacks.set(number, fn as () => unknown);
  return number;
}

/** Stands for itself among the arguments of a call. */
export class Encoded {
  constructor(readonly json: unknown) {}
}

/** `closing` is set within a closure, and holds the functions that led there. */
export function encode(value: unknown, closing?: unknown[], depth = 0): unknown {
  if (depth > DEEPEST) throw new TypeError("A value that holds itself cannot leave the run.");
  const inner = (item: unknown): unknown => encode(item, closing, depth + 1);
  switch (typeof value) {
    case "undefined":
      return { $word: "undefined" };
    case "string":
      return value.toWellFormed();
    case "number":
      return Number.isFinite(value) ? value : { $word: String(value) };
    case "bigint":
      return { $word: `${value}n` };
    case "function":
      if (closing) return { ...portable(value), scope: scopeOf(value, closing) };
      return { $source: writtenSource(value), callback: numberOf(value) };
    case "object":
      break;
    default:
      return value;
  }
  if (value === null) return null;
  if (value instanceof Encoded) return value.json;
  if (value instanceof Remote) return value._reference;
  if (Array.isArray(value)) return Array.from(value, inner);
  if (value instanceof RegExp) return { $regex: value.source, flags: value.flags };
  if (value instanceof Date) return { $new: "Date", of: value.toJSON() };
  if (value instanceof Set) return { $new: "Set", of: inner([...value]) };
  if (value instanceof Map) return { $new: "Map", of: inner([...value]) };
  if (value instanceof URLSearchParams) return String(value);
  if (value instanceof Uint8Array) return { $bytes: Buffer.from(value).toString("base64") };
  if (value instanceof ArrayBuffer) return inner(new Uint8Array(value));
  if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
  const shown = value instanceof Error ? { name: value.name, message: value.message } : value;
  const entries = Object.entries(shown).filter(([, item]) => item !== undefined);
  const fields = Object.fromEntries(entries.map(([key, item]) => [key, inner(item)]));
  return entries.some(([key]) => key[0] === "$") ? { $object: fields } : fields;
}

/** The present values of the run's variables that a function uses. */
export function scopeOf(fn: unknown, outer: unknown[] = []): Record<string, unknown> {
  const closing = [...outer, fn];
  const usable = closureOf(fn).values.filter(
    ([, value]) => !closing.includes(value) && !(value instanceof Promise),
  );
  return Object.fromEntries(usable.map(([name, value]) => [name, encode(value, closing)]));
}

/** A function, or an expression as text, that is to run in the app. */
export const asScript = (script: unknown): Encoded => new Encoded(portable(script));

/** The same, with the run's variables that it uses. */
export function asClosure(script: unknown): Encoded {
  if (typeof script !== "function") return asScript(script);
  const { derived } = closureOf(script);
  const scope = scopeOf(script);
  const closes = Object.keys(scope).length > 0 && { scope, derived, callback: numberOf(script) };
  return new Encoded({ ...portable(script), ...closes });
}

export function decode(json: unknown): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map(decode);
  if ("$chain" in json) {
    const { $chain, type, tab, handle } = json as Reference;
    return Remote.at({ $chain, type, tab, handle });
  }
  if ("$request" in json && "fields" in json) {
    // An entry of the network log. That of a socket has no request.
    const request = decode(json.$request) as Remote | null;
    return Object.defineProperties(json.fields, {
      postData: { value: () => request?._value("postData") ?? null },
      response: { value: () => request?._call("response") ?? Promise.resolve(null) },
    });
  }
  if ("$word" in json) return json.$word === "undefined" ? undefined : Number(json.$word);
  if ("$throws" in json) return new Failure(String(json.$throws));
  if ("$error" in json) return Object.assign(new Error(), json.$error);
  if ("$bytes" in json) {
    const bytes = Buffer.from(String(json.$bytes), "base64");
    const words = "words" in json ? json.words : `[Buffer of ${bytes.length} bytes]`;
    return Object.defineProperty(bytes, SUMMARY, { value: () => words });
  }
  const fields = Object.entries("$object" in json ? Object(json.$object) : json);
  return Object.fromEntries(fields.map(([key, item]) => [key, decode(item)]));
}
