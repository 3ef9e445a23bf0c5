/** The language in which a map writes its numbers, its dates and its own few words. */

import type { Style } from "../adapter/style.ts";
import { settingsOf } from "../overlay/settings.ts";
import WORDS from "./words.json";

/** A BCP 47 tag. Without one, a map has English words and numbers, and ISO dates. */
export type Locale = string | undefined;

export type Word = keyof typeof WORDS;

/** The one that is saved with the map, or else that of the page that shows it. */
export function localeOf(style: Style | undefined): Locale {
  const page = globalThis.document?.documentElement.lang ?? "";
  return settingsOf(style).legend.locale ?? (/^zh\b/i.test(page) ? page : undefined);
}

/** English where the language has no translation; a legend's `labels` can then give one. */
export function wordIn(locale: Locale, word: Word): string {
  const translations: Record<string, string> = WORDS[word];
  return translations[locale?.split("-")[0]?.toLowerCase() ?? "en"] ?? word;
}
