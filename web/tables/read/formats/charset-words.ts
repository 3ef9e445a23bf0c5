/**
 * Judges an encoding by how much its reading looks like words of one language, which tells more
 * than a detector's statistics in a list of names. Projects and recipes of format 1 stored no
 * encoding and go by this alone, so a change here changes the text of stored work.
 */

/** From 0 to 1: how well the characters beyond ASCII fit. */
type Judge = (text: string) => number;

const SIGNS = "€£¥°§©®µ±²³½«»‘’‚“”„–—…·•×ºª№\u00a0";
const WESTERN = ["éèêàâçôîïëùûœ", "äöüßé", "áéíóúñü¿¡", "ãõáéíóúâêôçà", "àèéìòùç", "åäöæøé"];
const ICELANDIC = "áéíóúýðþæö";
const CENTRAL = [
  "ąćęłńóśźż",
  "áčďéěíňóřšťúůýž",
  "áäčďéíľĺňóôŕšťúýž",
  "áéíóöőúüű",
  "ăâîşţ",
  "čćđšž",
];

/** Western letters where no Western language puts them: they are ő, ă, ě, ů, č and ř, misread. */
const MISPLACED = /õ(?!e)|ã(?![oes]|$)|[ìù]\p{L}|è[aiouyí]|^èe|ø[íá]/iu;

function mean(scores: number[]): number {
  return scores.reduce((sum, score) => sum + score, 0) / Math.max(1, scores.length);
}

function wordsIn(text: string): string[] {
  return (text.match(/[A-Za-z\P{ASCII}]+/gu) ?? []).filter((word) => /\P{ASCII}/u.test(word));
}

function hasOddCase(word: string): boolean {
  return /\p{Ll}(?![A-Z])\p{Lu}|(?![a-z])\p{Ll}\p{Lu}|\p{Lu}{2}(?!ß)\p{Ll}/u.test(word);
}

/** Each word must fit one alphabet, and a file in one language is likelier than one in many. */
function latin(alphabets: string[]): Judge {
  const agreement = (word: string, alphabet: string) => {
    const letters = [...word.toLowerCase()].filter((letter) => letter > "\x7f");
    const signInside = /\p{L}[^\p{L}’–—·\u00a0]+\p{L}|[£¥©®±³]\p{Ll}/u.test(word);
    const known = letters.map((letter) =>
      Number(alphabet.includes(letter) || (!signInside && SIGNS.includes(letter))),
    );
    const crowded = /\P{ASCII}{4}|^[^\p{ASCII}\P{L}]{2,}$/u.test(word);
    const odd = hasOddCase(word) || MISPLACED.test(word);
    return mean(known) * (crowded ? 0.3 : 1) * (odd ? 0.5 : 1);
  };
  return (text) => {
    const words = wordsIn(text);
    const fits = alphabets.map((alphabet) => words.map((word) => agreement(word, alphabet)));
    const each = words.map((_, at) => Math.max(...fits.map((scores) => scores[at] ?? 0)));
    return 0.7 * mean(each) + 0.3 * Math.max(...fits.map(mean));
  };
}

function alphabetic(script: RegExp, frequent: string): Judge {
  return (text) =>
    mean(
      wordsIn(text).map((word) => {
        const letters = [...word.toLowerCase()].filter((letter) => !SIGNS.includes(letter));
        if (letters.length === 0) return 0.7;
        if (!letters.every((letter) => script.test(letter))) return 0;
        const usual = mean(letters.map((letter) => Number(frequent.includes(letter))));
        return Math.min(1, 0.4 + 0.75 * usual) * (hasOddCase(word) ? 0.3 : 1);
      }),
    );
}

/** Every character of the ranges that a standard sets aside for everyday use. */
function charactersOf(label: string, firstLead: number, lastLead: number, firstTrail: number) {
  const bytes: number[] = [];
  for (let lead = firstLead; lead <= lastLead; lead++) {
    for (let trail = firstTrail; trail < 0xff; trail++) {
      if (trail < 0x7f || trail > 0xa0) bytes.push(lead, trail);
    }
  }
  return new Set(new TextDecoder(label).decode(Uint8Array.from(bytes)).replaceAll("\ufffd", ""));
}

