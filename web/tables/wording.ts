/** Phrases shared by messages, which read the same in every locale. */

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function quoted(name: string): string {
  return JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name);
}

export function listed(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).map(quoted).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** A cell without the footnote marks that come along from Wikipedia, as in `1,411[4][note 2]`. */
export function withoutFootnotes(cell: string): string {
  return cell.endsWith("]")
    ? cell.replace(/(?<=[^\s\]]) ?(\[(\d{1,3}|[a-z]{1,2}|[a-z]+ \d\d?)\])+$/, "")
    : cell;
}

/** Lower case without accents, for comparing what people type. */
export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[ßøłđðıæœþ]/g, (letter) => UNACCENTED[letter] ?? letter);
}

// Letters that Unicode does not decompose.
const UNACCENTED: Record<string, string> = {
  ß: "ss",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ı: "i",
  æ: "ae",
  œ: "oe",
  þ: "th",
};
