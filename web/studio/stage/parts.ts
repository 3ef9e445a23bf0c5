import type { Shell } from "tabwire";
import type { Datasets } from "tabwire/datasets";
import type { AdaptedMap } from "tabwire/maplibre";

/** What the stage gives to each feature's half that lives in it. */
export interface StageParts {
  adapted: AdaptedMap;
  data: Datasets;
  shell: Shell;
}
