/** Shows the chosen columns of the feature under the pointer, only ever as text. */

import type { MapGeoJSONFeature, Map as MapLibre, MapMouseEvent } from "maplibre-gl";
import type { Facts } from "../legend/column-facts.ts";
import type { Locale } from "../locale/locale.ts";
import { dateText, numberText } from "../locale/numbers.ts";
import type { Tooltip } from "./settings.ts";

export type CellReader = (feature: MapGeoJSONFeature, column: string) => unknown;

const REACH = 4;
const LONGEST = 300;

function cellText(cell: unknown, isDate: boolean, locale: Locale): string {
  if (cell === null || cell === undefined) return "–";
  if (typeof cell === "number")
    return isDate ? dateText(cell, locale) : numberText(cell, locale, "exact");
  const text = typeof cell === "object" ? JSON.stringify(cell) : String(cell);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

export class TooltipView {
  readonly element = Object.assign(document.createElement("dl"), {
    className: "tabwire-tooltip",
    role: "tooltip",
    hidden: true,
  });
  private tooltips: Tooltip[] = [];
  private locale: Locale;

  constructor(
    private readonly map: MapLibre,
    private readonly facts: Facts,
    private readonly cellOf: CellReader,
  ) {
    // A finger has no hover, so a tap shows it too.
    for (const name of ["mousemove", "click"] as const) map.on(name, (event) => this.point(event));
    for (const name of ["mouseout", "movestart"] as const) map.on(name, () => this.hide());
  }

  show(tooltips: Tooltip[], locale: Locale): void {
    this.locale = locale;
    this.tooltips = tooltips;
    this.hide();
  }

  private hide(): void {
    this.element.hidden = true;
  }

  private point({ point: { x, y } }: MapMouseEvent): void {
    const { map, element } = this;
    const layers = this.tooltips.map(({ layer }) => layer).filter((id) => map.getLayer(id));
    if (layers.length === 0 || map.isMoving()) return;
    const near: [[number, number], [number, number]] = [
      [x - REACH, y - REACH],
      [x + REACH, y + REACH],
    ];
    const feature =
      map.queryRenderedFeatures([x, y], { layers })[0] ??
      map.queryRenderedFeatures(near, { layers })[0];
    element.hidden = !feature;
    if (!feature) return;
    const columns = this.tooltips.find(({ layer }) => layer === feature.layer.id)?.columns ?? [];
    const part = (tag: string, textContent: string): HTMLElement =>
      Object.assign(document.createElement(tag), { textContent });
    const parts = columns.flatMap((column) => {
      const { type, ownName = column } = this.facts(feature.source, column) ?? {};
      return [
        part("dt", ownName),
        part("dd", cellText(this.cellOf(feature, column), type === "date", this.locale)),
      ];
    });
    element.replaceChildren(...parts);
    const { clientWidth, clientHeight } = map.getContainer();
    const beside = (at: number, size: number, room: number): number =>
      Math.max(4, at + 14 + size > room ? at - 14 - size : at + 14);
    const left = beside(x, element.offsetWidth, clientWidth);
    element.style.translate = `${left}px ${beside(y, element.offsetHeight, clientHeight)}px`;
  }
}
