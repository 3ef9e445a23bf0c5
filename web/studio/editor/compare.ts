/** Shows two states of the map, one over the other, with a divider to slide. */

import { html } from "lit";
import { until } from "lit/directives/until.js";
import { t } from "../../chat/index.ts";
import type { MapSnapshot } from "../../maplibre/index.ts";
import type { State } from "../../unstable.ts";
import { dataUrlOf } from "../data-url.ts";
import type { Studio } from "../studio.ts";
import { showDialog } from "../ui/dialog.ts";

/** `before` from where `after` looks, unless the view is all that changed. */
function aligned(before: State, after: State): State {
  const [a, b] = [before.map, after.map] as [MapSnapshot, MapSnapshot];
  const rest = (map: MapSnapshot): string => JSON.stringify({ ...map, camera: undefined });
  return rest(a) === rest(b) ? before : { ...before, map: { ...a, camera: b.camera } };
}

/** Borrows the stage for a moment, in the queue, and leaves it and the history as they were. */
function picturesOf(studio: Studio, states: State[]): Promise<string[]> {
  const { workbench } = studio.session;
  return workbench.enqueue(async () => {
    const present = await workbench.link.snapshot();
    const pictures: string[] = [];
    try {
      for (const state of states) {
        await workbench.link.restore({ state });
        const picture = await studio.call("exportPng");
        if (!(picture instanceof Blob)) throw new Error(t("The map gave no picture. Try again."));
        pictures.push(await dataUrlOf(new Blob([picture], { type: "image/png" })));
      }
    } finally {
      await workbench.link.restore({ state: present });
    }
    return pictures;
  });
}

function slide({ target }: Event): void {
  const { value, parentElement } = target as HTMLInputElement;
  parentElement?.style.setProperty("--split", `${value}%`);
}

export function compare(studio: Studio, before: State, after: State): void {
  const view = picturesOf(studio, [aligned(before, after), after]).then(
    ([first, second]) => html`<div class="comparison">
      <img src=${second} alt=${t("After")} />
      <img src=${first} alt=${t("Before")} class="before" />
      <b aria-hidden="true">${t("Before")}</b><b aria-hidden="true">${t("After")}</b>
      <input type="range" value="50" aria-label=${t("Divider")} @input=${slide} />
    </div>`,
    ({ message }: Error) => html`<p class="error" role="alert">${message}</p>`,
  );
  const waiting = html`<p class="row" role="status"><span class="spinner"></span>${t("Drawing both…")}</p>`;
  showDialog(t("Before and after"), () => until(view, waiting), "comparing");
}
