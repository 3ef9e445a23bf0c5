import { expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

const { datasets, geo, geoAdapter } = datasetsBench();
const keyed = (keys: unknown[], name = "key") =>
  datasets.add(
    "keys",
    keys.map((key) => ({ [name]: key })),
  );

test.each([
  [
    ["Bavaria", "Hessen", "北莱茵-威斯特法伦"],
    ["DE-BY", "DE-HE", "DE-NW"],
  ],
  [
    ["Punjab", "Sindh"],
    ["PK-PB", "PK-SD"],
  ],
  [
    ["Punjab", "Kerala"],
    ["IN-PB", "IN-KL"],
  ],
  [
    ["Aichi Prefecture", "大阪府"],
    ["JP-23", "JP-27"],
  ],
  [
    ["ON", "QC", "BC"],
    ["CA-ON", "CA-QC", "CA-BC"],
  ],
  [
    ["Catalonia", "Madrid"],
    ["ES-CT", "ES-MD"],
  ],
  [
    ["Barcelona", "Girona", "Madrid"],
    ["ES-B", "ES-GI", "ES-M"],
  ],
  [
    ["Bavaria", "Ontario", "Queensland", "Crimea"],
    ["DE-BY", "CA-ON", "AU-QLD", "UA-43"],
  ],
  [
    ["PL-MZ", "PL-12"],
    ["PL-14", "PL-12"],
  ],
])("the column %j tells its country", async (keys, codes) => {
  expect((await keyed(keys).join("regions")).column("code")).toEqual(codes);
});

test("a true tie asks for the country", async () => {
  const { choices } = await keyed(["Punjab"])
    .join("regions")
    .catch((error) => error);
  expect(choices.map(({ options }) => options.country).sort()).toEqual(["IN", "PK"]);
  expect((await keyed(["Punjab"]).join("regions", { country: "India" })).column("code")).toEqual([
    "IN-PB",
  ]);
});

test("what did not match has its nearest names, and can be settled", async () => {
  const ds = keyed(["France", "Germny", "Congo"]);
  const near = (await ds.join("countries")).nearest();
  expect([near.Germny[0], near.Congo.length]).toEqual(["Germany", 2]);
  ds.settle({ Germny: "Germany", Congo: "COD", France: "Spain" });
  expect((await ds.join("countries")).column("iso2")).toEqual(["FR", "DE", "CD"]);
});

test.each([
  ["US", [10001, 2134, "94103-1234"], ["10001", "02134", "94103"]],
  ["Germany", [1067, "D-10115"], ["01067", "10115"]],
  ["GB", ["SW1A 1AA", "m11ae", "EH1"], ["SW1A", "M1", "EH1"]],
  ["NL", ["1012 JS"], ["1012"]],
  ["JP", ["100-0001", 600_001], ["100-0001", "060-0001"]],
])("postcodes of %s are found as people write them", async (country, keys, codes) => {
  expect((await keyed(keys).join("postcodes", { country })).column("postcode")).toEqual(codes);
});

test("a zip is a postcode, and no county", async () => {
  const ds = keyed([10001], "zip");
  for (const options of [{}, { on: "zip" }])
    await expect(ds.join("us-counties", options)).rejects.toThrow('"postcodes"');
  expect((await ds.join("postcodes")).column("lon")[0]).toBeCloseTo(-74, 1);
  await expect(ds.join("postcodes", { country: "Chad" })).rejects.toThrow("no open postcodes");
});

test("counties match by today's codes and by the old ones", async () => {
  const joined = await keyed(["09110", "09003", "02063", "02261"], "fips").join("us-counties");
  expect(joined.column("name")).toEqual(["Capitol", "Hartford", "Chugach", "Valdez-Cordova"]);
  const hartford = datasets.add("p", [{ lon: -72.68, lat: 41.76 }]);
  expect((await hartford.join("us-counties", { by: "within" })).column("fips")).toEqual(["09110"]);
});

test.each([
  ["Wales", "region", "GB"],
  ["Ontario", "region", "CA"],
  ["Scotland", "region", "GB"],
  ["England", "region", "GB"],
  ["Bavaria", "region", "DE"],
  ["Gaza Strip", "region", "PS"],
  ["Europe", "continent", undefined],
  ["Geneva", "city", "CH"],
  ["Madrid", "city", "ES"],
  ["Texas", "us-state", undefined],
])("geo.place finds %s", async (name, kind, country) => {
  await geoAdapter.prepare("geo.place()");
  const place = geo.place(name);
  expect([place.kind, place.country]).toEqual([kind, country]);
});

test("geo.place lists the others", async () => {
  await geoAdapter.prepare("geo.place()");
  expect(geo.place("Ontario").alternatives).toContain("Ontario, CA (US)");
  expect(geo.place("Newcastle, UK").name).toBe("Newcastle upon Tyne");
});

test("a slash parts two spellings of one place, but not two places or a path", async () => {
  const names = ["Deutschland/Germany", "Serbia/Montenegro", "https://a.org/io/py", "Peru"];
  const ds = datasetsBench().datasets.add(
    "t",
    names.map((place) => ({ place })),
  );
  const joined = await ds.join("countries", { on: "place" });
  expect(joined.column("iso2")).toEqual(["DE", "PE"]);
  expect(joined.unmatched).toContain("Serbia/Montenegro");
});
