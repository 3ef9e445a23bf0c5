/** Calls of the server's functions, from when they are sent until they are answered. */

import { nanoid } from "nanoid";
import { type FunctionResult, type Json, MAX_MESSAGE_BYTES } from "../protocol.generated.ts";
import { namedError } from "../runtime/errors.ts";
import type { Socket } from "./socket.ts";

/** JSON would turn these into `null` or `{}` without a word. */
function faithfully(_: string, value: unknown): unknown {
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  if (typeof value === "function" || value instanceof Promise || value instanceof Blob)
    throw new TypeError("The server takes only data. Pass no function, promise or Blob.");
  if (typeof value === "number" && !Number.isFinite(value))
    throw new TypeError(`The server takes only finite numbers, and ${value} is none.`);
  return value;
}

/** The arguments as the server will get them. One that is left undefined gets its default. */
export function asSent(args: unknown[]): Json[] {
  const given = args.slice(0, args.findLastIndex((argument) => argument !== undefined) + 1);
  const text = JSON.stringify(given, faithfully);
  if (new Blob([text]).size > MAX_MESSAGE_BYTES - 1000)
    throw new RangeError("The arguments are over 4 MB. Send them in several calls.");
  return JSON.parse(text);
}

export class ServerCalls {
  private readonly waiting = new Map<
    string,
    (result: Omit<FunctionResult, "type" | "id">) => void
  >();

  async call(socket: Socket, name: string, args: Json[]): Promise<unknown> {
    if (!socket.welcome) throw new Error("The page is not connected to its server. Try again.");
    const id = nanoid();
    socket.send({ type: "function.call", id, name, args });
    return new Promise((resolve, reject) =>
      this.waiting.set(id, ({ value = null, error }) =>
        error === undefined ? resolve(value) : reject(namedError("ServerError", error)),
      ),
    );
  }

  settle(result: Omit<FunctionResult, "type">): void {
    this.waiting.get(result.id)?.(result);
    this.waiting.delete(result.id);
  }

  abandon(): void {
    const error =
      "The connection dropped, so the call may have been made. Check before you repeat it.";
    for (const id of this.waiting.keys()) this.settle({ id, error });
  }
}
