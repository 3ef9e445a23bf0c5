import type { Shell } from "tabwire";

/** Passes on what the person does over the stage that only the shell can act on. */
export function relayInput(shell: Shell): void {
  addEventListener(
    "dragenter",
    ({ dataTransfer }) => dataTransfer?.types.includes("Files") && shell.notify("dragging"),
  );
  // A file dropped on the map would otherwise replace this page.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => event.preventDefault());
  addEventListener("keydown", ({ key, code, ctrlKey, metaKey, shiftKey, altKey, isTrusted }) => {
    if (isTrusted && (ctrlKey || metaKey))
      shell.notify("key", { key, code, ctrlKey, metaKey, shiftKey, altKey });
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href]");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    shell.notify("link", link.href);
  });
}
