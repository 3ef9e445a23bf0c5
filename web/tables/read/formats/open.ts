/** Hands a file to the reader of its format. */

import { factError } from "../../codes.ts";
import { decodeText } from "../encoding.ts";
import { checkElements, checkSize, LIMITS } from "../limits.ts";
import type { Host } from "../modules.ts";
import { binaryKindOf, markupKindOf } from "../signature.ts";
import { bytesOf, decoderFor, type Request, type Source } from "../source.ts";
import { readDelimited } from "./delimited.ts";
import { RECORD_SEPARATOR, readJson } from "./json.ts";
import { looksLikeJson } from "./json-rows.ts";
import { shapefileIn } from "./shapefile-parts.ts";

const HEAD = 8192;

async function openText(host: Host, request: Request): Promise<Source> {
  const { blob } = request;
  checkSize(blob.size, LIMITS.textBytes, "a table");
  const encoding = await request.encodingOf(blob);
  const start = decoderFor(encoding)
    .decode(await bytesOf(blob.slice(0, HEAD)))
    .replaceAll(RECORD_SEPARATOR, "");
  const markup = markupKindOf(start);
  if (!markup && !looksLikeJson(start)) {
    return { ...(await readDelimited(request, encoding)), encoding };
  }
  checkSize(blob.size, LIMITS.jsonBytes, markup ? "XML or a web page" : "JSON");
  if (markup === "workbook") return (await host.load(markup)).read(request);
  const text = await decodeText(blob, encoding);
  if (markup) checkElements(text);
  return { ...(markup ? (await host.load(markup)).read(text, request) : readJson(text)), encoding };
}

async function openArchive(host: Host, request: Request, isInner: boolean): Promise<Source> {
  const { blob } = request;
  const members = await (await host.load("archive")).unpack({ name: "", blob });
  if (!members) return (await host.load("workbook")).read(request);
  const parts = shapefileIn(members);
  if (parts) return (await host.load("shapefile")).read(parts, request);
  const [only, another] = members.filter(({ name }) => !/\.(png|jpe?g|gif)$/i.test(name));
  if (only && !another && !isInner) return openSource(host, { ...request, blob: only.blob }, true);
  throw factError("archive-mixed");
}

export async function openSource(host: Host, request: Request, isInner = false): Promise<Source> {
  const { blob } = request;
  if (blob.size === 0) throw factError("file-empty");
  const kind = binaryKindOf(await bytesOf(blob.slice(0, 32)));
  if (!kind) return openText(host, request);
  if (kind === "zip" || kind === "gzip") return openArchive(host, request, isInner);
  if (kind === "shp") throw factError("shapefile-part");
  checkSize(blob.size, LIMITS.gisBytes, "a file of this format");
  return (await host.load(kind)).read(request);
}
