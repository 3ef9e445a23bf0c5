import { html } from "lit";
import type { PanelTab } from "../feature.ts";

/** A panel's view that loads its elements when it is first shown. */
export function lazily(load: () => Promise<unknown>, view: PanelTab["view"]): PanelTab["view"] {
  let progress: "idle" | "loading" | "loaded" = "idle";
  return (studio) => {
    if (progress === "loaded") return view(studio);
    if (progress === "idle") {
      progress = "loading";
      void studio.attempt(async () => {
        await load();
        progress = "loaded";
        studio.changed();
      });
    }
    return html`<div><span class="spinner"></span></div>`;
  };
}
