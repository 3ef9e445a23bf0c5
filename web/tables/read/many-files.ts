/** Reads all that was brought at once: files, the contents of archives, and Shapefiles in parts. */

import { groupBy, sumBy } from "es-toolkit";
import { namedError } from "../../library/runtime/errors.ts";
import { toFact } from "../../library/runtime/facts.ts";
import { fact, factError } from "../codes.ts";
import { listed } from "../wording.ts";
import { stemOf } from "./formats/shapefile-parts.ts";
import { checkSize, LIMITS } from "./limits.ts";
import type { Host } from "./modules.ts";
import { readTables } from "./one-file.ts";
import type { NamedBlob, Progress, ReadOptions } from "./options.ts";
import type { FilesRead } from "./reader.ts";

/** What comes along with data, and would at best be misread as a table. */
const NO_TABLE =
  /(^|\/)(\.[^/]*|thumbs\.db|(readme|licen[cs]e|copying|changelog)[^/]*)$|\.(md|pdf|docx?|rtf|png|jpe?g|gif|svg|tiff?|xsd|xsl|qml|qgz|sld|lyrx?|css|js|py|r|ini|dae)$/i;
const DEEPEST = 3;

function failure(name: string, cause: unknown): Error {
  if (!(cause instanceof Error) || cause instanceof RangeError) throw cause;
  return namedError(cause.name, fact("unreadable", { name, cause }));
}

/** An archive's one file takes its place. Several go in a folder of the archive's name. */
async function unpacked(
  host: Host,
  file: NamedBlob,
  depth: number,
  tally: { bytes: number },
): Promise<NamedBlob[]> {
  const [first, second] = new Uint8Array(await file.blob.slice(0, 2).arrayBuffer());
  const isArchive = (first === 0x50 && second === 0x4b) || (first === 0x1f && second === 0x8b);
  const isText = first === 0x50 && !/^PK\p{Cc}/u.test(await file.blob.slice(0, 3).text());
  if (!isArchive || isText || depth === DEEPEST || (depth > 0 && NO_TABLE.test(file.name)))
    return [file];
  let members = await (await host.load("archive")).unpack(file);
  if (!members) return [file];
  tally.bytes += sumBy(members, ({ blob }) => blob.size);
  checkSize(tally.bytes, LIMITS.archiveBytes, "what archives unpack to");
  if (/\.kmz$/i.test(file.name)) {
    // Its first document may do no more than link to the others.
    const documents: NamedBlob[] = [];
    for (const member of members.filter(({ name }) => /\.kml$/i.test(name))) {
      if ((await member.blob.text()).includes("Placemark")) documents.push(member);
    }
    if (documents[0] && !documents[1]) return [{ name: file.name, blob: documents[0].blob }];
    if (documents[0]) members = documents;
  }
  const folder =
    first === 0x1f ? file.name.replace(/[^/]*$/, "") : `${file.name.replace(/\.\w+$/, "")}/`;
  const all: NamedBlob[] = [];
  for (const { name, blob } of members) {
    const inner = { name: folder + name, blob };
    // A damaged one is reported when it is read, like any other file.
    all.push(...(await unpacked(host, inner, depth + 1, tally).catch(() => [inner])));
    checkSize(tally.bytes, LIMITS.archiveBytes, "what archives unpack to");
  }
  return all;
}

/** A dataset has one file, so a Shapefile's parts become one zip. */
async function withShapefilesWhole(host: Host, files: NamedBlob[]): Promise<NamedBlob[]> {
  const groups = groupBy(
    files,
    ({ name }) => `${stemOf(name)?.toLowerCase().concat(".shp") ?? name}/`,
  );
  const whole: NamedBlob[] = [];
  for (const group of Object.values(groups)) {
    const stem = stemOf(group[0]?.name ?? "");
    if (stem === undefined) whole.push(...group);
    else {
      const parts = group
        .map(({ name, blob }) => ({ name: `layer${name.slice(-4).toLowerCase()}`, blob }))
        .filter(({ name }) => /\.(shp|dbf|prj|cpg|shx)$/.test(name))
        .sort((a, b) => a.name.localeCompare(b.name));
      const main =
        group.find(({ name }) => /\.shp$/i.test(name)) ??
        group.find(({ name }) => /\.dbf$/i.test(name));
      const name = main?.name ?? `${stem}.shp`;
      whole.push({ name, blob: await (await host.load("archive")).pack(parts) });
    }
  }
  return whole;
}

/** Without the folders that all of them are in. */
function shortened(files: NamedBlob[]): NamedBlob[] {
  const folder = /^[^/]*\//.exec(files[0]?.name ?? "")?.[0];
  if (!folder || !files.every(({ name }) => name.startsWith(folder))) return files;
  return shortened(files.map(({ name, blob }) => ({ name: name.slice(folder.length), blob })));
}

export async function readAll(
  host: Host,
  brought: NamedBlob[],
  options: ReadOptions,
  onProgress: Progress,
): Promise<FilesRead> {
  const label = brought[0]?.name.split("/")[0] ?? "the folder";
  const [tally, failures, all] = [{ bytes: 0 }, [] as Error[], [] as NamedBlob[]];
  for (const file of brought) {
    const isAside = brought.length > 1 && NO_TABLE.test(file.name);
    try {
      all.push(...(isAside ? [file] : await unpacked(host, file, 0, tally)));
    } catch (cause) {
      failures.push(failure(file.name, cause));
    }
  }
  const aside = all.length > 1 ? all.filter(({ name }) => NO_TABLE.test(name)) : [];
  const files = shortened(
    await withShapefilesWhole(
      host,
      all.filter((one) => !aside.includes(one)),
    ),
  );
  const checkCount = (count: number) => {
    if (count > LIMITS.tables)
      throw factError("too-many-tables", { name: label, most: LIMITS.tables });
  };
  checkCount(files.length);

  const read: FilesRead = { files: [], skipped: [] };
  for (const [at, file] of files.entries()) {
    try {
      const job = {
        options,
        onProgress: (share: number) => onProgress((at + share) / files.length),
      };
      read.files.push({ ...file, readings: await readTables(host, file.blob, job) });
    } catch (cause) {
      failures.push(failure(file.name, cause));
    }
    checkCount(sumBy(read.files, ({ readings }) => readings.length));
  }
  if (read.files.length === 0) {
    throw failures[0] ?? factError("nothing-to-read", { name: label });
  }
  read.skipped = failures.map((error) => toFact(error));
  const others = aside
    .map(({ name }) => name.replace(/^.*\//, ""))
    .filter((name) => name[0] !== ".");
  if (others.length > 0) read.skipped.push(fact("no-tables", { names: listed(others) }));
  return read;
}
