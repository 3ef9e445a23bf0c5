import type { StageParts } from "../../stage/parts.ts";

export function editorStage({ adapted }: StageParts) {
  return { expose: {}, actions: { troubles: () => adapted.troubles() } };
}
