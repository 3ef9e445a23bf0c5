/** The rows of a Shapefile, which are a dBASE table. */

import { partition } from "es-toolkit";
import dosPages from "iconv-lite/encodings/sbcs-data-generated.js";
import { listed } from "../../wording.ts";
import { checkShape } from "../limits.ts";
import { note } from "../notes.ts";
import { bytesOf, damaged, decoderFor, type Request } from "../source.ts";
import { parseCompactDate } from "../values/dates.ts";
import { byName, plainValue } from "./layer.ts";

const DELETED = 0x2a;
const LABELS: Record<string, string> = {
  ...{ 65001: "utf-8", 932: "shift_jis", 936: "gb18030", 949: "euc-kr", 950: "big5" },
  ...{ 866: "ibm866", 10000: "macintosh", 10007: "x-mac-cyrillic", 20866: "koi8-r" },
};
/** Each code page with the numbers that stand for it in byte 29, the "language driver". */
const DRIVERS = {
  437: [1, 9, 11, 13, 15, 17, 21, 24, 25, 27],
  850: [2, 10, 14, 16, 18, 20, 22, 26, 29, 55],
  852: [31, 34, 35, 64, 100, 135],
  ...{ 737: [106, 134], 857: [107, 136], 860: [36], 861: [103], 863: [28, 108], 865: [8, 23, 102] },
  ...{ 866: [38, 101], 874: [80, 124], 932: [19, 123], 936: [77, 122], 949: [78, 121] },
  ...{ 950: [79, 120], 1250: [200], 1251: [201], 1252: [88, 89], 1253: [203], 1254: [202] },
  ...{ 1255: [125], 1256: [126], 1257: [204], 10000: [4], 10007: [150] },
};
/** These mean Windows-1252, but programs write them for whichever code page their machine has. */
const ANSI_DRIVERS = [3, 87];
/** Too few to guess an encoding from, and plenty. */
const [FEW_TEXTS, MANY_TEXTS] = [20, 5000];

function numberIn(text: string): unknown {
  if (/^-?\d{16,}$/.test(text)) return plainValue(BigInt(text));
  return Number(text.replace(",", "."));
}

/** By a column's kind. The others are FoxPro's binary ones, and memos, which lie in another file. */
const VALUES: Record<string, (text: string) => unknown> = {
  C: String,
  V: String,
  N: numberIn,
  F: numberIn,
  L: (text) => (/[ynft]/i.test(text) ? /[yt]/i.test(text) : null),
  D: (text) => new Date(parseCompactDate(text.replace(/[/-]/g, "")) ?? NaN),
};

/** Browsers know none of the code pages of DOS but the Russian. */
function decoderOf(label: string): (bytes: Uint8Array) => string {
  const chars = /^cp\d+$/.test(label) && dosPages[label]?.chars;
  if (!chars) {
    const decoder = decoderFor(label);
    return (bytes) => decoder.decode(bytes);
  }
  // Most tables leave out the half that is ASCII.
  const letter = (byte: number) => chars[byte - 256 + chars.length] ?? String.fromCharCode(byte);
  return (bytes) => Array.from(bytes, letter).join("");
}

