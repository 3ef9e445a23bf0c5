import type { Studio } from "../studio.ts";

type Keys = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** A field with text in it keeps the browser's own undo. */
function isTyping(event: Event): boolean {
  const [target] = event.composedPath();
  if (target instanceof HTMLTextAreaElement) return target.value !== "";
  if (target instanceof HTMLInputElement)
    return /^(text|search|password|url)$/.test(target.type) && target.value !== "";
  return target instanceof HTMLElement && target.isContentEditable;
}

/** Ctrl+Z undoes, with Shift (or Ctrl+Y) it redoes, and with Alt it does so for a whole turn. */
export function listenForShortcuts(studio: Studio): void {
  const press = ({ key, ctrlKey, metaKey, shiftKey, altKey }: Keys): boolean => {
    const letter = String(key).toLowerCase();
    if (!(ctrlKey || metaKey) || !["z", "y"].includes(letter)) return false;
    const extent = altKey ? "turn" : "step";
    const { session } = studio;
    void studio.attempt(() =>
      letter === "y" || shiftKey ? session.redo(extent) : session.undo(extent),
    );
    return true;
  };
  addEventListener("keydown", (event) => {
    if (!isTyping(event) && press(event)) event.preventDefault();
  });
  studio.onStage("key", (keys) => {
    // Run code could send this too; only a real key press activates the page.
    if (navigator.userActivation?.isActive && document.activeElement instanceof HTMLIFrameElement)
      press(Object(keys));
  });
}
