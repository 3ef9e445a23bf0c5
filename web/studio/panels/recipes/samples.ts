/** The samples that stand in for a recipe's inputs. */

import type { DatasetInfo } from "tabwire/datasets";
import { fetchAsset } from "tabwire/maps/style";
import samples from "../../../../sample_data/samples.json";
import type { Studio } from "../../studio.ts";
import { columnChoices } from "./columns.ts";
import type { Input } from "./format.ts";
import { savedIn } from "./inputs.ts";

export const sampleFor = ({ sample, file }: Input): string | undefined =>
  sample ? samples.find((candidate) => candidate.file === file)?.file : undefined;

/** Whether a table of the person's own has, or seems to have, all but one of a sample's columns. */
export function mayReplace(input: Input, table: DatasetInfo): boolean {
  const lacking = columnChoices(input, table);
  const taken = JSON.stringify([table.guesses?.location, lacking.map(({ guess }) => guess)]);
  const isFree = (name: string): boolean => !taken.includes(JSON.stringify(name));
  return (
    sampleFor(input) !== undefined &&
    table.origin === "file" &&
    !samples.some(({ file }) => file === table.name) &&
    (!input.located || table.geometry !== null) &&
    lacking.every(({ guess, candidates }) => guess || candidates.some(isFree)) &&
    lacking.filter(({ guess }) => !guess).length <= 1
  );
}

const blobs = new Map<string, Blob>();

export async function sampleBlob(file: string): Promise<Blob> {
  const blob = blobs.get(file) ?? (await fetchAsset(`samples/${file}`));
  blobs.set(file, blob);
  return blob;
}

/** The ids of the open tables that are this input's sample. A person's own may have its name. */
export async function copiesOfSample({ session }: Studio, input: Input): Promise<string[]> {
  const file = sampleFor(input);
  if (!file) return [];
  const sample = await sampleBlob(file);
  const copies: string[] = [];
  for (const { id, data } of savedIn(session.state?.datasets)) {
    if (data?.blob.size === sample.size && (await data.blob.text()) === (await sample.text()))
      copies.push(id);
  }
  return copies;
}
