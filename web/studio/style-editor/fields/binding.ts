import { inputOf } from "../../widgets/fields.ts";

/** A control's line to the value that it edits. */
export interface Binding {
  /** The control's name for screen readers. */
  label: string;
  value: unknown;
  /** Gives false, at once or in time, if the value is refused. */
  set(value: unknown): unknown;
  /** Shows a value during a drag, which `set` then ends. */
  preview?(value: unknown): void;
}

/** Shows a value of the style as text, whatever it turns out to be. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** A listener that hands `enter` a field's text, and puts `shown` back if that comes to nothing. */
export function entering(shown: string, enter: (text: string, field: HTMLInputElement) => unknown) {
  return async (event: Event): Promise<void> => {
    const field = inputOf(event);
    const entered = field.value;
    const outcome = enter(entered, field);
    // An emptied field may stand for the value that it had, and then no change would fill it again.
    const isVoid = entered.trim() === "" || (await outcome) === false;
    if (isVoid && field.value === entered) field.value = shown;
  };
}