/** The label of what a .cpg names, such as "UTF-8", "ANSI 1252" or "88592", if it is known. */
function labelOf(cpg: string): string | undefined {
  const part = /^(?:ISO)?[ _-]?8859[ _-]?(\d+)$/i.exec(cpg)?.[1];
  const page = /^(?:ANSI|OEM|CP|IBM)?[ _-]?(\d+)$/i.exec(cpg)?.[1];
  if (page && !LABELS[page] && dosPages[`cp${page}`]?.chars) return `cp${page}`;
  const label = part ? `iso-8859-${part}` : page ? (LABELS[page] ?? `windows-${page}`) : cpg;
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** Without a .cpg. `texts` are names and cells that are not all ASCII. */
async function undeclaredEncoding(driver: number, texts: Uint8Array[], request: Request) {
  const decoded = (label: string) => texts.map((text) => decoderFor(label).decode(text)).join("\n");
  // Programs write UTF-8 under any driver, and cut its last letter short where a cell is full.
  const utf8 = decoded("utf-8").replace(/\ufffd$/gm, "");
  if (!texts[0] || (/\P{ASCII}/u.test(utf8) && !utf8.includes("\ufffd"))) return "utf-8";
  const [page] = Object.entries(DRIVERS).find(([, ids]) => ids.includes(driver)) ?? [];
  const declared = page && labelOf(page);
  if (declared) return declared;
  const usual = ANSI_DRIVERS.includes(driver) ? "windows-1252" : undefined;
  const isWestern = usual && !/\P{ASCII}{3}|[^\p{ASCII}À-ÿ’–°]/u.test(decoded(usual));
  if (isWestern && new Set(decoded(usual).split("\n")).size < FEW_TEXTS) return usual;
  return request.encodingOf(new Blob(texts.flatMap((text) => [text as BlobPart, "\n"])), usual);
}

function beforeNull(bytes: Uint8Array): Uint8Array {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}

/** `kept` are the numbers of the records that are not deleted, of which there are `count` in all. */
export async function readDbf(dbf: Blob, cpg: Blob | undefined, request: Request) {
  const bytes = await bytesOf(dbf);
  if (bytes.length < 33) throw damaged(".dbf");
  const view = new DataView(bytes.buffer);
  const count = view.getUint32(4, true);
  const [start, size] = [view.getUint16(8, true), view.getUint16(10, true)];
  if (start < 33 || size === 0 || start + count * size > bytes.length) throw damaged(".dbf");

  const fields: { label: Uint8Array; kind: string; from: number; to: number }[] = [];
  for (let at = 32, from = 1; at + 32 <= start && bytes[at] !== 13; at += 32) {
    const [kind, to] = [String.fromCharCode(bytes[at + 11] ?? 0), from + (bytes[at + 16] ?? 0)];
    if (to > size) throw damaged(".dbf");
    fields.push({ label: beforeNull(bytes.subarray(at, at + 11)), kind, from, to });
    from = to;
  }
  checkShape(count, fields.length);
  const records = Array.from({ length: count }, (_, row) => row);
  const kept = records.filter((row) => bytes[start + row * size] !== DELETED);
  const cell = (row: number, from: number, to: number) =>
    beforeNull(bytes.subarray(start + row * size + from, start + row * size + to));

  function accented(): Uint8Array[] {
    const isAccented = (text: Uint8Array) => text.some((byte) => byte > 127);
    const texts = fields.map(({ label }) => label).filter(isAccented);
    const columns = fields.filter(({ kind }) => kind === "C");
    for (let row = 0; row < count && texts.length < MANY_TEXTS; row++)
      texts.push(...columns.map(({ from, to }) => cell(row, from, to)).filter(isAccented));
    return texts.map((text) => text.subarray(0, text.findLastIndex((byte) => byte !== 32) + 1));
  }
  const encoding =
    request.options.encoding ??
    (cpg && labelOf((await cpg.text()).trim())) ??
    (await undeclaredEncoding(bytes[29] ?? 0, accented(), request));
  const decode = decoderOf(encoding);
  const named = fields.map((field) => ({ ...field, name: decode(field.label).trim() }));
  // A project from before 0.2 has the others as text.
  const wasRead = (name: string) => request.pinned?.some((column) => column.name === name) === true;
  const [known, others] = partition(named, ({ name, kind }) => kind in VALUES || wasRead(name));
  if (others.length > 0) {
    const columns = listed(others.map(({ name }) => name));
    request.notes.push(note("memos-left-out", { columns }));
  }
  const lists = known.map(({ kind, from, to }) =>
    kept.map((row) => {
      const text = decode(cell(row, from, to)).trim();
      return text ? (VALUES[kind] ?? String)(text) : null;
    }),
  );
  return { values: byName(known, lists), count, kept, encoding };
}
