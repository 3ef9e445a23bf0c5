/** Fetches a dataset's file anew. Nothing changes unless the new one can be read as the same table. */

import { isEqual } from "es-toolkit";
import { nanoid } from "nanoid";
import { toFact } from "../../library/runtime/facts.ts";
import type { Entry } from "../catalog.ts";
import { fact, factError } from "../codes.ts";
import type { Table } from "../columns/table.ts";
import { Dataset } from "../dataset.ts";
import { contentOf, partOf } from "../files.ts";
import { keyAt } from "../join/lists.ts";
import type { Corrections } from "../lineage/corrections.ts";
import { type Lineage, rootsOf } from "../lineage/lineage.ts";
import type { Reading } from "../read/options.ts";
import type { Reader } from "../read/reader.ts";
import { bytesOf } from "../read/source.ts";
import { listed } from "../wording.ts";
import { sourceIdOf, type Workspace } from "../workspace.ts";
import { answersIn } from "./places.ts";

const isCut = ({ notes }: Pick<Entry | Reading, "notes">): boolean =>
  notes.some((note) => toFact(note).code === "last-row-cut");

const namesOf = ({ columns }: Table): string[] => columns.map(({ name }) => name);

/** Many services send an error as JSON or text with the status 200, which reads as a table. */
function checkSame(old: Table, table: Table, host: string): void {
  const [olds, names] = [namesOf(old), namesOf(table)];
  if (olds.length > 0 ? olds.some((it) => names.includes(it)) : table.places) return;
  const cells = table.length > 0 ? keyAt([...table.columns], 0) : [];
  const start = [...names.slice(0, 4), ...cells].join(", ").slice(0, 160);
  throw factError("other-table", { host, columns: listed(names), start });
}

async function renew(workspace: Workspace, reader: Reader, entry: Entry): Promise<void> {
  const { address, file, name } = entry;
  if (!address || !file) throw factError("no-address", { name });
  const stillRuns = workspace.guard();
  const brought = await workspace.services.download(address.url);
  const { options, guesses } = file;
  const { files } = await reader.all(brought, options, {});
  const { blob } =
    files.find(({ name }) => name === address.file) ?? (files[1] ? {} : { ...files[0] });
  if (!blob) throw factError("file-gone", { name: address.file });
  const old = file.data.blob;
  if (blob.size === old.size && isEqual(await bytesOf(blob), await bytesOf(old))) return;
  // Without its fingerprint, the old reading settles only what the new cells leave in doubt.
  const like = { ...guesses, file: "" };
  const reading = await reader.one(blob, { ...options, ...partOf(file, options) }, { like });
  const { host } = new URL(address.url);
  if (reading.guesses.format === "html" && guesses.format !== "html")
    throw factError("page-for-file", { host });
  if (isCut(reading) && !isCut(entry)) throw factError("download-short", { host });
  checkSame(entry.table, reading.table, host);
  stillRuns();
  const content = contentOf({ asset: nanoid(), blob }, options, reading);
  workspace.catalog.put({ ...entry, ...content, firstVersion: sourceIdOf(entry) });
}

function joinsTo(id: string, lineage: Lineage | undefined): (Lineage & { how: "join" })[] {
  if (lineage && "from" in lineage) return lineage.from.flatMap((it) => joinsTo(id, it));
  if (!lineage || !("of" in lineage)) return [];
  const isOne = lineage.how === "join" && Object(lineage.other).id === id;
  return [...joinsTo(id, lineage.of), ...(isOne ? [lineage] : [])];
}

/** For the geocoder's answers themselves, it looks up whatever their joins now lack. */
export async function refresh(
  workspace: Workspace,
  { read, corrections }: { read: Reader; corrections: Corrections },
  entry: Entry,
): Promise<void> {
  const answers = answersIn(workspace);
  if (entry !== answers) await renew(workspace, read, entry);
  if (!answers) return;
  const all = workspace.catalog.list().flatMap((it) => joinsTo(answers.id, it.lineage?.()));
  const joins = all.filter((it) => rootsOf(it).some(({ id }) => id === entry.id));
  const remade = new Map();
  try {
    for (const { of, options } of joins)
      await Dataset.fetched(await corrections.remake(of, remade), answers.id, options);
  } catch (cause) {
    if (entry === answers) throw cause;
    workspace.problem(fact("addresses-pending", { cause: toFact(cause) }));
  }
}
