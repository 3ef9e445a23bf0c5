/** The person's choice of provider and model, and their key for each address. */

import { omit, pick, pickBy } from "es-toolkit";
import type { Settings } from "../protocol.generated.ts";
import { Observable } from "./observable.ts";
import { type Place, readStored, writeStored } from "./stored.ts";

export interface Choices extends Settings {
  /** Keep the key on this device, and not only in this tab. */
  remember?: boolean;
  approve?: boolean;
  /** Lets code run unasked even in a frame that the browser does not seal. */
  runsUnsealed?: boolean;
}

/** By base URL, so that a key can never follow a change of provider. */
type Keys = Record<string, string | undefined>;

const CHOICES = "tabwire.settings";
const KEYS = "tabwire.keys";
/** The first release kept one key, for whichever provider was chosen. */
const ONLY_KEY = "tabwire.key";
/** These make sense only together: one provider's model is unknown to another. */
const OF_PROVIDER = ["provider", "baseUrl", "model", "effort", "api", "workspace"] as const;
const PLACES = ["sessionStorage", "localStorage"] as const;

export class Preferences extends Observable {
  /** All but the key. */
  chosen: Choices = {};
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
    for (const [address, key] of Object.entries(this.stored("localStorage")))
      if (this.keys[address] === key) this.keep("sessionStorage", address, undefined);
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
    const apiKey = this.keys[address] ?? remembered;
    return { apiKey, remember: apiKey !== undefined && apiKey === remembered };
  }

  /** Ties a key for "the server's provider" to the one that it has now. */
  connected(baseUrl: string): void {
    this.serversUrl = baseUrl;
    for (const place of PLACES) {
      const key = this.stored(place)[""];
      if (key && this.keep(place, this.addressOf({}), key)) this.keep(place, "", undefined);
    }
  }

  /** Stores only what is given and differs, since another tab may have changed the rest. */
  update({ apiKey, remember, ...given }: Choices): void {
    const differs = (value: unknown, name: keyof Choices) =>
      (value ?? "") !== (this.chosen[name] ?? "");
    const changes: Choices = pickBy(given, differs);
    this.chosen = { ...this.chosen, ...changes };
    if (apiKey !== undefined || remember !== undefined) this.updateKey(apiKey, remember);
    if (this.takesKey) {
      const stored = readStored<Choices>("localStorage", CHOICES) ?? {};
      const hasMoved = this.addressOf(stored) !== this.addressOf(this.chosen);
      const isWhole = hasMoved && OF_PROVIDER.some((name) => name in changes);
      const merged = isWhole
        ? { ...omit(stored, OF_PROVIDER), ...pick(this.chosen, OF_PROVIDER) }
        : stored;
      writeStored("localStorage", CHOICES, { ...merged, ...changes });
    }
    this.changed();
  }

  /** Those that were remembered stay: they were given to the device. */
  forgetTabKeys(): void {
    this.keys = {};
    writeStored("sessionStorage", KEYS, undefined);
    this.changed();
  }

  /** A remembered key has no copy in the tab, which would hide a newer one from another tab. */
  private updateKey(typed: string | undefined, remember: boolean | undefined): void {
    const address = this.addressOf(this.chosen);
    const key = typed ?? this.keyFor(address).apiKey;
    const isKept =
      remember !== undefined && this.keep("localStorage", address, remember ? key : "");
    this.keep("sessionStorage", address, remember && isKept ? undefined : key);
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
export function toSettings(choices: Choices): Settings {
  const all = Object.entries(pick(choices, ["apiKey", ...OF_PROVIDER]));
  return Object.fromEntries(
    all.map(([name, value]) => [name, value?.trim()]).filter(([, value]) => value),
  );
}
