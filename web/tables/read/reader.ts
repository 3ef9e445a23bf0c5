/** The reader as the datasets see it, whichever thread it runs on. */

import type { Fact } from "../../library/runtime/facts.ts";
import type { NamedBlob, PriorGuesses, Progress, Reading, ReadOptions } from "./options.ts";

export interface ReadControls {
  onProgress?: Progress | undefined;
  signal?: AbortSignal | undefined;
  like?: PriorGuesses | undefined;
}

/** A file, or one from an archive, with its tables. */
export interface ReadFile extends NamedBlob {
  readings: Reading[];
}

export interface FilesRead {
  files: ReadFile[];
  /** Which files were left out, and why. */
  skipped: Fact[];
}

export interface Reader {
  /** The table that the options name, or else the file's largest. */
  one(blob: Blob, options: ReadOptions, controls: ReadControls): Promise<Reading>;
  /** Every table of some files, archives and parts of Shapefiles. */
  all(files: NamedBlob[], options: ReadOptions, controls: ReadControls): Promise<FilesRead>;
}
