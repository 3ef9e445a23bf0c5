import { factError } from "./codes.ts";

/** One of the built files that the server has beside the page. */
export async function fetchAsset(path: string): Promise<Blob> {
  const response = await fetch(`assets/${path}`).catch(() => undefined);
  if (!response?.ok) throw factError("asset-missing", { path });
  return response.blob();
}
