import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { open } from "./bench.ts";

const RUSSIAN = "Москва Казань Новосибирск";
const JAPANESE = "東京 大阪 札幌";
const POLISH = "Łódź Gdańsk Świnoujście Elbląg";

test.each([
  ["windows-1252", "München Köln Gießen"],
  ["windows-1252", "Málaga Logroño São_Paulo Århus"],
  ["windows-1252", "ÉVRY Orléans Besançon"],
  ["macintosh", "Zürich Genève Neuchâtel Düsseldorf"],
  ["windows-1250", POLISH],
  ["iso-8859-2", POLISH],
  ["windows-1250", "Plzeň Přerov Děčín Žatec"],
  ["windows-1250", "Győr Pécs Hódmezővásárhely"],
  ["windows-1250", "Plzeň České_Budějovice"],
  ["windows-1250", "Bacău Iaşi Timişoara"],
  ["shift_jis", "ﾄｳｷｮｳﾄ 東京都 ｵｵｻｶﾌ 大阪府"],
  ["windows-1252", "Forlì Cefalù Città"],
  ["windows-1254", "İstanbul Şanlıurfa Muğla Çorum"],
  ["windows-1253", "Αθήνα Πάτρα Ηράκλειο"],
  ["windows-1251", RUSSIAN],
  ["windows-1251", "Київ Львів Одеса"],
  ["windows-1251", "МОСКВА ТВЕРЬ Тула"],
  ["koi8-r", RUSSIAN],
  ["ibm866", RUSSIAN],
  ["gb18030", "北京 上海 广州"],
  ["gb18030", "乌鲁木齐 哈尔滨 呼和浩特"],
  ["big5", "臺北 高雄 新竹"],
  ["shift_jis", JAPANESE],
  ["euc-jp", `${JAPANESE} さいたま`],
  ["euc-kr", "서울 부산 대구"],
  ["utf-16le", JAPANESE],
  ["utf-16be", RUSSIAN],
])("%s is recognised from a few names: %s", async (encoding, list) => {
  const names = list.split(" ");
  const text = `name,v\r\n${names.map((name) => `${name},1`).join("\r\n")}`;
  const { ds } = await open(encode(text, encoding));
  expect(ds.column("name")).toEqual(names);
});

test.each(["utf-8", "utf-16le", "utf-16be"])("%s with a mark", async (encoding) => {
  const { ds, info } = await open(encode('"名前"\tv\n😀é\t1', encoding, { addBOM: true }));
  expect(ds.objects()).toEqual([{ 名前: "😀é", v: 1 }]);
  expect(info.guesses?.encoding).toBe(encoding);
});

test("an only accent, megabytes into the file, still decides", async () => {
  const text = `name,v\n${"Plain old town,1\n".repeat(200_000)}Nîmes,2\n`;
  const { ds } = await open(encode(text, "windows-1252"));
  expect(ds.column("name").at(-1)).toBe("Nîmes");
});

test("characters that straddle chunks survive", async () => {
  const { ds, notes } = await open(`name,v\n${"東京😀é,1\n".repeat(400_000)}`);
  expect(ds.stats("name").top).toEqual([["東京😀é", 400_000]]);
  expect(notes).toBe("");
});

test("UTF-8 with one bad byte stays UTF-8, and says so", async () => {
  const { ds, notes } = await open(new Blob(["a,b\nKöln,Zürich\nSète,", Uint8Array.of(0xff)]));
  expect(ds.column("a")).toEqual(["Köln", "Sète"]);
  expect(notes).toContain("1 damaged character");
});
