import { html, render } from "lit";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { iconButton, t } from "tabwire/ui";

/** A longer paste is taken at once, since laying it out in a box would take many seconds. */
const MOST_SHOWN = 500_000;

/** Shows a modal dialog until it is closed. `kind` is a class, such as "wide". */
export function showDialog(
  title: string,
  body: (close: () => void) => unknown,
  kind = "",
): HTMLDialogElement {
  const dialog = document.createElement("dialog");
  const close = (): void => dialog.close();
  dialog.className = kind;
  dialog.setAttribute("aria-label", title);
  dialog.addEventListener("close", () => dialog.remove());
  render(
    html`<header><h2>${title}</h2>${iconButton(crossIcon, t("Close"), close)}</header><div class="body">${body(close)}</div>`,
    dialog,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks for `fields` in a dialog, and closes it before it acts: a question may follow behind it. */
export function askInDialog(
  title: string,
  fields: unknown,
  act: (form: FormData) => unknown,
): void {
  showDialog(title, (close) => {
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      close();
      act(new FormData(event.target as HTMLFormElement));
    };
    const insert = (event: InputEvent): void => {
      const { target: box, data } = event;
      if (!(box instanceof HTMLTextAreaElement) || !data || data.length <= MOST_SHOWN) return;
      event.preventDefault();
      const form = new FormData(box.form ?? undefined);
      form.set(box.name, data);
      close();
      act(form);
    };
    return html`<form class="stack" @submit=${submit} @beforeinput=${insert}>${fields}</form>`;
  });
}

/** Gives the key of the answer, or an empty text for Cancel. */
export function askToChoose(title: string, text: string, answers: Record<string, string>) {
  const buttons = Object.entries({ ...answers, "": t("Cancel") }).map(
    ([key, label]) => html`<button @click=${() => dialog.close(key)}>${label}</button>`,
  );
  const dialog = showDialog(title, () => html`<p>${text}</p><div class="actions">${buttons}</div>`);
  return new Promise<string>((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
