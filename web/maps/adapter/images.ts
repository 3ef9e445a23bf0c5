/** Follows the images that were added to a map. Those of a sprite come back with the style. */

import type { Map as MapLibre, StyleImageMetadata } from "maplibre-gl";
import { nanoid } from "nanoid";
import type { Asset } from "../../library/runtime/adapter.ts";
import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import { figureNamed } from "../icons/figures.ts";

export interface KeptImage {
  width: number;
  height: number;
  options: Partial<StyleImageMetadata>;
  /** RGBA, a byte each. */
  pixels: Asset;
}

export type KeptImages = Record<string, KeptImage>;

export class Images {
  /** Replaced at each change, never changed in place. */
  all: KeptImages = {};

  constructor(private readonly map: MapLibre) {
    for (const name of ["addImage", "updateImage", "removeImage"]) {
      observeCalls(map, name, (_, [id]) => this.note(String(id)));
    }
    const style = map.getStyle();
    if (style && !style.sprite) for (const id of map.listImages()) this.note(id);
  }

  async restore(wanted: KeptImages): Promise<void> {
    const { map } = this;
    const differs = (id: string): boolean =>
      this.all[id]?.pixels.asset !== wanted[id]?.pixels.asset;
    for (const id of Object.keys(this.all).filter(differs))
      if (map.hasImage(id)) map.removeImage(id);
    for (const [id, { width, height, options, pixels }] of Object.entries(wanted)) {
      if (!differs(id)) continue;
      const data = new Uint8Array(await pixels.blob.arrayBuffer());
      if (map.hasImage(id)) map.removeImage(id);
      map.addImage(id, { width, height, data }, options);
    }
    this.all = wanted;
  }

  private note(id: string): void {
    // These are made on demand, so they are no part of the state.
    if (figureNamed(id)) return;
    const { [id]: _, ...others } = this.all;
    const image = this.map.hasImage(id) ? this.map.getImage(id) : undefined;
    if (!image?.data) {
      this.all = others;
      return;
    }
    const { data, pixelRatio, sdf, stretchX, stretchY, content } = image;
    const pixels = { asset: nanoid(), blob: new Blob([data.data as Uint8Array<ArrayBuffer>]) };
    const options = { pixelRatio, sdf, stretchX, stretchY, content };
    this.all = { ...others, [id]: { width: data.width, height: data.height, options, pixels } };
  }
}
