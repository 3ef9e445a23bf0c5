/** Shows the chosen columns of the feature under the pointer, only ever as text. */

import type { MapGeoJSONFeature, Map as MapLibre, MapMouseEvent } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import type { Facts } from "../legend/column-facts.ts";
import { isFramed } from "../theme/options.ts";
import { settingsOf, type Tooltip } from "./settings.ts";
import { linesOf } from "./tooltip-text.ts";

export type CellReader = (feature: MapGeoJSONFeature, column: string) => unknown;

const REACH = 4;

export class TooltipView {
  readonly element = Object.assign(document.createElement("dl"), {
    className: "tabwire-tooltip",
    role: "tooltip",
    hidden: true,
  });
  private tooltips: Tooltip[] = [];
  private style: Style | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly facts: Facts,
    private readonly cellOf: CellReader,
  ) {
    // A finger has no hover, so a tap shows it too.
    for (const name of ["mousemove", "click"] as const) map.on(name, (event) => this.point(event));
    for (const name of ["mouseout", "movestart"] as const) map.on(name, () => this.hide());
  }

  show(style: Style): void {
    this.style = style;
    this.tooltips = settingsOf(style).tooltips;
    this.hide();
  }

  private hide(): void {
    this.element.hidden = true;
  }

  private point({ point: { x, y } }: MapMouseEvent): void {
    const { map, element, style } = this;
    const layers = this.tooltips.map(({ layer }) => layer).filter((id) => map.getLayer(id));
    if (layers.length === 0 || map.isMoving()) return;
    const near: [[number, number], [number, number]] = [
      [x - REACH, y - REACH],
      [x + REACH, y + REACH],
    ];
    const feature =
      map.queryRenderedFeatures([x, y], { layers })[0] ??
      map.queryRenderedFeatures(near, { layers })[0];
    const tooltip = this.tooltips.find(({ layer }) => layer === feature?.layer.id);
    const { clientWidth, clientHeight } = map.getContainer();
    const { top = 0, right = 0, bottom = 0, left = 0 } = isFramed(style) ? map.getPadding() : {};
    const isOnFrame = x < left || y < top || x > clientWidth - right || y > clientHeight - bottom;
    element.hidden = !tooltip || isOnFrame;
    if (!feature || !tooltip || !style || isOnFrame) return;
    const part = (tag: string, textContent: string, className = ""): HTMLElement =>
      Object.assign(document.createElement(tag), { textContent, className, dir: "auto" });
    const lines = linesOf(tooltip, style, this.facts, (column) => this.cellOf(feature, column));
    const parts = lines.flatMap(({ name, text }) =>
      name === undefined
        ? part("dd", text, tooltip.text ? "sentence" : "heading")
        : [part("dt", name), part("dd", text)],
    );
    element.replaceChildren(...parts);
    const beside = (at: number, size: number, room: number): number =>
      Math.max(4, at + 14 + size > room ? at - 14 - size : at + 14);
    const across = beside(x, element.offsetWidth, clientWidth);
    element.style.translate = `${across}px ${beside(y, element.offsetHeight, clientHeight)}px`;
  }
}
