/** What the shell asks of the datasets. */

import type { DatasetInfo, ReadOptions } from "tabwire/datasets";
import type { Engine } from "tabwire/maps";
import { carriedOver, changesLayout, withChange } from "./corrections.ts";

type Brought = { name: string; blob: Blob }[];

const namesOf = ({ columns }: DatasetInfo): string[] => columns.map(({ name }) => name);

export function dataActions({ data: { files, datasets }, notify }: Engine) {
  let reading = new AbortController();
  const controls = () => {
    reading = new AbortController();
    return { signal: reading.signal, onProgress: (share: number) => notify("progress", share) };
  };
  /** Builds on the choices as they are when its turn comes, which the shell may not know yet. */
  async function corrected(id: string, change: ReadOptions) {
    const old = files.list().find((dataset) => dataset.id === id);
    const options = withChange(old?.options ?? {}, change);
    if (!old || !changesLayout(change)) return files.reread(id, options, controls());
    const { types, location, ...layout } = options;
    const plain = await files.reread(id, layout, controls());
    const named = carriedOver(options, namesOf(old), namesOf(plain), change);
    if (Object.keys(named).length === 0) return plain;
    return files.reread(id, { ...layout, ...named }, controls());
  }
  return {
    listDatasets: files.list,
    openDataset: (file: Blob, name: string, options?: ReadOptions) =>
      files.open(file, name, options, controls()),
    openDatasets: (brought: Brought, options?: ReadOptions, address?: string) =>
      files.openAll(brought, options, controls(), address),
    openDatasetAs: (id: string, brought: Brought, options: ReadOptions, address?: string) =>
      files.openAs(id, brought, options, controls(), address),
    /** Whether that changed it. */
    refreshDataset: async (id: string) =>
      datasets.object.get(id) !== (await datasets.object.refresh(id)),
    queryAsArrow: async (text: string) => files.arrow(await datasets.object.sql(text)),
    searchCrs: files.searchCrs,
    rereadDataset: (id: string, options: ReadOptions) => files.reread(id, options, controls()),
    correctDataset: corrected,
    datasetBlock: files.block,
    wholeCsv: files.wholeCsv,
    datasetHistogram: files.histogram,
    unmatchedKeys: files.unmatched,
    removeDataset: files.remove,
    migrateDataset: files.migrate,
    cancelReading: () => reading.abort(),
  };
}
