import { expect, test } from "vitest";
import { datasetsBench } from "../tables/bench.ts";

const lines = (head: string, count: number, row: (at: number) => unknown[]) =>
  [head, ...Array.from({ length: count }, (_, at) => row(at).join())].join("\n");
const spot = (at: number) => [(at * 7.31) % 20, 40 + ((at * 3.77) % 10)];

async function drawn(text: string, options?: object) {
  const bench = datasetsBench();
  const { ds } = await bench.open(text);
  const result = await bench.geo.draw(ds, options);
  const source = bench.sources[bench.layers.get(result.layers[0]).source];
  return { ...bench, ds, result, rows: bench.datasets.get(bench.describeSource(source).dataset) };
}

test.each([
  [lines("id,lon,lat", 30, (at) => [at, ...spot(at)]), { kind: "points", title: "Table" }],
  [lines("lon,lat,shop", 30, (at) => [...spot(at), "ab"[at % 2]]), { kind: "categories" }],
  [lines("lon,lat,year,deaths", 30, (at) => [...spot(at), 1990 + at, at ** 2]), { size: "deaths" }],
  [lines("lon,lat", 9000, (at) => spot(at % 500)), { kind: "bins", color: "count" }],
  ["land,rate\nBayern,2\nHessen,3\nBremen,9", { join: "regions", kind: "choropleth" }],
  ["zip,v\n10001,1.5\n94103,2", { join: "postcodes", kind: "points" }],
  ["city,state,v\nParis,TX,1\nPortland,ME,3\nSalem,OR,2", { join: "cities", drawn: 3 }],
  ["county,state,v\nAdams,CO,1\nAdams,OH,3\nKern,CA,2", { join: "us-counties", drawn: 3 }],
  ["name,v\nGeorgia,1\nTexas,3\nOhio,2", { join: "us-states" }],
  ["to,from,n\nJFK,LHR,5\nLHR,NRT,9\nCDG,JFK,1", { kind: "flows", from: "from", on: ["to"] }],
  ["iso,year,v\nFRA,2019,1\nFRA,2020,2\nPER,2020,5", { filter: { year: 2020 }, title: "V, 2020" }],
  ["country,people\nPeru,3\nChile,2\nNarnia,1", { unmatched: ["Narnia"], drawn: 2 }],
])("it chooses the map and the places of table %#", async (text, wanted) => {
  expect((await drawn(text)).result).toMatchObject(wanted);
});

test("rows of one place are summed or counted when asked, and counts get a hint", async () => {
  const text = "country,sales\nPeru,3\nPeru,4\nChile,2\nChile,\nChile,8";
  const { result, rows, geo, ds } = await drawn(text, { op: "sum" });
  expect([rows.column("sales"), rows.column("count")]).toEqual([
    [7, 10],
    [2, 3],
  ]);
  expect(result.hints.join()).toMatch(/looks like a count/);
  expect(await geo.draw(ds, { color: false })).toMatchObject({ color: "count", op: "count" });
});

test("both signs, or a middle, give two hues that meet there", async () => {
  const text = lines("lon,lat,change", 50, (at) => [...spot(at), at * 0.37 - 6]);
  const { result, geo, ds } = await drawn(text);
  expect(result).toMatchObject({ ramp: "puor", breaks: [-5, 0, 5, 10] });
  expect((await geo.draw(ds, { middle: 3 })).breaks).toContain(3);
  expect((await geo.draw(ds, { middle: null, classes: 3 })).breaks).toHaveLength(2);
});

test("classes of whole numbers have whole, round breaks by any method", async () => {
  const { geo, datasets } = datasetsBench();
  const breaks = (values: number[], method: string) => {
    const ds = datasets.add(
      "t",
      values.map((v) => ({ v })),
    );
    return geo.colors(ds, "v", { method })[2].slice(3).filter(Number.isFinite);
  };
  expect(breaks([1, 2, 3, 4, 5, 7], "equal")).toEqual([3, 4, 5, 6]);
  expect(breaks([0, 700, 1234], "equal")).toEqual([250, 500, 750, 1000]);
  expect(breaks([1, 2, 3], "round")).toEqual([2, 3]);
  for (const method of ["round", "quantile", "natural"])
    expect(breaks([1, 2, 4, 9, 11, 30, 31], method).every(Number.isInteger)).toBe(true);
});

