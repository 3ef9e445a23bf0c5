/** Opens styles and tile archives: from a file, an address or pasted text. */

import { t } from "tabwire/ui";
import { call } from "../code.ts";
import { lastingCopy } from "../opening.ts";
import type { Studio } from "../studio.ts";
import { isArchive, readStyle } from "./logic/sniff.ts";
import type { Repointing } from "./stage/basemaps.ts";

async function notesOn(studio: Studio, repointings: Repointing[]): Promise<string[]> {
  const repointed = repointings.map(({ source, archive }) =>
    t("The source {source} now reads from {archive}.", {
      source: String(source),
      archive: String(archive),
    }),
  );
  const troubles = (await studio.call("troubles")).map(({ message }) => String(message));
  if (studio.headless || troubles.length === 0) return [...repointed, ...troubles];
  studio.show("layers");
  return repointed;
}

/** `address` is where the file was fetched from, if it was. */
export async function openStyleFile(
  studio: Studio,
  file: File,
  address?: string,
): Promise<string[] | undefined> {
  const { name } = file;
  const label = t("Open {name}", { name });
  if (await isArchive(file))
    return notesOn(
      studio,
      await studio.edit({ label, spared: true }, "openTiles", await lastingCopy(file), name),
    );
  const style = await readStyle(file).catch(({ message }: Error) => {
    throw new Error(
      t("{name} looks like a style, but its JSON is damaged: {message}", { name, message }),
    );
  });
  return (
    style &&
    notesOn(studio, await studio.edit({ label, spared: true }, "openStyle", style, address))
  );
}

/** Asks about the host first, so that the queue does not wait while the person decides. */
async function fetched(studio: Studio, address: string, range?: string): Promise<ArrayBuffer> {
  const { status, body } = await studio.session.hosts.fetch(address, range);
  if (status >= 400)
    throw new Error(t("{address} answered {status}. Check the address.", { address, status }));
  return body;
}

export async function useBasemap(
  studio: Studio,
  choice: string,
  title: string,
  address?: string,
): Promise<void> {
  if (address) await fetched(studio, address, "bytes=0-7");
  await studio.run(t("Use the basemap {name}", { name: title }), call("await basemap.use", choice));
}

/** `text` is the address of a style or of an archive, or a style's JSON. */
export async function openText(studio: Studio, text: string): Promise<void> {
  const address = text.trim().replace(/^pmtiles:\/\//, "");
  const url =
    /^https?:\/\/\S+$/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  const name = url ? url.pathname.replace(/.*\//, "") || url.host : t("the pasted style");
  if (url && (/\.pmtiles$/i.test(name) || address !== text.trim()))
    return useBasemap(studio, `pmtiles://${address}`, name, address);
  const file = new File([url ? await fetched(studio, address) : text], name);
  const notes = await openStyleFile(studio, file, url?.href);
  if (!notes)
    throw new Error(
      t("That is not a style. Give its JSON, or the address of a style or of a .pmtiles file."),
    );
  for (const note of notes) studio.tell(note);
}
