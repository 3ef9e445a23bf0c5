/** The person's language and colour scheme. Until they choose, the browser's are used. */

import { withStorage } from "../storage.ts";

const NAME = "tabwire.appearance";

interface Appearance {
  format: 1;
  lang?: string;
  scheme?: string;
}

let appearance: Appearance = {
  format: 1,
  ...withStorage(() => JSON.parse(localStorage.getItem(NAME) ?? "{}")),
};

export function applyAppearance(): void {
  const root = document.documentElement;
  root.lang = appearance.lang ?? (/^zh\b/i.test(navigator.language) ? "zh-Hans" : "en");
  root.style.colorScheme = appearance.scheme ?? "";
}

function choose(changes: Partial<Appearance>): void {
  appearance = { ...appearance, ...changes };
  applyAppearance();
  withStorage(() => localStorage.setItem(NAME, JSON.stringify(appearance)));
}

export function toggleLanguage(): void {
  choose({ lang: document.documentElement.lang === "en" ? "zh-Hans" : "en" });
}

export function toggleScheme(): void {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  choose({ scheme: (appearance.scheme ?? preferred) === "dark" ? "light" : "dark" });
}
