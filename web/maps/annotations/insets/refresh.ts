/** Keeps the picture of each inset, and the locator's globe, ready for the overlay. */

import type { Fact } from "../../../library/runtime/facts.ts";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import { fact } from "../../codes.ts";
import { KEY, settingsOf } from "../../overlay/settings.ts";
import { loadAsset } from "../../tiles/protocol.ts";
import { loadLocator } from "../locator.ts";
import { insetPictures, insetSize, loadInset } from "./box.ts";

interface Drawn {
  key: string;
  datasets: unknown;
  /** Its bounds, if it shows nothing there. A run hears of that once. */
  blankAt?: string | undefined;
  isTold?: boolean | undefined;
}

export function createInsets() {
  const drawnFrom = new Map<string, Drawn>();
  let last: Promise<unknown> = Promise.resolve();

  async function refresh(snapshot: MapSnapshot, datasets: unknown): Promise<boolean> {
    const { style, data, images, behaviour } = snapshot;
    await loadLocator(style, loadAsset);
    const insets = settingsOf(style).annotations.filter(
      ({ type, bounds }) => type === "inset" && bounds,
    );
    for (const id of drawnFrom.keys()) {
      if (!insets.some((inset) => inset.id === id) && drawnFrom.delete(id))
        insetPictures.delete(id);
    }
    const metadata = { ...style.metadata, [KEY]: undefined };
    let hasChanged = false;
    for (const inset of insets) {
      const { id, bounds } = inset;
      const key = JSON.stringify([
        { ...style, metadata },
        data,
        images,
        behaviour.globalState,
        bounds,
        insetSize(inset),
      ]);
      const was = drawnFrom.get(id);
      if (was?.key === key && was.datasets === datasets) continue;
      drawnFrom.set(id, { key, datasets });
      hasChanged = true;
      insetPictures.delete(id);
      const picture = await (await import("./render.ts")).insetPicture(snapshot, inset);
      await loadInset(id, picture.address);
      const place = picture.isBlank ? String(bounds) : undefined;
      drawnFrom.set(id, {
        key,
        datasets,
        blankAt: place,
        isTold: was?.isTold && was.blankAt === place,
      });
    }
    return hasChanged;
  }

  return {
    /** Whether any picture is new. An inset that cannot be drawn is left out, and `problems` names it. */
    refresh(snapshot: MapSnapshot, datasets: unknown): Promise<boolean> {
      const work = last.then(() => refresh(snapshot, datasets)).catch(() => true);
      last = work;
      return work;
    },
    problems: (): Fact[] =>
      [...drawnFrom].flatMap(([id, drawn]) => {
        const about = { id: JSON.stringify(id) };
        if (!insetPictures.has(id)) return fact("inset-failed", about);
        if (!drawn.blankAt || drawn.isTold) return [];
        drawn.isTold = true;
        return fact("inset-blank", about);
      }),
  };
}
