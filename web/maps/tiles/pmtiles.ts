/** Serves `pmtiles://` addresses: from the files that the person opened, or from other hosts. */

import { type AddProtocolAction, addProtocol } from "maplibre-gl";
import { nanoid } from "nanoid";
import type { PMTiles, Protocol } from "pmtiles";
import { isRecord } from "../../library/runtime/compare.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { Tileset } from "../basemap/pmtiles-styles.ts";
import { factError } from "../codes.ts";

/** Projects store this, so a change to its shape needs a new `format` and a migration. */
export interface ArchivesSnapshot {
  format: 1;
  /** By the name that follows `pmtiles://`. */
  files: Record<string, { asset: string; blob: Blob }>;
}

export interface Survey extends Tileset {
  fields: Record<string, Record<string, string>>;
  bounds: Bounds;
  minZoom: number;
}

/** Most maps have no archive, so its reader loads with the first. */
const reader = () => import("./archive-file.ts");

const SCHEME = "pmtiles://";
const isRemote = (key: string): boolean => /^https?:\/\//i.test(key);

async function surveyOf(archive: PMTiles, url: string): Promise<Survey> {
  const { TileType } = await reader();
  const { tileType, minLon, minLat, maxLon, maxLat, minZoom } = await archive.getHeader();
  const listed: unknown = Object(await archive.getMetadata()).vector_layers;
  const layers = (Array.isArray(listed) ? listed : []).filter(isRecord);
  const fields = Object.fromEntries(layers.map(({ id, fields }) => [id, Object(fields)]));
  return {
    url,
    name: url.replace(/[?#].*/, "").replace(/.*\//, ""),
    raster: ![TileType.Mvt, TileType.Mlt, TileType.Unknown].includes(tileType),
    layers: Object.keys(fields),
    fields,
    bounds: [minLon, minLat, maxLon, maxLat],
    minZoom,
  };
}

const keyOf = (name: string): string => name.replace(/[^\p{L}\p{N}._-]/gu, "-");

/** Looks into a file without keeping it. */
export const surveyFile = async (name: string, blob: Blob): Promise<Survey> =>
  surveyOf((await reader()).archiveIn(blob, name), SCHEME + keyOf(name)).catch((cause: Error) => {
    throw factError("tiles-damaged", { name, cause });
  });

export class Archives {
  snapshot: ArchivesSnapshot = { format: 1, files: {} };
  private protocol: Protocol | undefined;

  constructor() {
    addProtocol("pmtiles", (request, abort) => {
      const isTile = request.type !== "json";
      const url = isTile ? request.url.replace(/(\/\d+){3}(\.\w+)?$/, "") : request.url;
      return this.using(url, (_, protocol) =>
        protocol.tilev4(request, abort),
      ) as ReturnType<AddProtocolAction>;
    });
  }

  /** Keeps a file, and gives its address. */
  add(name: string, blob: Blob): string {
    const key = keyOf(name);
    this.restore({
      format: 1,
      files: { ...this.snapshot.files, [key]: { asset: nanoid(), blob } },
    });
    return SCHEME + key;
  }

  addresses(): string[] {
    return Object.keys(this.snapshot.files).map((key) => SCHEME + key);
  }

  /** Lets go of the files that none of `addresses` names. The history still holds them. */
  keepOnly(addresses: string[]): void {
    const all = Object.entries(this.snapshot.files);
    const kept = all.filter(([key]) => addresses.includes(SCHEME + key));
    if (kept.length < all.length) this.restore({ format: 1, files: Object.fromEntries(kept) });
  }

  /** Gives the addresses that now lead to another file than before, or to none. */
  restore(wanted: ArchivesSnapshot): string[] {
    const before = this.snapshot.files;
    const isNew = (key: string): boolean => before[key]?.asset !== wanted.files[key]?.asset;
    const changed = Object.keys({ ...before, ...wanted.files }).filter(isNew);
    for (const key of changed) this.protocol?.tiles.delete(key);
    this.snapshot = wanted;
    return changed.map((key) => SCHEME + key);
  }

  survey(url: string): Promise<Survey> {
    return this.using(url, (archive) => surveyOf(archive, url));
  }

  private async using<T>(url: string, work: (archive: PMTiles, protocol: Protocol) => Promise<T>) {
    const { archiveIn, PMTiles, Protocol } = await reader();
    this.protocol ??= new Protocol({ metadata: true });
    const { protocol } = this;
    const key = url.slice(SCHEME.length);
    const { blob } = this.snapshot.files[key] ?? {};
    if (!blob && !isRemote(key)) throw factError("tiles-closed", { name: key });
    const archive = protocol.get(key) ?? (blob ? archiveIn(blob, key) : new PMTiles(key));
    protocol.add(archive);
    // An archive remembers a failed header for ever, even once its host is allowed.
    await archive.getHeader().catch((error: Error) => {
      if (!isRemote(key)) throw factError("tiles-damaged", { name: key, cause: error });
      protocol.tiles.delete(key);
      throw error;
    });
    return work(archive, protocol);
  }
}
