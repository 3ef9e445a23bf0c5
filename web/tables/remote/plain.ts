/** The services of an app that provides none. */

import { factError } from "../codes.ts";
import type { Reply, Services } from "./services.ts";

async function get(address: string): Promise<Reply> {
  const response = await fetch(address, { credentials: "omit", cache: "no-store" });
  const { status, headers } = response;
  return { status, disposition: headers.get("content-disposition"), body: await response.blob() };
}

/** Code can use the page's `fetch` anyway. A geocoder is sent cells, so only the app can offer one. */
export const PLAIN_SERVICES: Services = {
  download: async (address) => (await import("./download.ts")).download(address, get),
  geocode: () => Promise.reject(factError("no-geocoder")),
};
