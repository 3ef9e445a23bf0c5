/** Waits until a map has drawn its latest edits, but never for long on what may never come. */

import type { Map as MapLibre } from "maplibre-gl";
import type { StyleDocument } from "./document.ts";
import { addressOf } from "./style.ts";

/** For tiles from other hosts, and for a sprite. */
const NETWORK_MS = 3000;
const CAMERA_MS = 6000;
/** For an animation that keeps a loaded map from ever being idle. */
const ANIMATION_MS = 700;
const POLL_MS = 50;
const LONGEST_MS = 25_000;

export class Settling {
  /** Until then, new labels may have yet to be placed. */
  idle = false;
  /** Sources that were waited for in vain. They are not waited for again until they have loaded. */
  private readonly stalled = new Set<string>();

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
  ) {
    map.on("render", () => {
      this.idle = false;
    });
    map.on("idle", () => {
      this.idle = true;
      this.stalled.clear();
    });
  }

  /** Resolves with the sources that it has just given up on. */
  async wait(): Promise<string[]> {
    const { map } = this;
    const started = performance.now();
    let busyAt = started;
    while (!(this.idle && map.loaded() && !map.isMoving())) {
      await this.frame();
      const now = performance.now();
      const pending = this.pendingSources();
      const { sources } = this.document.outline();
      const isLocal = (id: string): boolean =>
        !/https?:\/\//.test(String(this.document.inline.of(id) ?? addressOf(sources[id])));
      const expected = pending.filter((id) => !this.stalled.has(id));
      const isBusy =
        expected.some((id) => isLocal(id) || now - started < NETWORK_MS) ||
        (map.isMoving() && now - started < CAMERA_MS);
      if (isBusy) busyAt = now;
      const patience = pending.length > 0 || map.loaded() ? ANIMATION_MS : NETWORK_MS;
      if (now - busyAt > patience || now - started > LONGEST_MS) {
        for (const id of pending) this.stalled.add(id);
        return expected;
      }
    }
    return [];
  }

  private pendingSources(): string[] {
    const ids = Object.keys(this.document.outline().sources);
    return ids.filter((id) => this.map.getSource(id) && !this.map.isSourceLoaded(id));
  }

  /** The map's next idle moment, or a short pause. It draws by hand where no frame comes. */
  private frame(): Promise<void> {
    const { map } = this;
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        listening.unsubscribe();
        resolve();
      };
      const listening = map.on("idle", done);
      const timer = setTimeout(() => {
        if (globalThis.document.hidden && this.document.isLoaded()) map.redraw();
        else if (map.loaded() && !this.idle) map.triggerRepaint();
        done();
      }, POLL_MS);
    });
  }
}
