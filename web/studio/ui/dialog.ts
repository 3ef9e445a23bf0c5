import { html, render } from "lit";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { iconButton, t } from "tabwire/ui";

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
    return html`<form class="stack" @submit=${submit}>${fields}</form>`;
  });
}
