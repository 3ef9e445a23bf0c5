import { expect, test } from "vitest";
import { datasetsBench, sample } from "./bench.ts";

const { datasets, problems, open, geo, geoAdapter } = datasetsBench();
const keyed = (...keys: unknown[]) =>
  datasets.add(
    "keys",
    keys.map((key) => ({ key })),
  );

test.each([
  [["de", "UK", "ci"]],
  [["DEU", "gbr", "CIV"]],
  [[276, 826, 384]],
  [["GERMANY", "the United Kingdom", "cote d'ivoire"]],
  [["德国", "Royaume-Uni", "Elfenbeinküste"]],
  [["Germany", "GBR", "Ivory Coast"]],
])("countries join by %j", async (keys) => {
  expect((await keyed(...keys).join("countries")).column("iso3")).toEqual(["DEU", "GBR", "CIV"]);
});

test("a name that fits two countries joins to neither", async () => {
  const joined = await keyed("Congo", "Korea, South", "Peru", "World").join("countries");
  expect(joined.column("iso3")).toEqual(["KOR", "PER"]);
  expect(joined).toMatchObject({ unmatched: ["Congo", "World"], ambiguous: ["Congo"] });
  expect(problems.at(-1)).toMatch(/left out 2 rows.*several matches for 1 key/);
});

test("the key column is found among measures that happen to be codes", async () => {
  const { ds } = await open("rank,where\n4,France\n8,Spain\n12,Atlantis");
  expect((await ds.join("countries")).column("iso2")).toEqual(["FR", "ES"]);
});

test("two columns that match equally well need a choice", async () => {
  const { ds } = await open("from,to\nFRA,ESP\nITA,DEU");
  const { choices } = await ds.join("countries").catch((error) => error);
  expect(choices.map(({ options }) => options)).toEqual([{ on: ["from"] }, { on: ["to"] }]);
  expect((await ds.join("countries", choices[1].options)).column("iso2")).toEqual(["ES", "DE"]);
});

test("counties join by code, by name and state, or by two codes", async () => {
  const fips = async (ds: ReturnType<typeof keyed>, on?: string[]) =>
    (await ds.join("us-counties", { on, prefix: "c_" })).column("c_fips");
  expect(await fips(keyed(1001, "0500000US06037"))).toEqual(["01001", "06037"]);
  const names = keyed(
    "Washington County, OR",
    "Saint Louis city, Missouri",
    "Dona Ana",
    "Washington",
  );
  expect(await fips(names)).toEqual(["41067", "29510", "35013"]);
  expect(await fips(datasets.add("two", [{ s: 6, c: 37 }]), ["c", "s"])).toEqual(["06037"]);
  expect(await fips(datasets.add("two", [{ s: 6, c: 37 }]), ["s", "c"])).toEqual(["06037"]);
});

test("a city's namesakes are never passed over quietly", async () => {
  const joined = await keyed("Paris", "Paris, Texas", "Springfield", "munchen").join("cities");
  expect(joined.column("country")).toEqual(["FR", "US", "DE"]);
  expect(joined).toMatchObject({ assumed: ["Paris"], ambiguous: ["Springfield"] });
  expect(problems.at(-1)).toContain("largest city for 1 name");
});

test("datasets join without regard to case, accents and zeros, but not to repeated keys", async () => {
  const other = datasets.add("other", [
    { code: "007", v: 1 },
    { code: "Évry", v: 2 },
    { code: "x", v: 3 },
    { code: "x", v: 4 },
    { code: null, v: 5 },
  ]);
  const joined = await keyed("7", "EVRY", "x", null).join(other, { on: "key", to: "code" });
  expect(joined.column("v")).toEqual([1, 2]);
  expect(joined).toMatchObject({ matched: 2, unmatched: ["x", null], ambiguous: ["x"] });
});

test("joining twice to the same points makes arcs", async () => {
  const { ds: flights } = await open(sample("flights.csv"));
  const { ds: airports } = await open(sample("airports.csv"));
  const from = await flights.join(airports, { on: "origin", prefix: "from_" });
  const [row] = (await from.join(airports, { on: "destination", prefix: "to_" })).objects();
  expect(row?.geometry).toEqual(
    geo.arc([row?.from_longitude, row?.from_latitude], [row?.to_longitude, row?.to_latitude]),
  );
});

test("mistakes name the nearest right thing", async () => {
  await expect(keyed("FR").join("country")).rejects.toThrow('Did you mean "countries"?');
  await expect(keyed("FR").join("countries", { on: "kye" })).rejects.toThrow('"key"');
  expect(() => geo.bounds(keyed("FR").join("countries"))).toThrow("await");
});

test("places are found once the code has named geo.place", async () => {
  await geoAdapter.prepare?.('geo.place("Lyon")');
  expect(geo.place("lyon").center.map(Math.round)).toEqual([5, 46]);
  expect(geo.place("France").bounds.map(Math.round)).toEqual([-5, 41, 10, 51]);
  const lands = ["Japan", "Malaysia", "Russia", "United States", "Alaska"];
  expect(lands.map((name) => geo.place(name).bounds.map(Math.round))).toEqual([
    [124, 24, 146, 46],
    [100, 1, 119, 7],
    [27, 41, 190, 82],
    [-125, 25, -67, 49],
    [172, 51, 230, 71],
  ]);
  expect(geo.place("Portland, ME").name).toBe("Portland, ME");
  expect(geo.place("Georgia")).toMatchObject({
    kind: "country",
    alternatives: ["Georgia (us-state)"],
  });
  expect(() => geo.place("Atlantis X")).toThrow("No continent, country");
});

test("a table pasted from Wikipedia is read and joined despite its footnote marks", async () => {
  const { ds } = await datasetsBench().open(
    "Country\tPeople\tAs of\nChina[a]\t1,411,750[4][note 2]\t31 Dec 2022[5]\nPeru\t33,000\t1 Jul 2023",
  );
  expect(ds.data.rows[0]).toEqual(["China[a]", 1_411_750, Date.UTC(2022, 11, 31)]);
  expect((await ds.join("countries")).column("iso3")).toEqual(["CHN", "PER"]);
});
