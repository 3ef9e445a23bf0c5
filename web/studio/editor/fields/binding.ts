/** A control's line to the value that it edits. */
export interface Binding {
  /** The control's name for screen readers. */
  label: string;
  value: unknown;
  set(value: unknown): unknown;
  /** Shows a value during a drag, which `set` then ends. */
  preview?(value: unknown): void;
}

export const inputOf = ({ target }: Event): HTMLInputElement => target as HTMLInputElement;

/** Shows a value of the style as text, whatever it turns out to be. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");
