/**
 * Sends texts to a geocoder. The person sees them all first, and the shell sends just those: the
 * geocoder's host does not join the allowed ones, so code gains no other way to it.
 */

import { uniq } from "es-toolkit";
import { html } from "lit";
import type { Candidate } from "tabwire/datasets";
import { checkedTexts, endpointOf, geocode, PHOTON } from "tabwire/remote";
import { t } from "tabwire/ui";
import { factError } from "../codes.ts";
import { plainWords } from "../plain-words.ts";
import { withStorage } from "../storage.ts";
import type { Studio } from "../studio.ts";
import { showDialog } from "../widgets/dialog.ts";
import { field } from "../widgets/fields.ts";

const STORED = "tabwire.geocoder";
const UNSTORED = "tabwire.geocoded";
/** What code may propose: short enough to be seen whole, and with no room for data. */
const PLAIN_ADDRESS = /^(?=.{0,48}$)https?:\/\/[\w.:/-]+$/;

/** A run that is stopped or fails is rolled back, and need not ask twice, even after a reload. */
const answers = new Map<string, Candidate[]>(
  withStorage(() => JSON.parse(sessionStorage.getItem(UNSTORED) ?? "").answers),
);
addEventListener("pagehide", () =>
  withStorage(() =>
    sessionStorage.setItem(UNSTORED, JSON.stringify({ format: 1, answers: [...answers] })),
  ),
);
/** The runs that were told no. */
const declined = new WeakSet<AbortSignal>();
let last: Promise<unknown> = Promise.resolve();

const usualService = (): string =>
  withStorage(() => JSON.parse(localStorage.getItem(STORED) ?? "").service) ?? PHOTON;

function askToSend(texts: string[], proposed: string, run: AbortSignal): Promise<URL | undefined> {
  let endpoint: URL | undefined;
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const input = (event.target as HTMLFormElement).querySelector("input") as HTMLInputElement;
    const service = input.value.trim() || PHOTON;
    try {
      endpoint = endpointOf(service, texts.length);
    } catch (error) {
      input.setCustomValidity(plainWords(error));
      return void input.reportValidity();
    }
    if (service !== proposed)
      withStorage(() => localStorage.setItem(STORED, JSON.stringify({ format: 1, service })));
    dialog.close();
  };
  const clear = ({ target }: { target: HTMLInputElement }) => target.setCustomValidity("");
  const form = html`<form class="stack" @submit=${send}>
    <p>${t("Texts to be sent: {count}. The geocoder gets these, and nothing else of your data.", { count: texts.length })}</p>
    <pre class="card sent" tabindex="0">${texts.join("\n")}</pre>
    ${field(t("Geocoder"), html`<input type="url" value=${proposed} placeholder=${PHOTON} @input=${clear} />`)}
    <p class="hint">${t("Photon's public server allows moderate use, so it is sent one text a second. You can give the address of another Photon, or of a Nominatim, ending in /search.")}</p>
    <div class="actions">
      <button class="primary">${t("Send them")}</button>
      <button type="button" @click=${() => dialog.close()}>${t("Don't send")}</button>
    </div>
  </form>`;
  // The focus starts on Close, so a key that was meant for the chat agrees to nothing.
  const dialog = showDialog(t("Look up addresses?"), () => form);
  run.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(endpoint)));
}

async function agreedEndpoint(studio: Studio, texts: string[], service: unknown, run: AbortSignal) {
  if (studio.headless) {
    const endpoint = endpointOf(String(service ?? PHOTON), texts.length);
    await studio.session.hosts.permit(endpoint);
    return endpoint;
  }
  if (service !== undefined && !PLAIN_ADDRESS.test(String(service)))
    throw new Error("service must be a short address with no query. The person can type another.");
  const isOpen = !declined.has(run) && !run.aborted;
  const endpoint = isOpen && (await askToSend(texts, String(service ?? usualService()), run));
  if (endpoint) return endpoint;
  declined.add(run);
  throw factError("geocoder-declined");
}

/** Whoever then removes them from the project is asked again, and can name another geocoder. */
function forgetOnceStored(studio: Studio): void {
  const stored = () => studio.datasets.find(({ fetched }) => fetched === "addresses")?.version;
  const before = stored();
  const look = (): void => {
    if (stored() === before) return;
    studio.removeEventListener("change", look);
    answers.clear();
  };
  studio.addEventListener("change", look);
}

async function lookUpNow(studio: Studio, request: unknown, run: AbortSignal) {
  const given = checkedTexts(Object(request).texts);
  const { service } = Object(request);
  const keyOf = (text: string): string => `${service ?? ""} ${text}`;
  const all = uniq(given).filter(Boolean);
  const found = new Map(all.map((text) => [text, answers.get(keyOf(text))]));
  const texts = all.filter((text) => !found.get(text));
  if (texts.length > 0) {
    const endpoint = await agreedEndpoint(studio, texts, service, run);
    const stop = new AbortController();
    const [signal, count] = [AbortSignal.any([run, stop.signal]), texts.length];
    const work = async (progress: (share: number) => void) => {
      for (const [done, text] of texts.entries()) {
        progress(done / count);
        const candidates = await geocode(endpoint, text, signal).catch((error) => {
          throw signal.aborted ? factError("geocoder-stopped", { done, count }) : error;
        });
        answers.set(keyOf(text), candidates);
        found.set(text, candidates);
      }
    };
    const words = t("Looking up addresses at {host}…", { host: endpoint.host });
    await studio.whileBusy(words, work, () => stop.abort());
  }
  // After a geocoder that knows none of them, the next try can name another.
  if (all.every((text) => !found.get(text)?.length))
    for (const text of all) answers.delete(keyOf(text));
  forgetOnceStored(studio);
  return given.map((text) => found.get(text) ?? []);
}

/** One request at a time, so that no question lies over another. */
export function lookUp(studio: Studio, request: unknown, run: AbortSignal) {
  const result = last.then(() => lookUpNow(studio, request, run));
  last = result.catch(() => {});
  return result;
}
