/** The `basemap` object that run code sees, and the opening of styles and tile files. */

import { adapt } from "../../library/runtime/adapter.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Trouble } from "../adapter/troubles.ts";
import { fact } from "../codes.ts";
import type { MapParts } from "../parts.ts";
import { Archives, type ArchivesSnapshot, surveyFile } from "../tiles/pmtiles.ts";
import { failureListeners } from "../tiles/protocol.ts";
import docs from "./basemap.txt?raw";
import { fieldsOf } from "./fields.ts";
import type { Brought } from "./opened-style.ts";
import { Basemaps, type UseOptions } from "./switching.ts";

/** Projects from before `brought` lack it, and all their data counts as the person's own. */
type Snapshot = ArchivesSnapshot & { brought?: Brought };

/** MapLibre falls back to a local font without an error, so the failed request is the only sign. */
function watchFonts({ adapted, notify }: MapParts) {
  const map = adapted.object;
  let failed: { glyphs: string; trouble: Trouble } | undefined;
  failureListeners.add((address, cause) => {
    const glyphs = map.getGlyphs();
    if (!glyphs || glyphs === failed?.glyphs) return;
    if (!address.startsWith(glyphs.replace(/\{.*/, "")) || !/\/\d+-\d+\b[^/]*$/.test(address))
      return;
    failed = { glyphs, trouble: fact("fonts-failed", { cause }) };
    notify("troubled");
  });
  return {
    troubles: (): Trouble[] =>
      failed && failed.glyphs === map.getGlyphs() ? [failed.trouble] : [],
    forget(): void {
      failed = undefined;
    },
  };
}

function archiveChanges(before: ArchivesSnapshot, after: ArchivesSnapshot): Fact[] {
  return Object.keys({ ...before.files, ...after.files })
    .filter((name) => before.files[name]?.asset !== after.files[name]?.asset)
    .map((name) =>
      fact("tile-file-changed", { name, verb: name in after.files ? "opened" : "closed" }),
    );
}

export function createBasemap(parts: MapParts) {
  const { adapted } = parts;
  const archives = new Archives();
  const basemaps = new Basemaps(adapted, archives);
  const fonts = watchFonts(parts);
  const fields = (sourceId: string) => fieldsOf(sourceId, parts, archives);

  async function use(choice: unknown, options?: UseOptions): Promise<void> {
    const lost = await basemaps.use(choice, options);
    if (lost.length === 0) return;
    adapted
      .currentRun()
      ?.problem(fact("basemap-edits-lost", { ids: JSON.stringify(lost.slice(0, 12)) }));
  }

  const basemap = adapt<object, Snapshot>(
    { use, fields },
    {
      docs,
      snapshot() {
        const { brought } = basemaps;
        return brought ? { ...archives.snapshot, brought } : archives.snapshot;
      },
      restore({ brought, ...files }) {
        basemaps.brought = brought;
        basemaps.reload(archives.restore(files));
      },
      settle: () => basemaps.forgetRemoved(),
      changes: archiveChanges,
    },
  );

  const actions = {
    troubles: () => [...adapted.troubles(), ...fonts.troubles()],
    retryLoading(): void {
      fonts.forget();
      basemaps.retry();
      parts.notify("troubled");
    },
    openStyle: (style: unknown, address?: string) => basemaps.openStyle(style, address),
    /** `tiles` is a file, or a `pmtiles://` address. */
    openTiles: (tiles: Blob | string, name: string, asData?: boolean) =>
      basemaps.openTiles(typeof tiles === "string" ? tiles : archives.add(name, tiles), asData),
    wouldReplaceBasemap: async (tiles: Blob | string, name: string) =>
      basemaps.wouldReplace(
        await (typeof tiles === "string" ? archives.survey(tiles) : surveyFile(name, tiles)),
      ),
    sourceFields: fields,
  };
  return { basemap, actions };
}
