/** The interface's language. English text is its own key; `<html lang>` chooses the language. */

import chinese from "./zh.json";

const translations: Record<string, string> = { ...chinese };

/**
 * Adds Chinese translations for an app's own text.
 * @example addWords({ "Rows: {count}": "行数：{count}" });
 */
export function addWords(more: Record<string, string>): void {
  Object.assign(translations, more);
}

export const language = (): string => (/^zh\b/i.test(document.documentElement.lang) ? "zh" : "en");

/**
 * `text` in the page's language, with each `{name}` filled in.
 * @example t("Rows: {count}", { count: 1200 }); // "Rows: 1,200"
 */
export function t(text: string, values: Record<string, string | number> = {}): string {
  const words = (language() === "zh" && translations[text]) || text;
  return words.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString("en") ?? "");
}
