/** The next step for code that mistook an exposed object. */

import { distance } from "fastest-levenshtein";
import { membersOf } from "../describe/describe.ts";
import { nearest } from "../nearest.ts";

const INVENTED = /^([\w$]+)\.([\w$]+) is not a function$/;
const REDECLARED = /^Cannot access '([\w$]+)' before initialization$/;

/** What to add to the message of an error in `code`, if anything. */
export function hintFor(message: string, code: string, objects: Record<string, unknown>): string {
  const [, name = "", method] = message.match(INVENTED) ?? message.match(REDECLARED) ?? [];
  const object = Object.hasOwn(objects, name) ? objects[name] : undefined;
  if (typeof object !== "object" || object === null) return "";
  if (!method) return `. The app's ${name} is already in scope: do not declare it.`;

  const declared = [...code.matchAll(/\b(?:const|let|var)\s+([\w$]+)/g)];
  if (declared.some(([, own]) => own === name)) return "";
  const methods = [...membersOf(object)].filter(([, { value }]) => typeof value === "function");
  const meant = nearest(method, new Map(methods).keys());
  // Among a hundred methods some name is always fairly near, and seldom the one meant.
  const guess = meant && distance(meant, method) <= 2 ? ` Did you mean ${name}.${meant}?` : "";
  return `.${guess} describe(${name}) lists its members.`;
}