test("shapes that were only opened give way to the table that is joined to them", async () => {
  const square = (x: number) => `"POLYGON((${x} 0,${x + 1} 0,${x + 1} 1,${x} 1,${x} 0))"`;
  const { open, geo, layers } = await drawn(`ward,wkt\nN,${square(0)}\nS,${square(2)}`);
  const { ds } = await open("ward,turnout\nS,40.5\nN,61", {}, "votes.csv");
  expect(await geo.draw(ds)).toMatchObject({ join: "table", color: "turnout" });
  expect([...layers.keys()]).toEqual(["votes", "votes-outline"]);
});

test("a mistake names its cause and leaves the drawing as it was", async () => {
  const { geo, ds, layers, open } = await drawn("lon,lat,rate,name\n1,2,3,a\n4,5,6,b");
  const before = structuredClone([...layers.values()]);
  for (const [options, words] of [
    [{ color: "ratte" }, 'Did you mean "rate"'],
    [{ size: "name" }, "holds text"],
    [{ kind: "choropleth" }, "geo.count"],
    [{ filter: { rate: { min: 99 } } }, "passes the filter"],
    [{ filter: () => true }, "ds.filter"],
    [{ breaks: ["a"] }, "array of numbers"],
    [{ lable: "name" }, 'Did you mean "label"?'],
    [{ kind: "chloropleth" }, 'Did you mean "choropleth"?'],
    [{ classes: 99 }, "geo.draw: classes must be a whole number from 1 to 50"],
  ] as const)
    await expect(geo.draw(ds, options)).rejects.toThrow(words);
  const plain = await open("id,item,n\n1,soap,4\n2,rope,6", {}, "stock.csv");
  await expect(geo.draw(plain.ds)).rejects.toThrow("No column holds coordinates");
  expect([...layers.values()]).toEqual(before);
});

test("a date is labelled as its day", async () => {
  const { rows, layers } = await drawn("lon,lat,seen\n1,2,2024-05-31\n4,5,", { label: "seen" });
  const [, [, name]] = layers.get("table-label").layout["text-field"];
  expect(rows.column(name)).toEqual(["2024-05-31", null]);
});

test("geo.shown has the place, value and colour of each mark that passes the layer's filter", async () => {
  const { geo, layers } = await drawn("iso,rate\nPER,3\nCHL,\nBOL,9\nXXX,1", { breaks: [5] });
  const marks = async () => (await geo.shown("table")).data.rows;
  expect(await marks()).toEqual([
    ["Peru", 3, "rgba(254,228,191,1)"],
    ["Chile", null, "rgba(200,200,200,1)"],
    ["Bolivia", 9, "rgba(127,0,0,1)"],
  ]);
  layers.get("table").filter = ["==", ["get", "iso"], "BOL"];
  expect(await marks()).toHaveLength(1);
});

const HOURS = lines("country,at,v", 16, (at) => [
  ["Peru", "Chile"][at % 2],
  `2020-11-10T${10 + (at >> 1)}:00:00-05:00`,
  at,
]);

test.each([
  [undefined, [14, 15], "V, 2020-11-10 17:00"],
  ["2020-11-10T11:00:00", [2, 3], "V, 2020-11-10 11:00"],
  ["2020-11-10T11:00:00-05:00", [2, 3], "V, 2020-11-10 11:00 UTC-05"],
  ["2020-11-10T16:00:00+00:00", [2, 3], "V, 2020-11-10 16:00 UTC"],
  [{ min: "2020-11-10T16:00+00:00", max: "2020-11-10 11:30" }, [2, 3], "V"],
])("a time with an offset is a moment, and any other is on the clock: %j", async (at, v, title) => {
  const { rows, result } = await drawn(HOURS, { color: "v", ...(at && { filter: { at } }) });
  expect([rows.column("v"), result.title]).toEqual([v, title]);
});

test("only the rows that pass the filter count as unmatched", async () => {
  const text = "country,year,v\nPeru,2019,1\nNarnia,2019,2\nPeru,2020,3\nChile,2020,4\nOz,2020,5";
  const { result } = await drawn(text, { join: "countries", filter: { year: 2020 } });
  expect(result.unmatched).toEqual(["Oz"]);
});
