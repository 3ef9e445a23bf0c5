/** Gives each marker and popup to the run whose code put it on the map, during the run or later. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Watcher } from "../../library/runtime/adapter.ts";
import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import { ownerOfCall } from "../../library/runtime/effects/side-effects.ts";
import { fact } from "../codes.ts";

type Owner = Pick<Watcher, "effect">;

/** Out of the page, its Marker or Popup still follows the map, so it can simply be put back. */
function switchFor(element: Element, parent: Element | null) {
  const parts = element.childElementCount;
  return {
    hide: () => element.remove(),
    // A popup that was closed meanwhile has been emptied.
    show: () => void (element.childElementCount >= parts && parent?.append(element)),
  };
}

export class MarkerEffects {
  /** The elements of those that the app saves by itself. */
  saved: (() => Set<Element>) | undefined;
  private readonly collections: HTMLCollection[];
  private readonly owners = new WeakMap<Element, Owner | undefined>();
  private run: Watcher | undefined;
  private claimant: { owner: Owner | undefined } | undefined;
  private added = 0;
  /** How often a Marker or Popup has let go of the map. Its element is of no use after that. */
  private releases = 0;

  constructor(map: MapLibre) {
    const container = map.getContainer();
    this.collections = ["maplibregl-marker", "maplibregl-popup"].map((name) =>
      container.getElementsByClassName(name),
    );
    // MapLibre tells of no new marker, but each starts to follow the map as it is added.
    observeCalls(map, "on", (_, [type]) => {
      if (type !== "move") return;
      if (!this.claimant) queueMicrotask(() => this.claim());
      this.claimant ??= { owner: ownerOfCall() ?? this.ownerOfClicked() ?? this.run };
    });
    observeCalls(map, "off", (_, [type]) => type === "move" && this.releases++);
  }

  /** Returns the function that ends the watch. */
  watch(run: Watcher): () => void {
    this.claim();
    const before = new Map(this.shown().map((element) => [element, element.parentElement]));
    const { releases } = this;
    [this.run, this.added] = [run, 0];
    return () => {
      this.claim();
      this.run = undefined;
      if (this.added > 0 && !this.saved)
        run.problem(
          "Markers and popups are not in the style: they are neither saved nor exported.",
        );
      for (const [element, parent] of before) {
        if (element.isConnected) continue;
        const { show, hide } = switchFor(element, parent);
        if (this.releases > releases) run.effect(fact("marker-removed"));
        else run.effect("the removal of a marker or popup", show, { restore: hide });
      }
    };
  }

  private shown(): Element[] {
    const all = this.collections.flatMap((elements) => [...elements]);
    const saved = all.length > 0 ? this.saved?.() : undefined;
    return all.filter((element) => !saved?.has(element));
  }

  /** A marker opens its popup by itself. */
  private ownerOfClicked(): Owner | undefined {
    const target = globalThis.event?.target;
    const marker = target instanceof Element && target.closest(".maplibregl-marker");
    return marker ? this.owners.get(marker) : undefined;
  }

  private claim(): void {
    const { owner } = this.claimant ?? { owner: this.run };
    this.claimant = undefined;
    for (const element of this.shown().filter((one) => !this.owners.has(one))) {
      this.owners.set(element, owner);
      if (owner?.effect === this.run?.effect) this.added++;
      const { show, hide } = switchFor(element, element.parentElement);
      owner?.effect("a marker or popup", hide, {
        restore: show,
        isPresent: () => element.isConnected,
      });
    }
  }
}
