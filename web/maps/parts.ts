import type { AdaptedMap } from "./adapter/index.ts";
import type { Datasets } from "./datasets/assemble.ts";

/** What each feature of a map is built on. */
export interface MapParts {
  adapted: AdaptedMap;
  data: Datasets;
  /** Tells the app what has happened outside any run, such as a drag or a load that failed. */
  notify(name: string, detail?: unknown): void;
}
