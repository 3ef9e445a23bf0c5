/** Finds a text file's encoding, and delivers the file as UTF-8. */

import { counted } from "../../wording.ts";
import { guessLegacyEncoding } from "./legacy-encoding.ts";

const CHUNK = 2 ** 21;

export interface Encoding {
  label: string;
  /** The bytes are known to be valid UTF-8 already. */
  clean?: boolean;
  note?: string;
}

export async function bytesOf(blob: Blob, start: number, length: number): Promise<Uint8Array> {
  return new Uint8Array(await blob.slice(start, start + length).arrayBuffer());
}

/** The encoding that a byte order mark, or the zero bytes of UTF-16's separators, give away. */
export function evidentEncoding(head: Uint8Array): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  let even = 0;
  let odd = 0;
  head.forEach((byte, at) => {
    if (byte === 0 && at % 2 === 0) even++;
    else if (byte === 0) odd++;
  });
  const least = Math.max(1, head.length / 40);
  if (odd > least && odd > 4 * even) return "utf-16le";
  return even > least && even > 4 * odd ? "utf-16be" : undefined;
}

/** Where the first chunk that is not UTF-8 starts. The first accent may be in the last row. */
async function firstInvalidChunk(blob: Blob): Promise<number | undefined> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for (let start = 0; start < blob.size; ) {
    const bytes = await bytesOf(blob, start, CHUNK);
    // Ending on a whole character avoids the decoder's streaming mode, which is far slower.
    let end = bytes.length;
    if (start + end < blob.size) {
      do end--;
      while (end > bytes.length - 4 && ((bytes[end] ?? 0) & 0xc0) === 0x80);
    }
    try {
      decoder.decode(bytes.subarray(0, end));
    } catch {
      return start;
    }
    start += end;
  }
  return undefined;
}

export async function detectEncoding(blob: Blob, head: Uint8Array): Promise<Encoding> {
  const evident = evidentEncoding(head);
  if (evident) return { label: evident };
  const start = await firstInvalidChunk(blob);
  if (start === undefined) return { label: "utf-8", clean: true };
  const bytes = await bytesOf(blob, start, CHUNK);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const damaged = text.match(/\ufffd/g)?.length ?? 0;
  const intact = (text.match(/\P{ASCII}/gu)?.length ?? 0) - damaged;
  if (intact >= 3 * damaged || text.startsWith("\ufeff")) {
    const note = `The file is UTF-8 with at least ${counted(damaged, "damaged character")}, shown as \ufffd.`;
    return { label: "utf-8", note };
  }
  // A chunk may begin inside a character; a line never does.
  return guessLegacyEncoding(start === 0 ? bytes : bytes.subarray(bytes.indexOf(10) + 1));
}

export function decoderFor(label: string): TextDecoder {
  try {
    return new TextDecoder(label);
  } catch {
    throw new Error(`"${label}" is not a known encoding. Choose one such as utf-8 or shift_jis.`);
  }
}

/** The file as valid UTF-8 without a byte order mark, with the share of it delivered so far. */
export async function* utf8Chunks(blob: Blob, { label, clean }: Encoding) {
  const decoder = decoderFor(label);
  for (let start = 0; start < blob.size; start += CHUNK) {
    let bytes = await bytesOf(blob, start, CHUNK);
    const last = start + CHUNK >= blob.size;
    if (!clean) {
      const text = decoder.decode(bytes, { stream: true }) + (last ? decoder.decode() : "");
      bytes = new TextEncoder().encode(text);
    }
    while (start === 0 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
      bytes = bytes.subarray(3);
    }
    yield { bytes, last, share: Math.min(1, (start + CHUNK) / blob.size) };
  }
}
