/** Which encoding some text has. The library decides. */

import { chardet } from "jschardet";

export { encodingByWords } from "./charset-words.ts";

/** The library's names, and the browser's. Those that browsers cannot decode are not offered. */
const LABELS: Record<string, string> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16le",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1250: "windows-1250",
  cp1251: "windows-1251",
  cp1252: "windows-1252",
  cp1253: "windows-1253",
  cp1254: "windows-1254",
  cp1255: "windows-1255",
  cp1256: "windows-1256",
  cp1257: "windows-1257",
  cp874: "windows-874",
  cp866: "ibm866",
  "iso8859-2": "iso-8859-2",
  "koi8-r": "koi8-r",
  "mac-roman": "macintosh",
  cp932: "shift_jis",
  euc_jis_2004: "euc-jp",
  cp949: "euc-kr",
  gb18030: "gb18030",
  big5hkscs: "big5",
};

/** The likeliest first. */
export function encodingsOf(sample: Uint8Array): { label: string; confidence: number }[] {
  const includeEncodings = Object.keys(LABELS);
  return chardet
    .detectAll(sample, { includeEncodings, ignoreThreshold: true, compatNames: false })
    .map(({ encoding, confidence }) => {
      // The library has one name for both byte orders behind a mark.
      const name = encoding === "utf-16" && sample[0] === 0xfe ? "utf-16-be" : encoding;
      return { label: LABELS[name ?? ""] ?? "utf-8", confidence };
    });
}
