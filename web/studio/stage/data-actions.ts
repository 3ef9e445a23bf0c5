/** What the shell asks of the datasets. */

import type { Files } from "../../datasets/index.ts";
import type { Shell } from "../../tabwire.ts";

export function dataActions(files: Files, shell: Shell) {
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
    openDataset: (file: Blob, name: string) => files.open(file, name, {}, controls()),
    removeDataset: (id: string) => files.remove(id),
    cancelReading: () => reading.abort(),
  };
}
