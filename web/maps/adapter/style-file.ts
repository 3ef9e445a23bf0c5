/** Reads a style that comes from outside, within limits that are checked before MapLibre sees it. */

import { checkJson } from "../../library/runtime/json-bounds.ts";
import { factError } from "../codes.ts";

const MOST_MEGABYTES = 100;
const MOST_LAYERS = 5000;
const BOUNDS = { depth: 500, containers: 5_000_000, members: 5_000_000 };

/**
 * @experimental Throws a SyntaxError if it is no JSON, and another error if it is past a limit.
 *
 * @example
 * maplibre(map).open(await parseStyle(file));
 */
export async function parseStyle(file: Blob): Promise<unknown> {
  const megabytes = Math.ceil(file.size / 2 ** 20);
  if (megabytes > MOST_MEGABYTES)
    throw factError("style-too-large", { size: String(megabytes), most: MOST_MEGABYTES });
  const text = await file.text();
  checkJson(text, BOUNDS);
  const style = JSON.parse(text);
  if (Array.isArray(style?.layers) && style.layers.length > MOST_LAYERS)
    throw factError("too-many-layers", { count: style.layers.length, most: MOST_LAYERS });
  return style;
}

export async function fetchStyle(address: string): Promise<unknown> {
  const response = await fetch(address);
  if (!response.ok) throw factError("style-refused", { address, status: response.status });
  return parseStyle(await response.blob()).catch((error) => {
    if (!(error instanceof SyntaxError)) throw error;
    throw factError("style-not-json", { address });
  });
}
