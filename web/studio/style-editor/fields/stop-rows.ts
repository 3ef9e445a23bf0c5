/** A value's zoom stops, one to a row. */

import { html, type TemplateResult } from "lit";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { icon, iconButton, t } from "tabwire/ui";
import type { Property } from "../spec.ts";
import { type Stop, stopEdits, withAnotherStop } from "../values/stops.ts";
import type { Binding } from "./binding.ts";
import { control, numberBox } from "./controls.ts";

export type StopEdit = (stops: Stop[]) => Stop[];

/** Each selected layer has its own curve, so a row says what to change and not what all become. */
export interface Curves {
  edit(change: StopEdit): unknown;
  preview(change: StopEdit): void;
  /** Says why this cannot be a stop's value, if so. */
  accepts(value: unknown): boolean;
  refuse(reason: string): false;
}

const HIGHEST_ZOOM = 24;

export function stopRows(curves: Curves, stops: Stop[], property: Property): TemplateResult {
  const move = (from: number, to: number): unknown => {
    if (to < 0 || to > HIGHEST_ZOOM) return curves.refuse(t("A zoom is between 0 and 24."));
    if (stops.some(([zoom]) => zoom === to))
      return curves.refuse(t("There is already a stop at zoom {zoom}.", { zoom: to }));
    return curves.edit(stopEdits.zoom(from, to));
  };
  const row = ([zoom, value]: Stop, index: number): TemplateResult => {
    const names = { name: property.name, number: index + 1 };
    const output: Binding = {
      label: t("{name}, stop {number}", names),
      value,
      set: (next) =>
        next !== undefined && curves.accepts(next) && curves.edit(stopEdits.value(zoom, next)),
      preview: (next) => curves.preview(stopEdits.value(zoom, next)),
    };
    const input: Binding = {
      label: t("Zoom of {name}, stop {number}", names),
      value: zoom,
      set: (next) => next !== undefined && move(Number(zoom), Number(next)),
    };
    return html`<div class="stop">
      ${zoom === undefined ? html`<span class="hint">${t("At first")}</span>` : numberBox(input)}
      ${control(output, property)}
      ${iconButton(crossIcon, t("Remove stop {number} of {name}", names), () => curves.edit(stopEdits.removal(zoom)))}
    </div>`;
  };
  return html`<span class="hint" aria-hidden="true">${t("Zoom")}</span>${stops.map(row)}
    <button class="quiet more" @click=${() => curves.edit(withAnotherStop)}>${icon(plusIcon)}${t("Add a zoom stop")}</button>`;
}
