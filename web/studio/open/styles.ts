/** Opens styles and tile archives: from a file, an address or pasted text. */

import { intersection } from "es-toolkit";
import { assertStyle, type MapSnapshot, type Style } from "tabwire/maplibre";
import { editedLayers, lookOf, originOf, type Repointing } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { factError } from "../codes.ts";
import type { Studio } from "../studio.ts";
import { askToChoose } from "../widgets/dialog.ts";
import { lastingCopy } from "./files.ts";
import { isArchive, readStyle, statedSize } from "./sniff.ts";

const MOST_NAMED = 6;
/** All that a reader of PMTiles asks for at first. */
const ARCHIVE_START = "bytes=0-16383";

/**
 * The layers of the present basemap that were changed since it came, for a sentence. With `next`,
 * those whose changes would be lost by opening that style.
 */
export function editsIn({ style, session }: Studio, next?: Style): string {
  if (!style) return "";
  const steps = session.history.steps.slice(0, session.history.position);
  const styleIn = (state: Record<string, unknown>): Style => (state.map as MapSnapshot).style;
  const brought: string[] = Object(session.state?.basemap).brought?.sources ?? [];
  const differences = (one: Style, other: Style) => [
    ...editedLayers(one, other),
    ...editedLayers(one, other, brought),
  ];
  // Only the opening of a file is spared. What came before that of a style was another basemap.
  const since = steps.findLastIndex(
    ({ spared, before, after }) => spared && differences(styleIn(before), styleIn(after))[0],
  );
  const past = steps.slice(since + 1).map(({ before }) => styleIn(before));
  // The data that came with a style stays under another basemap, and leaves with another style.
  const edits = [
    ...editedLayers(originOf(style, past), style),
    ...(next ? editedLayers(past[0] ?? style, style, brought) : []),
  ];
  const ids = next ? intersection(edits, differences(style, next)) : edits;
  return ids.slice(0, MOST_NAMED).join(", ") + (ids.length > MOST_NAMED ? "…" : "");
}

/** Whether `name` may take the basemap's place. It asks where that loses changes to `layers`. */
export async function mayReplace(title: string, name: string, layers: string): Promise<boolean> {
  const warning = t(
    "Your changes to these layers cannot be carried over to {name}: {layers}. Your data stays.",
    { name, layers },
  );
  return (
    !layers || Boolean(await askToChoose(title, warning, { replace: t("Replace the basemap") }))
  );
}

export const isBuiltIn = ({ style }: Studio): boolean => Boolean(style && lookOf(style));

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

/** `replaces` says that the tiles fit no source, and would take the basemap's place. */
async function openTiles(
  studio: Studio,
  tiles: Blob | string,
  name: string,
  replaces: boolean,
): Promise<string[]> {
  const names = { name };
  const open = async (asData: boolean) =>
    notesOn(studio, await studio.edit(t("Open {name}", names), "openTiles", tiles, name, asData));
  if (!replaces) return open(false);
  const misfit = t("{name} does not hold the tiles of this style.", names);
  const isAtStake = !isBuiltIn(studio) || editsIn(studio) !== "";
  if (isAtStake && studio.headless) return [`${misfit} It lies over it.`, ...(await open(true))];
  const answers = { over: t("Lay it over the map"), under: t("Replace the basemap") };
  const answer = isAtStake ? await askToChoose(t("Open {name}", names), misfit, answers) : "under";
  if (answer !== "under") return answer ? open(true) : [];
  const note = t("{name} is now the basemap, in plain colours. Open its style next.", names);
  return [note, ...(await open(false))];
}

async function openArchive(studio: Studio, file: File): Promise<string[]> {
  const { name, size } = file;
  const stated = (await statedSize(file)) ?? size;
  if (size < stated) {
    const facts = { name, size, stated };
    throw new Error(
      t(
        "{name} is cut short: it has {size} of its {stated} bytes. Copy or download it again.",
        facts,
      ),
    );
  }
  const replaces = await studio.call("wouldReplaceBasemap", file, name);
  return openTiles(studio, await lastingCopy(file), name, replaces === true);
}

/** `address` is where the file was fetched from, if it was. */
export async function openStyleFile(
  studio: Studio,
  file: File,
  address?: string,
): Promise<string[] | undefined> {
  const { name } = file;
  const label = t("Open {name}", { name });
  if (await isArchive(file)) return openArchive(studio, file);
  const style = await readStyle(file).catch((error: Error) => {
    const { message } = error;
    if (!(error instanceof SyntaxError)) throw factError("file-unreadable", { name, cause: error });
    throw new Error(
      t("{name} looks like a style, but its JSON is damaged: {message}", { name, message }),
    );
  });
  if (!style) return undefined;
  assertStyle(style);
  if (!studio.headless && !(await mayReplace(label, name, editsIn(studio, style)))) return [];
  return notesOn(studio, await studio.edit({ label, spared: true }, "openStyle", style, address));
}

/** Shows that `name` is loading, with Cancel. Gives `undefined` if the person took that. */
export function loading<T>(
  studio: Studio,
  name: string,
  work: (signal: AbortSignal) => Promise<T>,
) {
  const stop = new AbortController();
  const cancelled = new Promise<undefined>((end) => (stop.signal.onabort = () => end(undefined)));
  const race = () => Promise.race([cancelled, work(stop.signal)]);
  return studio.whileBusy(t("Loading {name}…", { name }), race, () => stop.abort());
}

/** Asks about the host first, so that the queue does not wait while the person decides. */
export async function fetched(
  studio: Studio,
  address: string,
  signal: AbortSignal,
  range?: string,
): Promise<ArrayBuffer> {
  const { status, body } = await studio.session.hosts.fetch(address, range, signal);
  if (status >= 400)
    throw new Error(t("{address} answered {status}. Check the address.", { address, status }));
  return body;
}

async function openAddress(studio: Studio, url: URL, isArchive: boolean) {
  const name = url.pathname.replace(/.*\//, "") || url.host;
  if (!isArchive && !/\.pmtiles$/i.test(name)) {
    const body = await loading(studio, name, (signal) => fetched(studio, url.href, signal));
    return body ? openStyleFile(studio, new File([body], name), url.href) : [];
  }
  const tiles = `pmtiles://${url.href}`;
  const replaces = await loading(studio, name, async (signal) => {
    await fetched(studio, url.href, signal, ARCHIVE_START);
    return studio.call("wouldReplaceBasemap", tiles, name);
  });
  return replaces === undefined ? [] : openTiles(studio, tiles, name, replaces === true);
}

/** `text` is the address of a style or of an archive, or a style's JSON. */
export async function openText(studio: Studio, text: string): Promise<void> {
  const address = text.trim().replace(/^pmtiles:\/\//, "");
  const notes =
    /^https?:\/\/\S+$/i.test(address) && URL.canParse(address)
      ? await openAddress(studio, new URL(address), address !== text.trim())
      : await openStyleFile(studio, new File([text], t("the pasted style")));
  if (!notes)
    throw new Error(
      t("That is not a style. Give its JSON, or the address of a style or of a .pmtiles file."),
    );
  for (const note of notes) studio.tell(note);
}
