/** The `basemap` object that run code sees, and the opening of styles and tile files. */

import { adapt } from "../../library/runtime/adapter.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Trouble } from "../adapter/troubles.ts";
import { fact } from "../codes.ts";
import type { Vision } from "../colors/perception.ts";
import type { MapParts } from "../parts.ts";
import { Archives, type ArchivesSnapshot, surveyFile } from "../tiles/pmtiles.ts";
import { failureListeners } from "../tiles/protocol.ts";
import docs from "./basemap.txt?raw";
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
  const fields = async (sourceId: string) =>
    (await import("./fields.ts")).fieldsOf(sourceId, parts, archives);
  let last: Promise<unknown> = Promise.resolve();

  async function use(choice: unknown, options?: UseOptions): Promise<void> {
    const lost = await basemaps.use(choice, options);
    if (lost.length === 0) return;
    adapted
      .currentRun()
      ?.problem(fact("basemap-edits-lost", { ids: JSON.stringify(lost.slice(0, 12)) }));
  }

  /** Code often forgets to await, so later calls and the run's end do. */
  function awaited<Result>(work: Promise<Result>): Promise<Result> {
    last = Promise.allSettled([last, work]);
    return work.then((result) => result);
  }

  function inTurn<Loaded, Result>(load: () => Promise<Loaded>, work: (it: Loaded) => Result) {
    const run = adapted.currentRun();
    const ready = last.then(load);
    return awaited(
      ready.then((loaded) => {
        if (run && run !== adapted.currentRun())
          throw new Error("The run that asked for this is over.");
        return work(loaded);
      }),
    );
  }

  const restyle = () => import("./restyle.ts");
  const methods = {
    use: (choice: unknown, options?: UseOptions) => awaited(use(choice, options)),
    fields,
    roles: (options?: unknown) => inTurn(restyle, ({ roles }) => roles(adapted, options)),
    recolor: (colors?: unknown) => inTurn(restyle, ({ recolor }) => recolor(adapted, colors)),
    language: (code: unknown, options?: unknown) =>
      inTurn(restyle, ({ language }) => language(adapted, code, options)),
  };
  // A prototype with this key is what `describe` shows, so the detail costs a model nothing until then.
  const described = { [Symbol.for("tabwire.docs")]: docs };
  const audit = () =>
    inTurn(
      () => import("../audit/audit.ts"),
      (it) => it.audit(parts),
    );

  const basemap = adapt<object, Snapshot>(Object.setPrototypeOf(methods, described), {
    docs: docs.split("\n\n")[0] ?? "",
    snapshot() {
      const { brought } = basemaps;
      return brought ? { ...archives.snapshot, brought } : archives.snapshot;
    },
    restore({ brought, ...files }) {
      basemaps.brought = brought;
      basemaps.reload(archives.restore(files));
    },
    async settle() {
      await last;
      basemaps.forgetRemoved();
    },
    // The next run waits for nothing that this one left behind.
    watch: () => () => {
      last = Promise.resolve();
    },
    changes: archiveChanges,
  });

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
    audit,
    previewVision: async (vision: Vision | undefined) =>
      (await import("../audit/preview.ts")).previewVision(adapted.object.getContainer(), vision),
  };
  return { basemap, actions };
}
