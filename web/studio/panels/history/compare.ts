/** Shows two states of the map, one over the other, with a divider to slide. */

import { html } from "lit";
import { until } from "lit/directives/until.js";
import compareIcon from "lucide-static/icons/columns-2.svg?raw";
import type { State } from "tabwire";
import type { MapSnapshot } from "tabwire/maplibre";
import { dataUrlOf } from "tabwire/maps/style";
import { iconButton, t } from "tabwire/ui";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";
import { showDialog } from "../../widgets/dialog.ts";

/** `before` from where `after` looks, unless the view is all that changed. */
function aligned(before: State, after: State): State {
  const [a, b] = [before.map, after.map] as [MapSnapshot, MapSnapshot];
  const rest = (map: MapSnapshot): string => JSON.stringify({ ...map, camera: undefined });
  return rest(a) === rest(b) ? before : { ...before, map: { ...a, camera: b.camera } };
}

async function pictureOf(studio: Studio, state: State): Promise<string> {
  const picture = await studio.session.peek(state, () => studio.call("exportPng"));
  if (!(picture instanceof Blob)) throw new Error(t("The map gave no picture. Try again."));
  return dataUrlOf(new Blob([picture], { type: "image/png" }));
}

function slide({ target }: Event): void {
  const { value, parentElement } = target as HTMLInputElement;
  parentElement?.style.setProperty("--split", `${value}%`);
}

function compare(studio: Studio, before: State, after: State): void {
  const pictures = [aligned(before, after), after].map((state) => pictureOf(studio, state));
  const view = Promise.all(pictures).then(
    ([first, second]) => html`<div class="comparison">
      <img src=${second} alt=${t("After")} />
      <img src=${first} alt=${t("Before")} class="before" />
      <b aria-hidden="true">${t("Before")}</b><b aria-hidden="true">${t("After")}</b>
      <input type="range" value="50" aria-label=${t("Divider")} @input=${slide} />
    </div>`,
    (error) => html`<p class="error" role="alert">${plainWords(error)}</p>`,
  );
  const waiting = html`<p class="row" role="status"><span class="spinner"></span>${t("Drawing both…")}</p>`;
  showDialog(t("Before and after"), () => until(view, waiting), "comparing");
}

export const compareButton = (studio: Studio, before: State, after: State): unknown =>
  iconButton(compareIcon, t("Compare before and after"), () => compare(studio, before, after));

/** Compares the map before a turn's first step with the map after its last, if it has any. */
export function compareTurnButton(studio: Studio, turnId: string): unknown {
  const steps = studio.session.history.steps.filter(({ turn }) => turn === turnId);
  const [first, last] = [steps[0], steps.at(-1)];
  return first && last && compareButton(studio, first.before, last.after);
}
