/** Opens what the person brings. */

import type { ReadOptions } from "tabwire/datasets";
import { fetchAsset } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { showTable } from "../panels/data/dataset-view.ts";
import { drawIfClear } from "../panels/drawing/draw.ts";
import { plainWords } from "../plain-words.ts";
import { projectsOf } from "../projects/projects.ts";
import type { FileNote } from "../projects/unsaved-files.ts";
import type { Studio } from "../studio.ts";
import { type Bundle, bundled, droppedFiles, named } from "./bundles.ts";
import { askHowToRead } from "./read-options-dialog.ts";

const LARGEST_COPIED = 500e6;
const SHOWN_NOTES = 8;
/** More files at once would only hide each other on the map. */
const MOST_DRAWN = 3;

/** A picked file stops being readable when it is next saved on disk, so a project takes a copy. */
export async function lastingCopy(file: File): Promise<Blob> {
  return file.size < LARGEST_COPIED ? new Blob([await file.arrayBuffer()]) : file;
}

const noteOf = (studio: Studio, { name }: Bundle): FileNote | undefined =>
  studio.headless ? undefined : projectsOf(studio).noteFile(name);

/** Reading takes far longer than saving, so the note of a file is written before either begins. */
async function untilSaved<T>(studio: Studio, note: FileNote | undefined, open: () => Promise<T>) {
  if (!note) return open();
  await note.written;
  try {
    const opened = await open();
    void Promise.resolve(projectsOf(studio).saver?.stored()).then(note.remove);
    return opened;
  } catch (error) {
    note.remove();
    throw error;
  }
}

/** `id` is for its step. Gives `undefined` if the person cancelled. */
async function openTables(
  studio: Studio,
  { name, files }: Bundle,
  id?: string,
  options?: ReadOptions,
) {
  const cancel = { label: t("Cancel"), act: () => void studio.call("cancelReading") };
  const notice = studio.tell(t("Reading {name}…", { name }), "busy", cancel);
  const stopListening = studio.onStage("progress", (share) => {
    notice.progress = Number(share);
    studio.changed();
  });
  try {
    const copies = [];
    for (const file of files) copies.push({ name: file.name, blob: await lastingCopy(file) });
    const label = t("Open {name}", { name });
    return await studio.edit({ id, label, spared: true }, "openDatasets", copies, options);
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError") return undefined;
    throw error;
  } finally {
    stopListening();
    studio.dismiss(notice);
  }
}

/** Gives what the person should know about how it was read. Throws the cause if it was not. */
export async function openBundle(
  studio: Studio,
  bundle: Bundle,
  draws = false,
  note = noteOf(studio, bundle),
): Promise<string[]> {
  const read = await untilSaved(studio, note, async () => {
    await studio.ready;
    const [file] = bundle.files;
    for (const feature of studio.features) {
      const notes = file?.name === bundle.name && (await feature.open?.(studio, file));
      if (notes) return notes;
    }
    return openTables(studio, bundle, note?.step);
  });
  if (Array.isArray(read)) return read;
  const { opened = [], skipped = [] } = read ?? {};
  if (draws && opened[0] && opened.length === 1) await drawIfClear(studio, opened[0]);
  return [
    ...skipped.map(plainWords),
    ...opened.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
  ];
}

/** Reads a refused file in another way, and shows the table, whose fields can do the rest. */
function offerAnotherTry(studio: Studio, bundle: Bundle, refusal: Error): void {
  const open = (options: ReadOptions) =>
    orOfferAnotherTry(studio, bundle, async () => {
      const note = noteOf(studio, bundle);
      const read = () => openTables(studio, bundle, note?.step, options);
      const [table] = (await untilSaved(studio, note, read))?.opened ?? [];
      if (table) showTable(studio, table);
    });
  // With no header, every line is a row, which gets past any guess at the layout.
  const isLayout = refusal.name === "LayoutError";
  const notice = studio.tell(plainWords(refusal), "error", {
    label: isLayout ? t("Open anyway") : t("Try with options"),
    act() {
      studio.dismiss(notice);
      if (isLayout) void open({ headerRow: 0 });
      else askHowToRead(bundle.name, plainWords(refusal), open);
    },
  });
}

function orOfferAnotherTry(studio: Studio, bundle: Bundle, open: () => Promise<void>) {
  return studio.attempt(() =>
    open().catch((error) => {
      if (!(error instanceof Error && /^(Layout|Text)Error$/.test(error.name))) throw error;
      offerAnotherTry(studio, bundle, error);
    }),
  );
}

/** Opens each file for a person, so that one bad file does not keep the others out. */
export async function openFiles(
  studio: Studio,
  files: Iterable<File>,
  draws = true,
): Promise<void> {
  const bundles = bundled([...files]);
  const noted = new Map(bundles.map((bundle) => [bundle, noteOf(studio, bundle)]));
  await studio.batch(async () => {
    await Promise.all([...noted.values()].map((note) => note?.written));
    for (const [bundle, note] of noted) {
      await orOfferAnotherTry(studio, bundle, async () => {
        const notes = await openBundle(studio, bundle, draws && bundles.length <= MOST_DRAWN, note);
        const more = notes.length > SHOWN_NOTES ? ["…"] : [];
        if (notes.length > 0) studio.tell([...notes.slice(0, SHOWN_NOTES), ...more].join("\n"));
      });
    }
  });
}

export function openDropped(studio: Studio, transfer: DataTransfer): Promise<void> {
  return studio.attempt(async () => openFiles(studio, await droppedFiles(transfer)));
}

export function pickFiles(studio: Studio, folder = false, draws = true): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.webkitdirectory = folder;
  input.addEventListener("change", () =>
    openFiles(
      studio,
      [...(input.files ?? [])].map((file) => named(file, file.webkitRelativePath)),
      draws,
    ),
  );
  input.click();
}

export async function openSample(studio: Studio, name: string): Promise<void> {
  const blob = await fetchAsset(`samples/${name}`).catch(() => {
    throw new Error(t("The sample could not be loaded. Is the server still running?"));
  });
  await openFiles(studio, [new File([blob], name)]);
}