function ideographic(everyday: () => Set<string>, frequent: string, always?: RegExp): Judge {
  return (text) => {
    const common = everyday();
    const scores = [...text.matchAll(/\P{ASCII}/gu)].map(({ 0: character, index }) => {
      // An accent and the letter after it make a valid character, in the middle of a Latin word.
      const around = (text[index - 1] ?? "") + (text[index + 1] ?? "");
      if (/^\p{ASCII}*$/u.test(around) && /[A-Za-z]/.test(around)) return 0.2;
      if (frequent.includes(character) || always?.test(character)) return 1.1;
      if (common.has(character) || /[\u3000-\u301f\uff01-\uff5e]/.test(character)) return 0.8;
      if (/[\uff66-\uff9f]/.test(character)) return 0.55;
      return character === "\ufffd" ? -1 : 0.2;
    });
    return mean(scores);
  };
}

const HAN =
  "市中大山南北西京海川州江名人口年月日地一上下新平田本城河都安天高林原水金台花宁德成深道村町";
const japanese = ideographic(
  () => charactersOf("euc-jp", 0xb0, 0xcf, 0xa1),
  `${HAN}東県区府郡島阪福岡横浜札幌神戸古屋野崎沢井前称緯経度駅数値所住広長`,
  /[\u3041-\u30fc]/,
);
const cyrillic = alphabetic(/\p{Script=Cyrillic}/u, "оеаинтсрвлкмдупія");

/** The first of equals wins, so the commoner encodings come first. */
const JUDGES: Record<string, Judge> = {
  "windows-1252": latin([...WESTERN, ICELANDIC]),
  "windows-1250": latin(CENTRAL),
  "iso-8859-2": latin(CENTRAL),
  "windows-1251": cyrillic,
  shift_jis: japanese,
  gb18030: ideographic(
    () => charactersOf("gbk", 0xb0, 0xd7, 0xa1),
    `${HAN}的是在有国省县区东广称经纬度数量值庆汉阳圳杭苏湖武重津门镇乡路长站号类别`,
  ),
  "euc-kr": ideographic(
    () => charactersOf("euc-kr", 0xb0, 0xc8, 0xa1),
    "시도군구동읍면리서울부산대인천광주전경기강원충청남북제이름명위수역성양평창세종특별지가의에는다로한국값",
  ),
  big5: ideographic(
    () => charactersOf("big5", 0xa4, 0xc6, 0x40),
    `${HAN}的是在有國縣區東臺稱經緯度數量值雄桃園竹基隆嘉義鄉鎮路里站號類別香港門`,
  ),
  "euc-jp": japanese,
  "koi8-r": cyrillic,
  ibm866: cyrillic,
  "iso-8859-5": cyrillic,
  "windows-1254": latin(["çğıi̇öşüâ"]),
  "windows-1257": latin(["ąčęėįšųūž", "āčēģīķļņšūž"]),
  "windows-1253": alphabetic(/\p{Script=Greek}/u, "αοιετνησςρκλάίέόή"),
  macintosh: latin(WESTERN),
};

/** From this one on they are rare, and must fit better to win. */
const FIRST_RARE = Object.keys(JUDGES).indexOf("euc-jp");

/** The cells that hold a byte beyond ASCII. No encoding here uses these separators as a trail byte. */
function tellingCells(bytes: Uint8Array): Uint8Array {
  const sample: number[] = [];
  let start = 0;
  let telling = false;
  for (let at = 0; at <= bytes.length && sample.length < 8000; at++) {
    const byte = bytes[at] ?? 10;
    if (byte > 0x7f) telling = true;
    if (byte > 13 && byte !== 0x2c && byte !== 0x3b && (byte > 0x20 || at - start < 200)) continue;
    if (telling) sample.push(...bytes.subarray(start, Math.min(at, start + 2000)), 32);
    start = at + 1;
    telling = false;
  }
  return Uint8Array.from(sample);
}

type Detector = (sample: Uint8Array) => { label: string; confidence: number }[];

/** Of bytes that are no valid UTF-8. A detector's vote settles a close call between alphabets. */
export function encodingByWords(bytes: Uint8Array, detect: Detector): string {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const damaged = text.match(/\ufffd/g)?.length ?? 0;
  const intact = (text.match(/\P{ASCII}/gu)?.length ?? 0) - damaged;
  if (intact >= 3 * damaged || text.startsWith("\ufeff")) return "utf-8";
  const sample = tellingCells(bytes);
  const votes = (sample.length > 200 ? detect(sample) : []).filter(({ label }) =>
    /^(windows|iso)/.test(label),
  );
  const scored = Object.entries(JUDGES).map(([label, judge], at) => {
    const vote = votes.find((one) => one.label === label)?.confidence ?? 0;
    const fit = judge(new TextDecoder(label).decode(sample, { stream: true }));
    return { label, score: fit + 0.02 * vote - (at >= FIRST_RARE ? 0.03 : 0) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.label ?? "windows-1252";
}
