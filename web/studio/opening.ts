/** Opens what the person brings. */

import type { DatasetInfo, ReadOptions } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { fetchAsset } from "./assets.ts";
import { showTable } from "./data/dataset-view.ts";
import type { Studio } from "./studio.ts";

const LARGEST_COPIED = 500e6;

/** A picked file stops being readable when it is next saved on disk, so a project takes a copy. */
export async function lastingCopy(file: File): Promise<Blob> {
  return file.size < LARGEST_COPIED ? new Blob([await file.arrayBuffer()]) : file;
}

/** Gives `undefined` if the person cancelled. */
async function openTable(
  studio: Studio,
  file: File,
  options?: ReadOptions,
): Promise<DatasetInfo | undefined> {
  const cancel = { label: t("Cancel"), act: () => void studio.call("cancelReading") };
  const notice = studio.tell(t("Reading {name}…", { name: file.name }), "busy", cancel);
  const stopListening = studio.onStage("progress", (share) => {
    notice.progress = Number(share);
    studio.changed();
  });
  try {
    const blob = await lastingCopy(file);
    const label = t("Open {name}", { name: file.name });
    return await studio.edit({ label, spared: true }, "openDataset", blob, file.name, options);
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError") return undefined;
    throw error;
  } finally {
    stopListening();
    studio.dismiss(notice);
  }
}

/** Gives what the person should know about how the file was read. Throws the cause if it was not. */
export async function openFile(studio: Studio, file: File): Promise<string[]> {
  await studio.ready;
  for (const feature of studio.features) {
    const notes = await feature.open?.(studio, file);
    if (notes) return notes;
  }
  const table = await openTable(studio, file);
  return table?.notes.map((note) => `${file.name}: ${note}`) ?? [];
}

/** With no header, every line is a row. The table's fields then let the person say how it is laid out. */
function offerToInsist(studio: Studio, file: File, refusal: string): void {
  const insist = async (): Promise<void> => {
    studio.dismiss(notice);
    const table = await openTable(studio, file, { headerRow: 0 });
    if (table) showTable(studio, table);
  };
  const action = { label: t("Open anyway"), act: () => void studio.attempt(insist) };
  const notice = studio.tell(refusal, "error", action);
}

/** Opens each file for a person, so that one bad file does not keep the others out. */
export async function openFiles(studio: Studio, files: Iterable<File>): Promise<void> {
  for (const file of [...files]) {
    await studio.attempt(async () => {
      try {
        const notes = await openFile(studio, file);
        if (notes.length > 0) studio.tell(notes.join("\n"));
      } catch (error) {
        if (!(error instanceof Error && error.name === "LayoutError")) throw error;
        offerToInsist(studio, file, error.message);
      }
    });
  }
}

export function pickFiles(studio: Studio): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openFiles(studio, input.files ?? []));
  input.click();
}

export async function openSample(studio: Studio, name: string): Promise<void> {
  const blob = await fetchAsset(`samples/${name}`).catch(() => {
    throw new Error(t("The sample could not be loaded. Is the server still running?"));
  });
  await openFiles(studio, [new File([blob], name)]);
}
