/** Questions and waits that the person can call off. */

import { html } from "lit";
import { t } from "tabwire/ui";
import type { Studio } from "../studio.ts";
import { showDialog } from "../widgets/dialog.ts";

/** Gives the key of the answer, or `undefined` for Cancel. */
export function choose<Key extends string>(
  title: string,
  text: string,
  answers: Record<Key, string>,
): Promise<Key | undefined> {
  return new Promise((resolve) => {
    const dialog = showDialog(title, (close) => {
      const button = ([key, label]: [string | undefined, unknown]) => {
        const answer = (): void => {
          resolve(key as Key | undefined);
          close();
        };
        return html`<button @click=${answer}>${label}</button>`;
      };
      return html`<p>${text}</p>
        <div class="actions">${Object.entries(answers).map(button)}${button([undefined, t("Cancel")])}</div>`;
    });
    dialog.addEventListener("close", () => resolve(undefined));
  });
}

/** Shows that `name` is loading, with Cancel. Gives `undefined` if the person took that. */
export async function loading<Result>(
  studio: Studio,
  name: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const calledOff = new AbortController();
  const cancel = { label: t("Cancel"), act: () => calledOff.abort() };
  const notice = studio.tell(t("Loading {name}…", { name }), "busy", cancel);
  const cancelled = new Promise<undefined>((resolve) =>
    calledOff.signal.addEventListener("abort", () => resolve(undefined)),
  );
  try {
    return await Promise.race([cancelled, work(calledOff.signal)]);
  } finally {
    studio.dismiss(notice);
  }
}
