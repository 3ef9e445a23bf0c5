/** Opens what the person brings. */

import { t } from "../chat/index.ts";
import type { Studio } from "./studio.ts";

const LARGEST_COPIED = 500e6;

async function openTable(studio: Studio, file: File): Promise<string[]> {
  const cancel = { label: t("Cancel"), act: () => void studio.call("cancelReading") };
  const notice = studio.tell(t("Reading {name}…", { name: file.name }), "busy", cancel);
  const listening = new AbortController();
  const show = (event: Event): void => {
    notice.progress = Number((event as CustomEvent).detail);
    studio.changed();
  };
  studio.addEventListener("stage:progress", show, listening);
  try {
    // A picked file stops being readable when it is next saved on disk, so the project takes a copy.
    const blob = file.size < LARGEST_COPIED ? new Blob([await file.arrayBuffer()]) : file;
    const info = await studio.edit(
      t("Open {name}", { name: file.name }),
      "openDataset",
      blob,
      file.name,
    );
    return info.notes.map((note) => `${file.name}: ${note}`);
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError") return [];
    throw error;
  } finally {
    listening.abort();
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
  return openTable(studio, file);
}

/** Opens each file for a person, so that one bad file does not keep the others out. */
export async function openFiles(studio: Studio, files: Iterable<File>): Promise<void> {
  for (const file of [...files]) {
    await studio.attempt(async () => {
      const notes = await openFile(studio, file);
      if (notes.length > 0) studio.tell(notes.join("\n"));
    });
  }
}

export function pickFiles(studio: Studio): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openFiles(studio, input.files ?? []));
  input.click();
}

export async function openSample(studio: Studio, name: string): Promise<void> {
  const response = await fetch(`assets/samples/${name}`).catch(() => undefined);
  if (!response?.ok)
    throw new Error(t("The sample could not be loaded. Is the server still running?"));
  await openFiles(studio, [new File([await response.blob()], name)]);
}
