/** Reads a style that comes from outside, within limits that are checked before MapLibre sees it. */

import { checkJson } from "../../library/runtime/json-bounds.ts";

const MOST_MEGABYTES = 100;
const MOST_LAYERS = 5000;
const BOUNDS = { depth: 500, containers: 5_000_000, members: 5_000_000 };

/** @experimental Throws a SyntaxError if it is no JSON, and another error if it is past a limit. */
export async function parseStyle(file: Blob): Promise<unknown> {
  const megabytes = Math.ceil(file.size / 2 ** 20);
  if (megabytes > MOST_MEGABYTES) {
    throw new Error(
      `It holds ${megabytes} MB, and the limit for a style is ${MOST_MEGABYTES} MB. Open its data as a file of its own.`,
    );
  }
  const text = await file.text();
  checkJson(text, BOUNDS);
  const style = JSON.parse(text);
  if (Array.isArray(style?.layers) && style.layers.length > MOST_LAYERS) {
    const [count, most] = [style.layers.length, MOST_LAYERS].map((n) => n.toLocaleString("en"));
    throw new Error(`It has ${count} layers, and the limit for a style is ${most}.`);
  }
  return style;
}
