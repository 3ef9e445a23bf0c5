/** Answers `tabwire://` addresses. A style names built-in things by them, never by the server. */

import { addProtocol, type RequestTransformFunction } from "maplibre-gl";
import { assetUrl } from "../assets.ts";
import { factError } from "../codes.ts";
import type { Datasets } from "../datasets/assemble.ts";

type Handler = Datasets["tiles"];

const routes = new Map<string, Handler>();

/** Sends every `tabwire://<name>/…` address to `handler`. */
export function route(name: string, handler: Handler): void {
  routes.set(name, handler);
}

/** What follows `tabwire://<name>/`. */
export const pathOf = (url: string): string => url.replace(/^tabwire:\/\/[^/]*\//, "");

async function read(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  // MapLibre takes a tile that is not found for an empty one, going by `status`.
  const { host, pathname } = new URL(url);
  throw Object.assign(
    factError("address-refused", { address: host + pathname, status: response.status }),
    {
      status: response.status,
    },
  );
}

export async function loadAsset(path: string): Promise<ArrayBuffer> {
  return (await read(assetUrl(path))).arrayBuffer();
}

/** Brings requests for other hosts to the page's `fetch`: the app may have replaced it, and a worker has its own. */
export const viaFetch = (url: string) =>
  /^https?:/i.test(url) ? { url: `tabwire://remote/${encodeURIComponent(url)}` } : { url };

/** The main map's own, which may add a key. It also serves in a projection, and for exports. */
export const requests: { transform: RequestTransformFunction } = { transform: viaFetch };

for (const folder of ["basemap", "fonts"]) {
  route(folder, async ({ url }) => ({ data: await loadAsset(`${folder}/${pathOf(url)}`) }));
}

/** Told of each failed load from another host: MapLibre keeps some of them to itself. */
export const failureListeners = new Set<(address: string, error: Error) => void>();

route("remote", async ({ url, type }, { signal }) => {
  const address = decodeURIComponent(pathOf(url));
  const response = await read(address, { signal }).catch((error: Error) => {
    if (!signal.aborted) for (const listener of failureListeners) listener(address, error);
    throw error;
  });
  if (type === "json") return { data: await response.json() };
  return { data: await (type === "string" ? response.text() : response.arrayBuffer()) };
});

export const answer: Handler = (request, ...rest) => {
  const handler = routes.get(new URL(request.url).host);
  if (!handler) throw new Error(`Nothing is served at ${request.url}.`);
  return handler(request, ...rest);
};

addProtocol("tabwire", (request, abort) => answer(request, abort));
