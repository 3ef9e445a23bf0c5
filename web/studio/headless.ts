/** `window.studio`: what the commands use of the page, beyond the socket. It is not public. */

import type { PictureOptions } from "tabwire/maps/export";
import { base64Of, dataUrlOf } from "tabwire/maps/style";
import { bundled, named } from "./open/bundles.ts";
import { openBundle } from "./open/files.ts";
import type { VectorFormat, VectorOptions } from "./panels/export/vector.ts";
import { parseRecipe } from "./panels/recipes/format.ts";
import type { Given } from "./panels/recipes/headless-replay.ts";
import type { Studio } from "./studio.ts";

function pageIdOf({ session }: Studio): Promise<string> {
  return new Promise((resolve, reject) => {
    const look = (): void => {
      const { pageId, trouble } = session.connection;
      if (pageId) resolve(pageId);
      else if (trouble?.lasting) reject(new Error(trouble.message));
      else return;
      stop();
    };
    const stop = session.subscribe(look);
    look();
  });
}

export function offerToCommands(studio: Studio): void {
  const { session } = studio;
  const offer = {
    get ready(): Promise<string> {
      return studio.ready.then(() => pageIdOf(studio));
    },
    async open(files: File[], paths: string[] = []): Promise<string[]> {
      const notes: string[] = [];
      for (const bundle of bundled(files.map((file, at) => named(file, paths[at])))) {
        notes.push(...(await openBundle(studio, bundle)));
      }
      return notes;
    },
    configure({ allowHosts = [], timeout }: { allowHosts?: string[]; timeout?: number }): void {
      for (const host of allowHosts) session.hosts.allow(host);
      session.timeout = timeout ?? session.timeout;
    },
    png: async (options?: PictureOptions): Promise<string> =>
      dataUrlOf(await studio.call("exportPng", options)),
    async vectors(formats: VectorFormat[], options?: VectorOptions) {
      const { vectorFiles } = await import("./panels/export/vector.ts");
      const { blobs, notes } = await vectorFiles(studio, formats, options);
      return { files: await Promise.all(blobs.map(base64Of)), notes };
    },
    /** The style comes first, and has the notes on the export. */
    async style(name: string, address?: string | null) {
      const { plainBlobOf, styleFiles } = await import("./panels/export/files.ts");
      const { files, notes } = await styleFiles(studio, name, { address: address ?? "" });
      return Promise.all(
        files.map(async (file, at) => ({
          path: file.path,
          base64: await base64Of(await plainBlobOf(file)),
          notes: at === 0 ? notes : [],
        })),
      );
    },
    async page(): Promise<{ base64: string; notes: string[] }> {
      const { blob, notes } = await (await import("./panels/export/files.ts")).htmlFile(studio);
      return { base64: await base64Of(blob), notes };
    },
    async replay(text: string, given?: Given) {
      const recipe = parseRecipe(text);
      const { replayAsGiven } = await import("./panels/recipes/headless-replay.ts");
      const { steps, notes, failure } = await replayAsGiven(studio, recipe, given);
      const printed = steps.map(({ report: { facts, ...report }, ...step }) => ({
        ...step,
        report,
      }));
      return {
        steps: printed,
        notes,
        gaps: recipe.gaps,
        ...(failure && { failure: failure.message }),
      };
    },
    core: studio,
  };
  Object.assign(window, { studio: offer });
}
