/** Lets a hand, or the arrow keys, move the legend and the annotations. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import { pointOf } from "../annotations/pins-and-arrows.ts";
import type { Pair } from "../geojson.ts";
import { MARGIN } from "./draw.ts";
import type { LiveOverlay } from "./live.ts";
import { settingsOf, writeSettings } from "./settings.ts";
import type { Handle } from "./sheet.ts";

/** What the app is told when something has been put down. */
export interface Move extends Pick<Handle, "ids" | "field"> {
  to: Pair;
}

const KEYS: Record<string, Pair> = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};

function moveOf(map: MapLibre, style: Style, handle: Handle, [dx, dy]: Pair): Move {
  const { ids, field } = handle;
  if (field === "place") {
    const { clientWidth, clientHeight } = map.getContainer();
    const share = (at: number, room: number): number =>
      Number(Math.max(0, Math.min(1, (at - MARGIN) / Math.max(1, room - 2 * MARGIN))).toFixed(3));
    const across = share(handle.x + dx, clientWidth - handle.width);
    return { ids, field, to: [across, share(handle.y + dy, clientHeight - handle.height)] };
  }
  const was = settingsOf(style).annotations.find(({ id }) => id === ids[0])?.[field];
  const [x, y] = (was && pointOf(map, was)) ?? [handle.x, handle.y];
  const { lng, lat } = map.unproject([x + dx, y + dy]).wrap();
  return { ids, field, to: [Number(lng.toFixed(5)), Number(lat.toFixed(5))] };
}

function preview(style: Style, { ids, field, to }: Move): Style {
  const [moved, settings] = [{ ...style }, settingsOf(style)];
  if (ids.length === 0) settings.legend.place = to;
  for (const annotation of settings.annotations) {
    if (ids.includes(annotation.id)) annotation[field] = to;
  }
  writeSettings(moved, settings);
  return moved;
}

export function addDragHandles(
  map: MapLibre,
  overlay: LiveOverlay,
  current: () => Style,
  onMove: (move: Move) => void,
): void {
  let handles: Handle[] = [];
  const buttons: HTMLElement[] = [];

  function drag(button: HTMLElement, handle: Handle, start: PointerEvent): void {
    const dragging = new AbortController();
    let move: Move | undefined;
    const follow = ({ clientX, clientY }: PointerEvent): void => {
      const shift: Pair = [clientX - start.clientX, clientY - start.clientY];
      if (!move && Math.hypot(...shift) < 3) return;
      move = moveOf(map, current(), handle, shift);
      overlay.draw(preview(current(), move));
    };
    const drop = (): void => {
      dragging.abort();
      if (move) onMove(move);
    };
    button.setPointerCapture(start.pointerId);
    button.addEventListener("pointermove", follow, dragging);
    button.addEventListener("lostpointercapture", drop, dragging);
  }

  function createButton(index: number): HTMLElement {
    const button = Object.assign(document.createElement("button"), { className: "tabwire-grip" });
    button.addEventListener("pointerdown", (event) => {
      if (handles[index] && event.button === 0) drag(button, handles[index], event);
    });
    button.addEventListener("keydown", ({ key }) => {
      if (handles[index] && KEYS[key]) onMove(moveOf(map, current(), handles[index], KEYS[key]));
    });
    // The map under it goes on zooming.
    button.addEventListener(
      "wheel",
      (event) => map.getCanvas().dispatchEvent(new WheelEvent("wheel", event)),
      { passive: true },
    );
    overlay.slider.element.before(button);
    return button;
  }

  overlay.onDraw = (drawn) => {
    handles = drawn;
    for (const button of buttons.splice(handles.length)) button.remove();
    for (const [index, { ids, field, x, y, width, height }] of handles.entries()) {
      const button = buttons[index] ?? createButton(index);
      buttons[index] = button;
      button.ariaLabel = `Move ${ids.join(", ") || "legend"}${field === "from" ? " (tail)" : ""}`;
      button.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    }
  };
}
