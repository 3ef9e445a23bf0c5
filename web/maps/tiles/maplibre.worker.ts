/** MapLibre's worker, made to pass on the warnings that it would only print. */

import "maplibre-gl/dist/maplibre-gl-worker.mjs";

interface MapLibreWorker {
  makeRequest(request: { url: string; type: "string" }, abort: AbortController): Promise<unknown>;
}

console.warn = (message: unknown): void => {
  const url = `tabwire://warning/${encodeURIComponent(String(message).toWellFormed())}`;
  const worker = self as unknown as MapLibreWorker;
  worker.makeRequest({ url, type: "string" }, new AbortController()).catch(() => {});
};
