import type { createDatasets } from "../../datasets/index.ts";
import type { AdaptedMap } from "../../maplibre/index.ts";
import type { Shell } from "../../tabwire.ts";

/** What the stage gives to each feature's half that lives in it. */
export interface StageParts {
  adapted: AdaptedMap;
  data: ReturnType<typeof createDatasets>;
  shell: Shell;
}
