/** The person's choice of provider and model, and their key. */

import { mapValues, pickBy } from "es-toolkit";
import type { Settings } from "../protocol.generated.ts";
import { Observable } from "./observable.ts";
import { readStored, writeStored } from "./stored.ts";

export interface Choices extends Settings {
  /** Keep the key on this device, and not only in this tab. */
  remember?: boolean;
  approve?: boolean;
}

const CHOICES = "tabwire.settings";
const KEY = "tabwire.key";

export class Preferences extends Observable {
  choices: Choices = {};

  /** Where run code shares the page it could read a key, so none is taken there. */
  constructor(readonly takesKey: boolean) {
    super();
    if (!takesKey) return;
    const apiKey =
      readStored<string>("sessionStorage", KEY) ?? readStored<string>("localStorage", KEY);
    this.choices = { ...readStored<Choices>("localStorage", CHOICES), apiKey };
  }

  update(changes: Choices): void {
    this.choices = { ...this.choices, ...changes };
    this.changed();
    if (!this.takesKey) return;
    const { apiKey, ...others } = this.choices;
    writeStored("localStorage", CHOICES, others);
    writeStored("sessionStorage", KEY, apiKey || undefined);
    writeStored("localStorage", KEY, (others.remember && apiKey) || undefined);
  }
}

/** What goes to the server: the choices that were made, and no empty ones. */
export function toSettings({ apiKey, model, baseUrl, provider, effort }: Choices): Settings {
  const all = mapValues({ apiKey, model, baseUrl, provider, effort }, (value) => value?.trim());
  return pickBy(all, Boolean);
}
