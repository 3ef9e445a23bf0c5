/**
 * Errors in the person's language. They are thrown in English, often in the stage or a worker, for
 * the model and the commands to read too, so here they are recognised by their wording.
 */

import { escapeRegExp, once } from "es-toolkit";
import chinese from "./zh.json";

const BLANK = /\{(\w+)\}/g;
const LONGEST = 2000;

const patterns = once(() =>
  Object.entries(chinese).map(([english, words]) => {
    const parts = english
      .split(BLANK)
      .map((part, at) => (at % 2 ? `(?<${part}>.+?)` : escapeRegExp(part)));
    return { pattern: new RegExp(`^${parts.join("")}$`), words };
  }),
);

/** A blank called `cause` holds another error. What is not known stays as it is. */
function translated(line: string): string {
  for (const { pattern, words } of line.length < LONGEST ? patterns() : []) {
    const found = pattern.exec(line);
    if (!found) continue;
    return words.replace(BLANK, (_, name) => {
      const value = found.groups?.[name] ?? "";
      return name === "cause" ? translated(value) : value;
    });
  }
  return line;
}

export const inOwnLanguage = (message: string): string =>
  /^zh\b/i.test(document.documentElement.lang)
    ? message.split("\n").map(translated).join("\n")
    : message;
