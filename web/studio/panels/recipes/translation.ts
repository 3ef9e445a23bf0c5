import { t } from "tabwire/ui";

/** A recipe's own words. Only the gallery's have translations, and braces in the others are no blanks. */
export const inWords = (text: string): string => (text.includes("{") ? text : t(text));
