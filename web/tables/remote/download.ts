/** From an address that a person has to the files behind it. */

import { factError } from "../codes.ts";
import type { NamedBlob, Progress } from "../read/options.ts";
import { isArcGis, readLayer } from "./arcgis.ts";
import type { Get } from "./services.ts";

const SHEET = /^(.*\/spreadsheets)(?:\/u\/\d+)?\/d\/(e\/)?([\w-]+)(?:\/([^/]*))?/;
const GITHUB_PAGE = /^https:\/\/github\.com\/([^/]+\/[^/]+)\/(?:blob|raw)\/([^?#]+).*/;
/** An old ".xls" may well be a web page. */
const NO_PAGE =
  /\.([ct]sv|txt|xlsx|ods|\w*json|zip|gz|gpkg|km[lz]|gpx|fgb|parquet|arrow|shp|dbf)$/i;

/** The address of a Google Sheet's download, if this is one of its pages. */
function sheetExport(url: URL): string | undefined {
  const [, root, isPublished, id, page] = SHEET.exec(url.pathname) ?? [];
  if (!id) return undefined;
  const { searchParams } = url;
  if (page === "gviz" || searchParams.has("format") || searchParams.has("output")) return url.href;
  const gid = /\bgid=(\d+)/.exec(url.hash + url.search)?.[1];
  const path = isPublished ? `e/${id}/pub?output=csv&single=true` : `${id}/export?format=csv`;
  return `${url.origin}${root}/d/${path}${gid ? `&gid=${gid}` : ""}`;
}

function nameOf({ pathname, host }: URL, disposition: string | null): string {
  const given =
    /filename\*=UTF-8''([^;]+)/i.exec(disposition ?? "") ??
    /filename="?([^";]+)/i.exec(disposition ?? "");
  const name = given?.[1] ?? pathname.split("/").findLast(Boolean) ?? host;
  // Unlike decodeURIComponent, this takes a stray percent sign.
  const decoded = new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`);
  return String(decoded.get("name"))
    .replace(/[/\\~]/g, "-")
    .slice(-120);
}

async function fileAt(url: URL, get: Get, via?: string): Promise<NamedBlob> {
  const { status, disposition, body } = await get(url.href, via);
  const [{ host }, name] = [url, nameOf(url, disposition)];
  if (status === 401 || status === 403) throw factError("needs-sign-in", { host });
  if (status >= 400) throw factError("address-failed", { host, status: String(status) });
  const start = await body.slice(0, 2 ** 18).text();
  if (/^\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b/is.test(start)) {
    if (/<input[^>]+type=["']?password/i.test(start)) throw factError("needs-sign-in", { host });
    if (NO_PAGE.test(name) || SHEET.test(url.pathname)) throw factError("page-for-file", { host });
  }
  return { name, blob: body };
}

async function sheetAt(url: URL, get: Get): Promise<NamedBlob> {
  const via = url.host === "docs.google.com" ? "*.googleusercontent.com" : undefined;
  const { name, blob } = await fileAt(url, get, via).catch((error) => {
    // Google turns a stranger away in each of these ways, and lets no other site read why.
    const isShut = /^(host-(closed|redirects)|redirect-\w+|needs-sign-in|page-for-file)$/;
    if (isShut.test(error.code)) throw factError("sheet-private");
    throw error.code === "host-silent" ? factError("sheet-silent") : error;
  });
  return { name: name.includes(".") ? name : "sheet", blob };
}

async function shapefileAt(url: URL, get: Get): Promise<NamedBlob[]> {
  const files = [await fileAt(url, get)];
  for (const ending of ["dbf", "prj", "cpg"]) {
    const part = new URL(url);
    part.pathname = url.pathname.replace(/shp$/i, (own) =>
      own === "SHP" ? ending.toUpperCase() : ending,
    );
    // The reader says which of them it lacks.
    const file = await fileAt(part, get).catch((error) => {
      if (error.code === "host-cut-off" || error.name === "AbortError") throw error;
    });
    if (file) files.push(file);
  }
  return files;
}

export async function download(
  address: string,
  get: Get,
  onProgress?: Progress,
): Promise<NamedBlob[]> {
  const given = address.trim().replace(GITHUB_PAGE, "https://raw.githubusercontent.com/$1/$2");
  if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) throw factError("not-an-address");
  const url = new URL(given);
  if (url.username) throw factError("needs-sign-in", { host: url.host });
  const sheet = sheetExport(url);
  if (sheet) return [await sheetAt(new URL(sheet), get)];
  if (isArcGis(url))
    return [await readLayer(url, async (page) => (await fileAt(page, get)).blob, onProgress)];
  return /\.shp$/i.test(url.pathname) ? shapefileAt(url, get) : [await fileAt(url, get)];
}
