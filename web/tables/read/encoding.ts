/** From bytes to text: in the encoding that the person chose, or that the library finds. */

import type { Host } from "./modules.ts";
import { note } from "./notes.ts";
import { bytesOf, decoderFor, type Request } from "./source.ts";

const CHUNK = 2 ** 21;
const SAMPLE = 2 ** 16;
const NUMBERS = /[\d.,;\t\r\n -]{8,}/g;
/** A runner-up with this share of the winner's confidence is worth a note. */
const CLOSE = 0.8;
/** With this many bytes beyond ASCII, the test of words is right more often than the library. */
const FEWEST_JUDGED = 20;
/** That test knows no Hebrew, Arabic or Thai. */
const UNJUDGED = /^utf|1255|1256|874/;

/**
 * What the library is shown. It reads only so much, and the first accent may be in the last row.
 * It is made for prose, and takes a table's columns of digits for Chinese, so those are left out.
 */
async function sampleOf(blob: Blob): Promise<Uint8Array> {
  let from = 0;
  for (let start = 0; blob.size > SAMPLE && start < blob.size; start += CHUNK) {
    const buffer = await blob.slice(start, start + CHUNK).arrayBuffer();
    const words = new Uint32Array(buffer, 0, buffer.byteLength >> 2);
    let at = 0;
    while (at < words.length && ((words[at] ?? 0) & 0x80808080) === 0) at++;
    from = Math.max(0, start + at * 4 - 256);
    if (at < words.length) break;
  }
  const bytes = await bytesOf(blob.slice(from, from + SAMPLE));
  const cells = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return Uint8Array.from(cells.replace(NUMBERS, "\n"), (cell) => cell.charCodeAt(0));
}

/** At most one in four of its characters beyond ASCII is damaged. */
function isMostlyUtf8(sample: Uint8Array): boolean {
  const beyond = new TextDecoder().decode(sample).match(/\P{ASCII}/gu) ?? [];
  const damaged = beyond.filter((character) => character === "\ufffd");
  return beyond.length > 0 && damaged.length <= beyond.length / 4;
}

/** The first chunk that is no UTF-8, from its first whole line. */
async function firstInvalid(blob: Blob): Promise<Uint8Array | undefined> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for (let start = 0; start < blob.size; start += CHUNK) {
    const bytes = await bytesOf(blob.slice(start, start + CHUNK));
    try {
      decoder.decode(bytes, { stream: start + CHUNK < blob.size });
    } catch {
      return start === 0 ? bytes : bytes.subarray(bytes.indexOf(10) + 1);
    }
  }
  return undefined;
}

/** By its mark, or by the zero bytes of its separators and digits, which the library can miss. */
function utf16In(head: Uint8Array): string | undefined {
  const zerosFrom = (first: number) => head.filter((byte, at) => !byte && at % 2 === first).length;
  const [even, odd, least] = [zerosFrom(0), zerosFrom(1), Math.max(1, head.length / 40)];
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  if ((head[0] === 0xff && head[1] === 0xfe) || odd > Math.max(least, 4 * even)) return "utf-16le";
  return even > Math.max(least, 4 * odd) ? "utf-16be" : undefined;
}

/** `usual` wins a close call. */
export async function guessEncoding(
  host: Host,
  blob: Blob,
  { notes, options }: Pick<Request, "notes" | "options">,
  usual?: string,
) {
  const evident = utf16In(await bytesOf(blob.slice(0, 8192)));
  if (evident) return evident;
  const { encodingsOf, encodingByWords } = await host.load("charset");
  if (options.format1Encoding) {
    const invalid = await firstInvalid(blob);
    return invalid ? encodingByWords(invalid, encodingsOf) : "utf-8";
  }
  const sample = await sampleOf(blob);
  if (usual && isMostlyUtf8(sample)) return "utf-8";
  const ranked = encodingsOf(sample);
  const close = ranked.filter(
    ({ confidence }) => confidence >= (ranked[0]?.confidence ?? 0) * CLOSE,
  );
  const labels = close.map(({ label }) => label);
  if (!usual && !UNJUDGED.test(labels[0] ?? "utf-8")) {
    const isEnough = sample.filter((byte) => byte > 127).length >= FEWEST_JUDGED;
    const judged = encodingByWords(sample, encodingsOf);
    // An accent and the letter after it pass for one Asian character with the library.
    const isAccented = judged === "windows-1252" && /jis|euc|gb|big5/.test(labels[0] ?? "");
    labels.splice(isEnough || isAccented ? 0 : 1, 0, judged);
  }
  const best = labels.find((label) => label === usual) ?? labels[0] ?? "utf-8";
  const textIn = (label: string) => decoderFor(label).decode(sample);
  const rival = labels.find((label) => textIn(label) !== textIn(best));
  if (rival) notes.push(note("encoding-doubted", { best, rival }));
  return best;
}

export async function decodeText(blob: Blob, encoding: string): Promise<string> {
  return decoderFor(encoding).decode(await blob.arrayBuffer());
}

/** The file as UTF-8 without a byte order mark, with the share of it delivered so far. */
export async function* utf8Chunks(blob: Blob, encoding: string) {
  const decoder = decoderFor(encoding);
  for (let start = 0; start < blob.size; start += CHUNK) {
    let bytes: Uint8Array = await bytesOf(blob.slice(start, start + CHUNK));
    const last = start + CHUNK >= blob.size;
    if (decoder.encoding !== "utf-8") {
      const text = decoder.decode(bytes, { stream: true }) + (last ? decoder.decode() : "");
      bytes = new TextEncoder().encode(text);
    }
    while (start === 0 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
      bytes = bytes.subarray(3);
    }
    yield { bytes, last, share: Math.min(1, (start + CHUNK) / blob.size) };
  }
}
