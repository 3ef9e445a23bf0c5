/** The person's choice of provider and model, and their key for each address. */

import type { Settings } from "../protocol.generated.ts";
import { Observable } from "./observable.ts";
import { type Place, readStored, writeStored } from "./stored.ts";

export interface Choices extends Settings {
  /** Keep the key on this device, and not only in this tab. */
  remember?: boolean;
  approve?: boolean;
}

/** By base URL, so that a key can never follow a change of provider. */
type Keys = Record<string, string | undefined>;

const CHOICES = "tabwire.settings";
const KEYS = "tabwire.keys";
/** The first release kept one key, for whichever provider was chosen. */
const ONLY_KEY = "tabwire.key";
const PLACES = ["sessionStorage", "localStorage"] as const;

export class Preferences extends Observable {
  private chosen: Choices = {};
  /** This tab's, also where storage is blocked. */
  private keys: Keys = {};
  private serversUrl = "";

  /** Where run code shares the page it could read a key, so none is taken there. */
  constructor(readonly takesKey: boolean) {
    super();
    if (!takesKey) return;
    this.chosen = readStored("localStorage", CHOICES) ?? {};
    this.keys = readStored("sessionStorage", KEYS) ?? {};
    for (const place of PLACES) {
      const key = readStored<string>(place, ONLY_KEY);
      if (key && this.keep(place, this.addressOf(this.chosen), key))
        writeStored(place, ONLY_KEY, undefined);
    }
  }

  get choices(): Choices {
    return { ...this.chosen, ...this.keyFor(this.addressOf(this.chosen)) };
  }

  /** Where a request with these choices would go. */
  addressOf({ baseUrl }: Choices): string {
    return (baseUrl?.trim() || this.serversUrl).replace(/\/+$/, "");
  }

  /** Read anew each time, since another tab may have remembered or forgotten one. */
  keyFor(address: string): Pick<Choices, "apiKey" | "remember"> {
    const remembered = this.stored("localStorage")[address];
    return { apiKey: this.keys[address] ?? remembered, remember: remembered !== undefined };
  }

  /** Ties a key for "the server's provider" to the one that it has now. */
  connected(baseUrl: string): void {
    this.serversUrl = baseUrl;
    for (const place of PLACES) {
      const key = this.stored(place)[""];
      if (key && this.keep(place, this.addressOf({}), key)) this.keep(place, "", undefined);
    }
  }

  /** A remembered key is touched only if `remember` is given. */
  update({ apiKey, remember, ...others }: Choices): void {
    this.chosen = { ...this.chosen, ...others };
    const address = this.addressOf(this.chosen);
    const key = apiKey ?? this.keyFor(address).apiKey;
    this.keep("sessionStorage", address, key);
    if (remember !== undefined) this.keep("localStorage", address, remember ? key : undefined);
    if (this.takesKey)
      writeStored("localStorage", CHOICES, { ...this.chosen, remember: undefined });
    this.changed();
  }

  private stored(place: Place): Keys {
    if (place === "sessionStorage") return this.keys;
    return (this.takesKey && readStored<Keys>(place, KEYS)) || {};
  }

  private keep(place: Place, address: string, key?: string): boolean {
    const keys = Object.assign(this.stored(place), { [address]: key || undefined });
    return this.takesKey && writeStored(place, KEYS, keys);
  }
}

/** What goes to the server: the choices that were made, and no empty ones. */
export function toSettings({ apiKey, model, baseUrl, provider, effort, api }: Choices): Settings {
  const all = Object.entries({ apiKey, model, baseUrl, provider, effort, api });
  return Object.fromEntries(
    all.map(([name, value]) => [name, value?.trim()]).filter(([, value]) => value),
  );
}
