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

export const inputOf = ({ target }: Event): HTMLInputElement => target as HTMLInputElement;

/** Shows a value of the style as text, whatever it turns out to be. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** Puts `shown` back into a field whose entry came to nothing. `outcome` is what `set` gave. */
export async function settle(
  field: { value: string },
  shown: string,
  outcome: unknown,
): Promise<void> {
  const entered = field.value;
  // An emptied field may stand for the value that it had, and then no change would fill it again.
  const isVoid = entered.trim() === "" || (await outcome) === false;
  if (isVoid && field.value === entered) field.value = shown;
}
