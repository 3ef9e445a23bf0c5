/** The named values that a document holds, among which the server looks for secrets. */

import { roots } from "./fingerprint.ts";

const LONGEST = 100_000;

function fieldsIn(root: ParentNode): object[] {
  return [...root.querySelectorAll("input, textarea, meta")].map((element) => {
    const { type, name, id, value, content } = element as HTMLInputElement & HTMLMetaElement;
    return { type, name, id, value: (value ?? content).slice(0, LONGEST) };
  });
}

function stored(): object[] {
  try {
    return [localStorage, sessionStorage].flatMap((storage) =>
      Object.entries(storage).map(([name, value]) => ({ name, value: value.slice(0, LONGEST) })),
    );
  } catch {
    // A sandboxed frame has no storage.
    return [];
  }
}

/** A form that sets a password has a second field, or marks its one as new. */
export function asksToSignIn(): boolean {
  const [first, second] = roots()
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input[type=password]")])
    .filter((it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
  return Boolean(first && !second && !first.autocomplete.includes("new-password"));
}

/** As one text, which Playwright passes far faster than many small objects. */
export const fields = (): string => JSON.stringify([roots().flatMap(fieldsIn), stored()]);
