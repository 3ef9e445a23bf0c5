/** What the shell asks of the datasets. */

import type { Shell } from "tabwire";
import type { BlockRequest, DatasetInfo, Datasets, ReadOptions } from "tabwire/datasets";
import { carriedOver, changesLayout, withChange } from "./corrections.ts";

const namesOf = ({ columns }: DatasetInfo): string[] => columns.map(({ name }) => name);

export function dataActions(files: Datasets["files"], shell: Shell) {
  let reading = new AbortController();
  const controls = () => {
    reading = new AbortController();
    return {
      signal: reading.signal,
      onProgress: (share: number) => shell.notify("progress", share),
    };
  };
  return {
    listDatasets: () => files.list(),
    openDataset: (file: Blob, name: string, options?: ReadOptions) =>
      files.open(file, name, options, controls()),
    openDatasets: (brought: { name: string; blob: Blob }[], options?: ReadOptions) =>
      files.openAll(brought, options, controls()),
    searchCrs: (words: string) => files.searchCrs(words),
    rereadDataset: (id: string, options: ReadOptions) => files.reread(id, options, controls()),
    /** Builds on the choices as they are when its turn comes, which the shell may not know yet. */
    async correctDataset(id: string, change: ReadOptions) {
      const old = files.list().find((dataset) => dataset.id === id);
      const options = withChange(old?.options ?? {}, change);
      if (!old || !changesLayout(change)) return files.reread(id, options, controls());
      const { types, location, ...layout } = options;
      const plain = await files.reread(id, layout, controls());
      const named = carriedOver(options, namesOf(old), namesOf(plain), change);
      if (Object.keys(named).length === 0) return plain;
      return files.reread(id, { ...layout, ...named }, controls());
    },
    datasetBlock: (id: string, request: BlockRequest) => files.block(id, request),
    datasetHistogram: (id: string, column: string) => files.histogram(id, column),
    unmatchedKeys: (id: string) => files.unmatched(id),
    removeDataset: (id: string) => files.remove(id),
    migrateDataset: files.migrate,
    cancelReading: () => reading.abort(),
  };
}
