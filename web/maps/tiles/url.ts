import type { TileSource } from "../../tables/workspace.ts";
import { MAX_ZOOM, type TileId } from "./tile.ts";

const ADDRESS = /^tabwire:\/\/dataset\/([^/]+)\/([^/]+)\/([^/]+)\/([^/]+)$/;

/** How the address of each of a dataset's sources starts. */
export const datasetAddress = (id: string): string =>
  `tabwire://dataset/${encodeURIComponent(id)}/`;

export function sourceFor(id: string): TileSource {
  return { type: "vector", tiles: [`${datasetAddress(id)}{z}/{x}/{y}`], maxzoom: MAX_ZOOM };
}

export function parseTileUrl(url: unknown): ({ id: string } & TileId) | undefined {
  const [, id, z, x, y] = (typeof url === "string" && ADDRESS.exec(url)) || [];
  if (id === undefined) return undefined;
  try {
    return { id: decodeURIComponent(id), z: Number(z), x: Number(x), y: Number(y) };
  } catch {
    return undefined;
  }
}

/** The id of the dataset that a source, or its specification, draws. */
export function datasetIdOf(source: unknown): string | undefined {
  // A source has no `tiles` of its own until it has loaded, a frame after it was added.
  const live = Object(source);
  const { tiles } =
    live.type === "vector" && typeof live.serialize === "function" ? live.serialize() : live;
  return parseTileUrl(tiles?.[0])?.id;
}
