/** Opens and refreshes data by its address. The shell downloads it, from hosts that the person allows. */

import { html } from "lit";
import type { DatasetInfo } from "tabwire/datasets";
import { download, SOURCES } from "tabwire/remote";
import { t } from "tabwire/ui";
import { factError } from "../codes.ts";
import type { Bundle } from "../open/bundles.ts";
import { openForPerson } from "../open/files.ts";
import { openText } from "../open/styles.ts";
import type { Studio } from "../studio.ts";
import { askInDialog } from "../widgets/dialog.ts";
import { field } from "../widgets/fields.ts";

/** The runs that were told no. Any other attempt asks again. */
const declined = new WeakSet<AbortSignal>();

/** `isGiven` says that the person gave the address to a command. */
export async function downloaded(
  studio: Studio,
  address: string,
  { signal: run, isGiven }: { signal?: AbortSignal; isGiven?: boolean } = {},
) {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, run ?? stop.signal]);
  const terms = Object.values(SOURCES).find(({ home }) => address.startsWith(home))?.terms;
  const name = URL.canParse(address) ? new URL(address).host : "";
  const work = (onProgress: (share: number) => void) => {
    let requests = 0;
    const get = (url: string, via?: string) => {
      const isPaged = ++requests > 1;
      const note = via ? t("It hands the file over from {via}.", { via }) : terms && t(terms);
      const options = { signal, via, note, isGiven, onProgress: isPaged ? undefined : onProgress };
      const asksAgain = !declined.has(run ?? signal);
      return studio.session.download(url, { ...options, asksAgain }).catch((error) => {
        if (error.code !== "host-refused") throw error;
        declined.add(run ?? signal);
        throw factError("download-declined", { host: String(error.params.host) });
      });
    };
    return download(address, get, onProgress);
  };
  const cancel = () => stop.abort(factError("download-cancelled"));
  return studio
    .whileBusy(t("Loading {name}…", { name }), work, cancel)
    .finally(() => signal.throwIfAborted());
}

export async function bundleAt(...asked: Parameters<typeof downloaded>): Promise<Bundle> {
  const files = (await downloaded(...asked)).map(({ name, blob }) => new File([blob], name));
  return { name: files[0]?.name ?? "", files, address: asked[1] };
}

const unlessCancelled = (error: { code?: string }): void => {
  if (error.code !== "download-cancelled") throw error;
};

export function askForAddress(studio: Studio): void {
  const fields = html`
    ${field(t("Web address"), html`<input name="address" type="url" placeholder="https://" required autofocus />`)}
    <p class="hint">${t("Of a file, of a Google Sheet that anyone with the link can view, or of an ArcGIS feature layer.")}</p>
    <div class="actions"><button class="primary">${t("Open")}</button></div>`;
  const open = async (address: string) =>
    // An archive of tiles is read piece by piece, where it lies.
    /^pmtiles:|\.pmtiles($|\?)/i.test(address)
      ? openText(studio, address)
      : openForPerson(studio, [await bundleAt(studio, address)]);
  askInDialog(t("Open an address"), fields, (form) =>
    studio.attempt(() => open(String(form.get("address")).trim()).catch(unlessCancelled)),
  );
}

/** What could not follow the new data. */
const LEFT_BEHIND = ["drawing-failed", "drawing-changed", "addresses-pending", "table-outdated"];

function tellOfRefresh(studio: Studio, { id, name, rows }: DatasetInfo, isNew: boolean): unknown {
  if (!isNew) return studio.tell(t("{name} has not changed.", { name }));
  const { steps, position } = studio.session.history;
  const broken = steps[position - 1]?.facts?.find(({ code }) => LEFT_BEHIND.includes(code ?? ""));
  const count = studio.datasets.find((it) => it.id === id)?.rows ?? rows;
  // An error in the form of a table, or a file that its host has cut, reads as a shorter table.
  const shrunk =
    count <= rows / 2 && t("{name} had {rows} rows, and now has {count}.", { name, rows, count });
  const doubt = shrunk || broken;
  if (!doubt) return studio.tell(t("{name} is up to date again.", { name }));
  const act = () => studio.session.goTo(steps[position - 2]?.id ?? null);
  return studio.tell(doubt, "error", { label: t("Undo"), act, dismisses: true });
}

export async function refresh(studio: Studio, dataset: DatasetInfo): Promise<void> {
  const { id, name } = dataset;
  const label = t("Refresh {name}", { name });
  studio.dismissErrors();
  await studio
    .edit({ label, spared: true }, "refreshDataset", id)
    .then((isNew) => tellOfRefresh(studio, dataset, isNew))
    .catch(unlessCancelled);
}
