/** What the shell asks of the datasets. */

import type { Shell } from "tabwire";
import type { BlockRequest, Datasets, ReadOptions } from "tabwire/datasets";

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
    rereadDataset: (id: string, options: ReadOptions) => files.reread(id, options, controls()),
    datasetBlock: (id: string, request: BlockRequest) => files.block(id, request),
    datasetHistogram: (id: string, column: string) => files.histogram(id, column),
    removeDataset: (id: string) => files.remove(id),
    cancelReading: () => reading.abort(),
  };
}
