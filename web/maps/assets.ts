/** The built files that a map loads as it needs them: the basemap, fonts, boundaries and more. */

import { factError } from "./codes.ts";

let folder = "assets/";

/** They are beside the page, unless this names the address under which `assets/` lies. */
export function setAssetsHome(home: string | URL): void {
  folder = `${String(home).replace(/\/$/, "")}/assets/`;
}

export const assetUrl = (path: string): string => new URL(folder + path, document.baseURI).href;

export async function fetchAsset(path: string): Promise<Blob> {
  const response = await fetch(assetUrl(path)).catch(() => undefined);
  if (!response?.ok) throw factError("asset-missing", { path });
  return response.blob();
}
