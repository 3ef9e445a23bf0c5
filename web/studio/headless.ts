/** `window.studio`: what `tabwire.Map` uses of the page, beyond the socket. It is not public. */

import type { Report, State } from "tabwire";
import type { ReadOptions } from "tabwire/datasets";
import { errorOf } from "tabwire/facts";
import { isDataLayer } from "tabwire/maplibre";
import type { PictureOptions } from "tabwire/maps/export";
import { base64Of, dataUrlOf } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { literal } from "./edit-code.ts";
import { offerToNotebooks } from "./notebook/source.ts";
import { bundled, named } from "./open/bundles.ts";
import { lastingCopy, openBundle } from "./open/files.ts";
import { choicesOf } from "./panels/drawing/draw.ts";
import type { VectorFormat, VectorOptions } from "./panels/export/vector.ts";
import { parseRecipe, recipeText } from "./panels/recipes/format.ts";
import type { Given } from "./panels/recipes/headless-replay.ts";
import { plainWords, reword } from "./plain-words.ts";
import { whatWasLeftOut } from "./projects/messages.ts";
import { pack } from "./projects/project.ts";
import { projectsOf } from "./projects/projects.ts";
import { inPython, PYTHON_WORDS, warningsOf } from "./python-words.ts";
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

/** With the choices of the question that it ended in, if it did. */
function withChoices(report: Report) {
  const { facts, shown, ...sent } = report;
  const error = errorOf(report);
  const choices = error ? choicesOf(error) : [];
  return { ...sent, choices, question: choices[0] && plainWords(error) };
}

export function offerToCommands(studio: Studio): void {
  const { session } = studio;
  if (new URLSearchParams(location.search).has("unseen")) {
    reword(PYTHON_WORDS);
    void studio.sync("paintOnDemand");
  }
  const blank: Promise<State> = studio.ready.then(() => session.state ?? {});
  // `ready` tells of the failure.
  blank.catch(() => {});
  let stopping = new AbortController();
  let share: unknown;
  for (const event of ["progress", "exporting"]) studio.onStage(event, (done) => (share = done));
  const offer = {
    get ready(): Promise<string> {
      return studio.ready.then(() => pageIdOf(studio));
    },
    /** The share of a reading or an export that is done, if that has been told since the last look. */
    progress(): number {
      const told = Number(share) || 0;
      share = undefined;
      return told;
    },
    async stop(): Promise<void> {
      stopping.abort();
      stopping = new AbortController();
      await Promise.all([studio.call("cancelReading"), studio.call("cancelExport")]);
    },
    docs: async (): Promise<string> => (await session.overview()).docs,
    async clear(): Promise<void> {
      const hosts = [...session.hosts.allowed];
      await projectsOf(studio).create(await blank);
      session.hosts.reset(hosts);
    },
    /** The type of each column, for each table that no drawing has made. */
    async tables() {
      const own = (await studio.call("listDatasets")).filter(({ origin }) => origin !== "drawn");
      return own.map(({ id, version, name, columns, guesses }) => ({
        id,
        version,
        file: `${name} ${guesses?.file}`,
        hasShapes: guesses?.location?.kind === "features",
        types: columns.map(({ name, type }) => [name, type]),
      }));
    },
    async openAddress(address: string, id: string | null, options: ReadOptions): Promise<string[]> {
      const { bundleAt } = await import("./remote/downloads.ts");
      const bundle = await bundleAt(studio, address, { signal: stopping.signal, isGiven: true });
      return id ? offer.openAs(bundle.files, id, options, address) : openBundle(studio, bundle);
    },
    async openAs(
      files: File[],
      id: string,
      options: ReadOptions,
      address?: string,
    ): Promise<string[]> {
      const brought = [];
      for (const file of files) brought.push({ name: file.name, blob: await lastingCopy(file) });
      const label = t("Open {name}", { name: id });
      const opened = await studio.edit(
        { label, spared: true },
        "openDatasetAs",
        id,
        brought,
        options,
        address,
      );
      const broken = (await studio.call("listDrawings")).flatMap((drawing) => {
        const { dataset, options, problem: cause } = drawing;
        const isOfIt = [dataset.replace(/~.*/, ""), options.join, options.within].includes(id);
        const params = cause && { id: drawing.id, cause: cause.message };
        return isOfIt && params ? inPython({ message: "", code: "drawing-failed", params }) : [];
      });
      return [...opened.doubts.map((doubt) => `${id}: ${plainWords(doubt)}`), ...broken];
    },
    /** Whether it shows only the basemap that it began with, or none of its tables. */
    async isBlank(): Promise<boolean> {
      const { style } = studio;
      if (style?.layers.some((layer) => isDataLayer(layer, style))) return false;
      return session.history.steps.length === 0 || (await offer.tables()).length > 0;
    },
    run: async (code: string) => withChoices(await session.runForAgent(code, stopping)),
    async draw(id: string, options: object) {
      const code = `return await geo.draw(datasets.get(${literal(id)}), ${literal(options)});`;
      const label = t("Draw {name}", { name: id });
      const report = await session.run(code, { label, signal: stopping.signal });
      const error = errorOf(report);
      const failure = error && inPython(error);
      return { ...withChoices(report), warnings: warningsOf(report), failure };
    },
    sql: async (text: string) =>
      base64Of(await studio.edit({ signal: stopping.signal }, "queryAsArrow", text)),
    async recipe() {
      const recipe = await (await import("./panels/recipes/current.ts")).currentRecipe(studio);
      const notes = recipe.gaps.map((gap) => `Not in the recipe: ${plainWords(gap)}`);
      return { base64: await base64Of(new Blob([recipeText(recipe)])), notes };
    },
    async project(name: string) {
      const { writeProjectFile } = await import("./projects/file.ts");
      const { withoutRemoved } = await import("./projects/removed.ts");
      await session.refresh();
      const whole = { ...projectsOf(studio).present().project, name };
      const kept = withoutRemoved(whole);
      const notes = kept === whole ? [] : [whatWasLeftOut()];
      return { base64: await base64Of(await writeProjectFile(pack(kept))), notes };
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
      const printed = steps.map((step) => {
        const { facts, ...report } = step.report;
        return { ...step, report, warnings: warningsOf(step.report) };
      });
      return {
        steps: printed,
        notes,
        gaps: recipe.gaps,
        ...(failure && { failure: failure.message, inPython: plainWords(failure) }),
      };
    },
    ...offerToNotebooks(studio),
    core: studio,
  };
  Object.assign(window, { studio: offer });
}
