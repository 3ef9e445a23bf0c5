import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { open } from "./bench.ts";

const RUSSIAN = "Москва Казань Новосибирск";
const JAPANESE = "東京 大阪 札幌";
const POLISH = "Łódź Gdańsk Świnoujście Elbląg";

test.each([
  ["windows-1252", "München Köln Gießen"],
  ["windows-1252", "Málaga Logroño São_Paulo Århus"],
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
  ["windows-1255", "ירושלים חיפה אשדוד"],
  ["windows-1256", "القاهرة الرياض دبي"],
  ["windows-874", "กรุงเทพ เชียงใหม่ ภูเก็ต"],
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

test("a few names among many numbers are not taken for Chinese", async () => {
  const rows = Array.from(
    { length: 300 },
    (_, at) =>
      `${at % 30 ? "Bonn" : "Köln,Fürth".split(",")[at % 60 ? 1 : 0]},${at * 7919},${at / 7}`,
  );
  const { ds } = await open(encode(`name,n,v\n${rows.join("\n")}`, "windows-1252"));
  expect(new Set(ds.column("name"))).toEqual(new Set(["Köln", "Bonn", "Fürth"]));
});

test("a close call is noted, and the person's choice ends it", async () => {
  const file = encode("name,v\nÉVRY,1\nOrléans,1\nBesançon,1", "windows-1252");
  expect((await open(file)).notes).toContain("it could also be");
  const { ds, notes } = await open(file, { encoding: "windows-1252" });
  expect([ds.column("name")[0], notes]).toEqual(["ÉVRY", ""]);
});

test("a few accents in a header are not taken for Japanese", async () => {
  const names = ["Date", "Brébeuf (données manquantes)", "Côte-des-Neiges"];
  const text = `${names.join(";")}\n${"01/02/2015;35;7\n".repeat(200)}`;
  expect((await open(encode(text, "windows-1252"))).ds.data.columns).toEqual(names);
});

test("a lone name that two guesses read differently gets a note", async () => {
  const text = `name,lat,lon\nОмск,55,73.4\n${"Harbour,24.5,54.38\n".repeat(30)}`;
  const { info, notes } = await open(encode(text, "windows-1251"));
  expect(info.guesses.encoding + notes).toContain("windows-1251");
});

test("a byte that does not fit the encoding is counted, and shifts no cell", async () => {
  const file = new Blob(["a,b\nKöln,x", Uint8Array.of(0xff, 0x80), "\nSète,Zürich"]);
  const { ds, notes } = await open(file, { encoding: "utf-8" });
  expect(ds.column("b")).toEqual(["x\ufffd\ufffd", "Zürich"]);
  expect(notes).toMatch(/Damaged characters in "b".*: 2/);
});
