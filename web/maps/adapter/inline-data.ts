/** Keeps inline GeoJSON out of style diffs and snapshots, where it would be copied at each step. */

import { mapValues } from "es-toolkit";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import { nanoid } from "nanoid";
import type { Asset } from "../../library/runtime/adapter.ts";
import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import type { Source, Style } from "./style.ts";

/** Stands for a source's data wherever the data itself is not needed. */
export const NO_DATA = { type: "FeatureCollection", features: [] };

/** One version of a source's data. */
export class Inline {
  private frozen: { text: string; asset: Asset } | undefined;

  constructor(readonly data: unknown) {}

  static async from(asset: Asset): Promise<Inline> {
    const text = await asset.blob.text();
    return Object.assign(new Inline(JSON.parse(text)), { frozen: { text, asset } });
  }

  /** From the first call on, later changes to `data` by its owner no longer show. */
  freeze(): { text: string; asset: Asset } {
    if (!this.frozen) {
      const text = JSON.stringify(this.data) ?? "null";
      const blob = new Blob([text], { type: "application/geo+json" });
      this.frozen = { text, asset: { asset: nanoid(), blob } };
    }
    return this.frozen;
  }
}

/** The sources handed out whose `data` nobody has read or replaced. */
const unread = new WeakMap<object, Inline>();

/** A source whose `data` is copied only if it is read, as most edits never do. */
export function withLazyData(source: Source, inline: Inline): Source {
  const handed = { ...source };
  const settle = (value: unknown): unknown => {
    unread.delete(handed);
    Object.defineProperty(handed, "data", { value, writable: true, enumerable: true });
    return value;
  };
  unread.set(handed, inline);
  return Object.defineProperty(handed, "data", {
    enumerable: true,
    configurable: true,
    get: () => settle(JSON.parse(inline.freeze().text)),
    set: settle,
  });
}

export type SourceData = Map<string, Inline | string>;

/** Parts a style from the data of its GeoJSON sources. */
export function withoutData(style: Style): { style: Style; data: SourceData } {
  const data: SourceData = new Map();
  const sources = mapValues(style.sources, (source, id): Source => {
    const given = source.type === "geojson" ? (unread.get(source) ?? source.data) : undefined;
    if (given === undefined) return source;
    data.set(id, typeof given === "string" || given instanceof Inline ? given : new Inline(given));
    // Key by key, so that a lazy `data` is not read.
    const fields = Object.keys(source).map((key) => [key, key === "data" ? NO_DATA : source[key]]);
    return Object.fromEntries(fields);
  });
  return { style: { ...style, sources }, data };
}

/** Follows what each GeoJSON source of a map was last given: an object, or an address. */
export class InlineData {
  private readonly given = new WeakMap<GeoJSONSource, Inline | string | undefined>();

  constructor(private readonly map: MapLibre) {}

  /** Call as soon as a source exists: once an address has loaded, MapLibre forgets it. */
  of(id: string): Inline | string | undefined {
    const source = this.map.getSource<GeoJSONSource>(id);
    if (source?.type !== "geojson") return undefined;
    if (!this.given.has(source)) {
      observeCalls(source, "setData", (_, [data]) => this.note(source, data));
      observeCalls(source, "updateData", (_, __, done) => {
        void Promise.resolve(done).then(() => this.given.set(source, undefined));
      });
    }
    if (this.given.get(source) === undefined) this.note(source, source.serialize().data);
    return this.given.get(source);
  }

  set(id: string, data: Inline | string): void {
    const current = this.of(id);
    const source = this.map.getSource<GeoJSONSource>(id);
    if (!source || current === data) return;
    if (data instanceof Inline && current instanceof Inline) {
      if (data.freeze().text === current.freeze().text) return;
    }
    void source.setData((data instanceof Inline ? data.data : data) as string);
    this.given.set(source, data);
  }

  /** Runs `action` while MapLibre sees `NO_DATA` in every GeoJSON source. */
  hidden(ids: string[], action: () => void): void {
    const sources = ids.flatMap((id) => this.map.getSource<GeoJSONSource>(id) ?? []);
    const inline = sources.filter(({ type }) => type === "geojson");
    for (const source of inline) {
      const serialized = { ...source.serialize(), data: NO_DATA };
      Object.assign(source, { serialize: () => serialized });
    }
    try {
      action();
    } finally {
      for (const source of inline) Reflect.deleteProperty(source, "serialize");
    }
  }

  private note(source: GeoJSONSource, data: unknown): void {
    this.given.set(source, typeof data === "string" ? data : new Inline(data));
  }
}
