import type { Studio } from "../studio.ts";

type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** A field with text in it keeps the browser's own undo, and so does a box that was just emptied. */
function isTyping(event: Event): boolean {
  const [target] = event.composedPath();
  if (target instanceof HTMLTextAreaElement) return true;
  if (target instanceof HTMLInputElement)
    return /^(text|search|password|url)$/.test(target.type) && target.value !== "";
  return target instanceof HTMLElement && target.isContentEditable;
}

/**
 * On a Cyrillic keyboard, or with a Mac's Option key, Z types another letter: then its place counts.
 * Not with Ctrl and Alt, which is how Windows reports AltGr, as for the Polish ż.
 */
export function letterOf({ key, code, ctrlKey, altKey }: Keys): string {
  const byPlace = /\P{ASCII}/u.test(key) && !(ctrlKey && altKey);
  return String(byPlace ? code : key)
    .replace(/^Key/, "")
    .toLowerCase();
}

/** Ctrl+Z undoes, with Shift (or Ctrl+Y) it redoes, and with Alt it does so for a whole turn. */
export function listenForShortcuts(studio: Studio): void {
  const press = (keys: Keys): boolean => {
    const { ctrlKey, metaKey, shiftKey, altKey } = keys;
    const letter = letterOf(keys);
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
