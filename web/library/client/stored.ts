/** Small values in web storage, each with its format's version. */

export type Place = "localStorage" | "sessionStorage";

const FORMAT = 1;

export function readStored<T>(place: Place, name: string): T | undefined {
  try {
    const stored = JSON.parse(globalThis[place].getItem(name) ?? "null");
    return stored?.format === FORMAT ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

export function storedNames(place: Place): string[] {
  try {
    return Object.keys(globalThis[place]);
  } catch {
    return [];
  }
}

/** Whether it was stored. Where storage is blocked or full, it lasts only as long as the page. */
export function writeStored(place: Place, name: string, value: unknown): boolean {
  try {
    // Removed first: if the new value does not fit, an outdated one must not be read back.
    globalThis[place].removeItem(name);
    if (value !== undefined)
      globalThis[place].setItem(name, JSON.stringify({ format: FORMAT, value }));
    return true;
  } catch {
    return false;
  }
}
