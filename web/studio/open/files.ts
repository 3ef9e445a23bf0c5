/** Opens what the person brings. */

import type { ReadOptions } from "tabwire/datasets";
import { fetchAsset } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { notebook } from "../connection.ts";
import { showTable } from "../panels/data/dataset-view.ts";
import { drawDropped } from "../panels/drawing/draw.ts";
import { plainWords } from "../plain-words.ts";
import { projectsOf } from "../projects/projects.ts";
import type { FileNote } from "../projects/unsaved-files.ts";
import type { Studio } from "../studio.ts";
import { type Bundle, bundled, named } from "./bundles.ts";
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
  studio.headless || notebook ? undefined : projectsOf(studio).noteFile(name);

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
function openTables(studio: Studio, bundle: Bundle, id?: string, options?: ReadOptions) {
  const { name, files, address } = bundle;
  const read = async () => {
    const copies = [];
    for (const file of files) copies.push({ name: file.name, blob: await lastingCopy(file) });
    const label = t("Open {name}", { name });
    return studio.edit({ id, label, spared: true }, "openDatasets", copies, options, address);
  };
  const reading = studio.whileBusy(
    t("Reading {name}…", { name }),
    (progress) => read().finally(studio.onStage("progress", progress)),
    () => studio.call("cancelReading"),
  );
  return reading.catch((error) => {
    if (!(error instanceof Error && error.name === "AbortError")) throw error;
    return undefined;
  });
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
      const notes =
        file?.name === bundle.name && (await feature.open?.(studio, file, bundle.address));
      if (notes) return notes;
    }
    return openTables(studio, bundle, note?.step);
  });
  if (Array.isArray(read)) return read;
  const { opened = [], skipped = [] } = read ?? {};
  if (draws && opened[0] && opened.length === 1) await drawDropped(studio, opened[0]);
  const namesByNote = new Map<string, string[]>();
  for (const { name, doubts } of opened) {
    for (const note of doubts.map(plainWords))
      namesByNote.set(note, [...(namesByNote.get(note) ?? []), name]);
  }
  const notes = [...namesByNote].map(([note, names]) => `${names.join(", ")}: ${note}`);
  return [...skipped.map(plainWords), ...notes];
}

/** Reads a refused file in another way, and shows the table, whose fields can do the rest. */
function offerReadOptions(studio: Studio, bundle: Bundle, refusal: Error): void {
  const open = (options: ReadOptions) =>
    orOfferReadOptions(studio, bundle, async () => {
      const note = noteOf(studio, bundle);
      const read = () => openTables(studio, bundle, note?.step, options);
      const [table] = (await untilSaved(studio, note, read))?.opened ?? [];
      if (table) showTable(studio, table);
    });
  // With no header, every line is a row, which gets past any guess at the layout.
  const isLayout = refusal.name === "LayoutError";
  studio.tell(refusal, "error", {
    label: isLayout ? t("Open anyway") : t("Try with options"),
    act: () =>
      isLayout ? open({ headerRow: 0 }) : askHowToRead(bundle.name, plainWords(refusal), open),
    dismisses: true,
  });
}

function orOfferReadOptions(studio: Studio, bundle: Bundle, open: () => Promise<void>) {
  return studio.attempt(() =>
    open().catch((error) => {
      if (!(error instanceof Error && /^(Layout|Text)Error$/.test(error.name))) throw error;
      offerReadOptions(studio, bundle, error);
    }),
  );
}

export const openFiles = (studio: Studio, files: File[], draws = true): Promise<void> =>
  openForPerson(studio, bundled(files), draws);

/** Opens each by itself, so that one bad file does not keep the others out. */
export async function openForPerson(studio: Studio, bundles: Bundle[], draws = true) {
  const noted = new Map(bundles.map((bundle) => [bundle, noteOf(studio, bundle)]));
  await studio.batch(async () => {
    await Promise.all([...noted.values()].map((note) => note?.written));
    for (const [bundle, note] of noted) {
      await orOfferReadOptions(studio, bundle, async () => {
        const notes = await openBundle(studio, bundle, draws && bundles.length <= MOST_DRAWN, note);
        const more = notes.length > SHOWN_NOTES ? ["…"] : [];
        if (notes.length > 0) studio.tell([...notes.slice(0, SHOWN_NOTES), ...more].join("\n"));
      });
    }
  });
}

export function pickFiles(studio: Studio, folder = false, draws = true): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.webkitdirectory = folder;
  const files = () => [...(input.files ?? [])].map((file) => named(file, file.webkitRelativePath));
  input.addEventListener("change", () => openFiles(studio, files(), draws));
  input.click();
}

export async function openSample(studio: Studio, name: string): Promise<void> {
  const blob = await fetchAsset(`samples/${name}`).catch(() => {
    throw new Error(t("The sample could not be loaded. Is the server still running?"));
  });
  await openFiles(studio, [new File([blob], name)]);
}
