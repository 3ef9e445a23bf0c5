const WORDS = new Set(
  `na n/a n.a. n.a n/d n.d. nd nan null none nil missing unknown undefined nat <na> <null> (null)
  \\n k.a. s/d s.o. n.v.t. н/д нет 无 無 なし 不明 없음 x inf -inf infinity -infinity`.split(/\s+/),
);
const PHRASES = /^(no data|not available|not applicable|k\. a\.|нет данных)$/;
const MARKS = /^([-‐–—―−.…?*:_/]*|#[a-z/0]+[!?]?)$/;

/** The ways to write "no value" among numbers or dates. Excel's errors, like #DIV/0!, count. */
export function isMissingWord(cell: string): boolean {
  if (cell.length > 20) return cell.trim() === "";
  const word = cell.trim().toLowerCase();
  return WORDS.has(word) || MARKS.test(word) || PHRASES.test(word);
}

/** The few that count among text too. NA is Namibia, and None and Unknown are categories. */
export const MISSING_TEXTS = ["N/A", "n/a", "#N/A", "NULL", "null", "\\N", "NaN"];
