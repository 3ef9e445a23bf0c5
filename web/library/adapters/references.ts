/** Cloneable stand-ins for what cannot be copied, such as a function, a DOM node or a WeakMap. */

import { nanoid } from "nanoid";
import { classOf } from "../runtime/describe/serialize.ts";
import { originOf, origins, REFERENCE } from "../runtime/undo/identity.ts";

type Reference = { [REFERENCE]: string };

const references = new WeakMap<object, Reference>();
/** For a stand-in that has been to the shell and back. */
const referents = new Map<string, WeakRef<object>>();
const cleaner = new FinalizationRegistry<string>((name) => referents.delete(name));

export function referenceTo(value: object): Reference {
  let reference = references.get(value);
  if (!reference) {
    const name = `${typeof value === "function" ? "function" : classOf(value)} #${nanoid(8)}`;
    reference = { [REFERENCE]: name };
    references.set(value, reference);
    origins.set(reference, value);
    referents.set(name, new WeakRef(value));
    cleaner.register(value, name);
  }
  return reference;
}

/** Nothing, if the stand-in comes from an earlier life of the page. */
export const referentOf = (reference: Reference): object | undefined =>
  originOf(reference) ?? referents.get(reference[REFERENCE])?.deref();
