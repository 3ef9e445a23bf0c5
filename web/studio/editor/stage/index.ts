/** The editor's half in the stage. */

import { adapt, type Watcher } from "tabwire";
import { assertStyle, type Style, type Trouble } from "tabwire/maplibre";
import type { StageParts } from "../../stage/parts.ts";
import { failureListeners } from "../../stage/routes.ts";
import type { Brought } from "../logic/brought.ts";
import type { Change } from "../logic/changes.ts";
import { keepsData } from "../logic/checks.ts";
import { Archives, type ArchivesSnapshot, surveyFile } from "./archives.ts";
import docs from "./basemap.txt?raw";
import { Basemaps, type UseOptions } from "./basemaps.ts";
import { fieldsOf } from "./fields.ts";
import { Pointing } from "./pointing.ts";
import { Preview } from "./preview.ts";

/** Projects from before `brought` lack it, and all their data counts as the person's own. */
type Snapshot = ArchivesSnapshot & { brought?: Brought };

/** MapLibre falls back to a local font without an error, so the failed request is the only sign. */
function watchFonts({ adapted, shell }: StageParts) {
  const map = adapted.object;
  let failed: { glyphs: string; message: string } | undefined;
  failureListeners.add((address, { message }) => {
    const glyphs = map.getGlyphs();
    if (!glyphs || glyphs === failed?.glyphs) return;
    if (!address.startsWith(glyphs.replace(/\{.*/, "")) || !/\/\d+-\d+\b[^/]*$/.test(address))
      return;
    failed = { glyphs, message: `Fonts failed to load, so labels use a local one: ${message}` };
    shell.notify("troubled");
  });
  return {
    troubles: (): Trouble[] =>
      failed && failed.glyphs === map.getGlyphs() ? [{ message: failed.message }] : [],
    forget(): void {
      failed = undefined;
    },
  };
}

function archiveChanges(before: ArchivesSnapshot, after: ArchivesSnapshot): string[] {
  return Object.keys({ ...before.files, ...after.files })
    .filter((name) => before.files[name]?.asset !== after.files[name]?.asset)
    .map((name) => `tile file "${name}" ${name in after.files ? "opened" : "closed"}`);
}

export function editorStage(parts: StageParts) {
  const { adapted } = parts;
  const archives = new Archives();
  const basemaps = new Basemaps(adapted, archives);
  const pointing = new Pointing(parts);
  const preview = new Preview(adapted.object);
  const fonts = watchFonts(parts);
  const fields = (sourceId: string) => fieldsOf(sourceId, parts, archives);

  let run: Watcher | undefined;

  async function use(choice: unknown, options?: UseOptions): Promise<void> {
    const lost = await basemaps.use(choice, options);
    if (lost.length === 0) return;
    run?.problem(
      `The changes to the basemap's layers ${JSON.stringify(lost.slice(0, 12))} are gone. ` +
        "{keepEdits: true} keeps them among light, dark and minimal.",
    );
  }

  const basemap = adapt<object, Snapshot>(
    { use, fields },
    {
      docs,
      context: () => pointing.context(),
      // This comes before the map's snapshot, so none ever holds a preview. And as the run that
      // commits a drag starts with it, no frame is drawn between the old value and the new.
      snapshot() {
        preview.end();
        const { brought } = basemaps;
        return brought ? { ...archives.snapshot, brought } : archives.snapshot;
      },
      restore({ brought, ...files }) {
        basemaps.brought = brought;
        basemaps.reload(archives.restore(files));
      },
      watch(watcher) {
        run = watcher;
        return () => {
          run = undefined;
        };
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
      parts.shell.notify("troubled");
    },
    openStyle: (style: unknown, address?: string) => basemaps.openStyle(style, address),
    /** `tiles` is a file, or a `pmtiles://` address. */
    openTiles: (tiles: Blob | string, name: string, asData?: boolean) =>
      basemaps.openTiles(typeof tiles === "string" ? tiles : archives.add(name, tiles), asData),
    wouldReplaceBasemap: async (tiles: Blob | string, name: string) =>
      basemaps.wouldReplace(
        await (typeof tiles === "string" ? archives.survey(tiles) : surveyFile(name, tiles)),
      ),
    replaceStyle(style: unknown): void {
      assertStyle(style);
      const present: Style["sources"] = basemaps.read().sources;
      for (const [id, source] of Object.entries(style.sources))
        if (keepsData(source)) source.data = present[id]?.data;
      adapted.open(style);
    },
    sourceFields: fields,
    selectLayers: (ids: string[]) => pointing.select(ids),
    preview: (changes: Change[]) => preview.show(changes),
    endPreview: () => preview.end(),
  };
  return { expose: { basemap }, actions };
}
