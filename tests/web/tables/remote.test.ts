import { zipSync } from "fflate";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { checkedTexts, endpointOf, geocode, PHOTON } from "../../../web/tables/remote/geocoder.ts";
import { PLAIN_SERVICES } from "../../../web/tables/remote/plain.ts";
import { bestOf } from "../../../web/tables/remote/precision.ts";
import { SIGN_IN, startServices } from "../../support/services.mjs";
import { drawingBench } from "../maps/drawing-bench.ts";
import { open } from "./bench.ts";

let services: Awaited<ReturnType<typeof startServices>>;
let url: string;
beforeEach(async () => {
  services = await startServices();
  ({ url } = services);
});
afterEach(() => services.close());

const never = new AbortController().signal;
const ask = (text: string, path = "") => geocode(endpointOf(url + path, 1), text, never);

function bench() {
  const made = drawingBench();
  const lookUp = vi.fn(({ texts }) => Promise.all(texts.map((text) => ask(text))));
  made.parts.use({ ...PLAIN_SERVICES, geocode: lookUp });
  return { ...made, lookUp };
}

describe("data by address", () => {
  test("a refresh is one step, which a drawing and a filter follow", async () => {
    const { run, marks, undo, datasets, reloaded } = bench();
    await run(`await geo.draw(await datasets.open("${url}/spreadsheets/d/abc/edit?usp=sharing"));
      datasets.add("high", datasets.get("sheet").filter((it) => it.score > 2))`);
    const before = await marks("sheet");
    services.state.files["/sheet-0"] = "country,score\nFrance,9\nSweden,5\nItaly,4\n";
    const step = await run('await datasets.refresh("sheet")');
    expect((await marks("sheet")).map(([place, value]) => [place, value]).sort()).toEqual([
      ["France", 9],
      ["Italy", 4],
      ["Sweden", 5],
    ]);
    expect(datasets.get("high").column("country")).toEqual(["France", "Sweden", "Italy"]);

    const asked = services.state.requests.length;
    const reopened = await reloaded();
    expect(reopened.files.list()[0].address).toContain("/spreadsheets/d/abc/edit");
    await undo(step);
    expect(await marks("sheet")).toEqual(before);
    expect(services.state.requests).toHaveLength(asked);
  });

  test("a drawing says so when a refresh takes away the column that it had proposed", async () => {
    const { run, queue } = bench();
    services.state.files["/sheet-0"] = "country,rate,pop\nFrance,1.5,60\nSweden,2.5,10\n";
    await run(`await geo.draw(await datasets.open("${url}/spreadsheets/d/abc/edit"))`);
    services.state.files["/sheet-0"] = "country,pop\nFrance,60\nSweden,10\n";
    const work = { code: 'await datasets.refresh("sheet")', seconds: 50 };
    const { report } = await queue.perform({ work, by: "person", id: "refresh" });
    expect(report.problems.join()).toContain('The column "rate" is gone');
  });

  test.each([
    ["/spreadsheets/d/abc/edit#gid=7", "Peru"],
    ["/spreadsheets/u/1/d/abc/edit?gid=7", "Peru"],
    ["/spreadsheets/d/e/2PACX-1v/pubhtml", "France"],
    ["/spreadsheets/d/abc", "France"],
  ])("the sheet at %s", async (path, first) => {
    expect((await bench().datasets.open(url + path)).column("country")[0]).toBe(first);
  });

  test.each([
    ["/spreadsheets/d/private/edit", "The sheet is private"],
    ["/login.csv", "wants a sign-in"],
    ["/missing.csv", "the error 404"],
    ["/arcgis/rest/services/Private/FeatureServer/0", "wants a sign-in"],
    ["/arcgis/rest/services/Two/FeatureServer", '"/0 Trees", "/1 Parks"'],
    ["/arcgis/rest/services/Trees/FeatureServer/5", "refused: Invalid URL"],
  ])("%s names its cause", async (path, cause) => {
    await expect(bench().datasets.open(url + path)).rejects.toThrow(cause);
  });

  test.each([
    [SIGN_IN, "wants a sign-in"],
    ["<html><table><tr><th>a<th>b<tr><td>1<td>2</table></html>", "a web page in place of the file"],
    ["country,score\nFrance,3\nSpain,5\nIta", "cut off"],
    ["", "It is empty"],
    ['{"error":"quota exceeded"}', "shares no column"],
    ["Service unavailable\nTry later\n", "shares no column"],
  ])("a refresh that brings %j keeps the old data", async (body, cause) => {
    const { datasets } = bench();
    const old = await datasets.open(`${url}/sheet-0`);
    services.state.files["/sheet-0"] = body;
    await expect(datasets.refresh(old)).rejects.toThrow(cause);
    expect(datasets.get(old.id)).toBe(old);
  });

  test("a refresh keeps the file of an archive, and how it is read", async () => {
    const { datasets } = bench();
    const zipped = (day: string) =>
      zipSync({ "a.csv": Buffer.from("n,m\n1,2\n"), "b.csv": Buffer.from(`code,day\n7,${day}\n`) });
    services.state.files["/all.zip"] = zipped("25/03/2020");
    await datasets.open(`${url}/all.zip`);
    const old = await datasets.reread("b", { types: { code: "text" } });
    expect(await datasets.refresh("b")).toBe(old);
    services.state.files["/all.zip"] = zipped("01/04/2020");
    expect((await datasets.refresh("b")).data.rows).toEqual([["7", Date.UTC(2020, 3, 1)]]);
  });

  test.each([
    ["Trees/FeatureServer/0", 250],
    ["Old/FeatureServer", 250],
    ["Private/FeatureServer/0?token=secret", 250],
    ["Trees/FeatureServer/0/query?where=height>14&f=json&resultOffset=", 124],
  ])("every page of the layer %s", async (path, count) => {
    const trees = await bench().datasets.open(`${url}/arcgis/rest/services/${path}`);
    expect([trees.length, new Set(trees.column("OBJECTID")).size]).toEqual([count, count]);
    const { OBJECTID, planted, kind, geometry } = trees.objects()[0];
    expect([planted, geometry.type]).toEqual([Date.UTC(2000, 0, OBJECTID), "Point"]);
    expect(kind).toBe(OBJECTID % 2 ? "Lime" : "Oak");
  });

  test("a layer that shrinks between its pages is refused", async () => {
    services.state.felled = 5;
    const opening = bench().datasets.open(`${url}/arcgis/rest/services/Trees/FeatureServer/0`);
    await expect(opening).rejects.toThrow("of the layer's 250 rows");
  });
});

describe("addresses", () => {
  test("each text is sent once, each row says how exact it is, and a wrong town is left out", async () => {
    const { datasets, lookUp } = bench();
    const shops = await datasets.open(`${url}/shops.csv`);
    const joined = await shops.join("addresses");
    expect(lookUp.mock.calls[0][0].texts).toHaveLength(5);
    expect(joined.column("shop")).toEqual(["A", "B", "C", "F"]);
    expect(joined.column("precision")).toEqual(["house", "house", "street", "house"]);
    const label = "Kantstraße 12, 10623 Berlin, Deutschland";
    expect(joined.nearest()).toEqual({ "Kantstraße 12, Leipzig": [label], "Nowhere 1, Xyzzy": [] });
    expect(joined.source().attribution).toContain("OpenStreetMap");
    shops.settle({ "Kantstraße 12, Leipzig": label });
    expect((await datasets.get("shops").join("addresses")).length).toBe(5);
    expect(lookUp).toHaveBeenCalledOnce();
  });

  test("a drawing offers them, keeps the answers, and asks only for what a refresh adds", async () => {
    const { run, geo, datasets, lookUp, marks, reloaded } = bench();
    services.state.files["/a.csv"] = "Adresse,n\nKantstraße 12 Berlin,1\nSonnenallee Berlin,2\n";
    await run(`await datasets.open("${url}/a.csv")`);
    const { choices } = await geo.draw(datasets.get("a")).catch((error) => error);
    expect(lookUp).not.toHaveBeenCalled();
    await run(`await geo.draw("a", ${JSON.stringify(choices[0].options)})`);
    services.state.files["/a.csv"] += "Oranienstr 25 Berlin,3\n";
    await run('await datasets.refresh("a"); await geo.draw("a", {ramp: "greens"})');
    expect(lookUp.mock.calls.slice(1).map(([{ texts }]) => texts)).toEqual([
      ["Oranienstr 25 Berlin"],
    ]);
    expect(await marks("a")).toHaveLength(3);
    expect((await geo.draw("a")).tooltip).toContain("precision");

    lookUp.mockRejectedValueOnce(new Error("No."));
    services.state.files["/a.csv"] += "Invalidenstr 117 Berlin,4\n";
    await run('await datasets.refresh("a")');
    expect([datasets.get("a").length, (await marks("a")).length]).toEqual([4, 3]);
    await run('await datasets.refresh("geocoded")');
    // That bench has no geocoder.
    const reopened = await reloaded();
    await reopened.run('await geo.draw("a", {join: "addresses", color: "n"})');
    expect(await reopened.marks("a")).toHaveLength(4);
  });

  const place = {
    name: "",
    street: "",
    number: "",
    postcode: "",
    towns: [],
    state: "",
    country: "",
  };
  const main = {
    ...place,
    type: "house",
    street: "North Main Street",
    number: "12",
    towns: ["Dayton"],
  };
  test.each([
    ["12 N Main St, Dayton, OH", main, "house"],
    ["14 N Main St, Dayton", main, "street"],
    ["12 Elm Street, Dayton", main, "town"],
    ["12 Elm Street, Dayton", { ...main, street: "Oak Street" }, "town"],
    ["12 rue de Lappe, Dayton", { ...main, street: "Rue de Dunkerque" }, "town"],
    ["12 N Main St, Toledo", main, "unconfirmed"],
    ["12 London Road, Leeds", { ...main, street: "London Road", towns: ["London"] }, "unconfirmed"],
    ["Zeil 12, Frankfurt", { ...main, street: "Zeil", towns: ["Frankfurt am Main"] }, "house"],
    [
      "Tal 12, 80331 Munich",
      { ...main, street: "Tal", postcode: "80331", towns: ["München"] },
      "house",
    ],
    ["12 Elm Street, Dayton", { ...place, type: "city", name: "Dayton" }, "town"],
    ["12 Elm Street, Dayton", { ...place, type: "city", name: "Daytona Beach" }, "unconfirmed"],
    [
      "東京都港区芝公園4-2-8",
      { ...place, type: "locality", name: "芝公園", towns: ["港区"] },
      "district",
    ],
  ])("%s", (text, candidate, precision) => {
    expect(bestOf(text, [candidate]).precision).toBe(precision);
  });

  test("a street of no town is placed only if one town has it", () => {
    expect(bestOf("12 N Main St", [main]).precision).toBe("house");
    const rival = { ...main, towns: ["Toledo"] };
    expect(bestOf("12 N Main St", [main, rival]).precision).toBe("unconfirmed");
  });

  test("Nominatim's answers read as Photon's do", async () => {
    expect(await ask("Kantstraße 12", "/search")).toEqual(await ask("Kantstraße 12"));
  });

  test("a busy geocoder is tried again, but not for ever", async () => {
    const busy = { status: 429, headers: { "retry-after": "0" } };
    services.state.next = [busy, busy];
    expect(await ask("Berlin")).toHaveLength(1);
    services.state.next = [busy, busy, busy, { body: SIGN_IN }, { status: 403 }];
    for (const cause of ["takes no more", "did not answer as Photon", "the error 403"])
      await expect(ask("Berlin")).rejects.toThrow(cause);
  });

  test("another machine is asked once a second, however many ask", async () => {
    const times: number[] = [];
    vi.useFakeTimers();
    vi.stubGlobal("fetch", async () => times.push(Date.now()) && Response.json({ features: [] }));
    try {
      const endpoint = endpointOf("https://geocoder.invalid", 3);
      const all = Promise.all(["a", "b", "c"].map((text) => geocode(endpoint, text, never)));
      await vi.runAllTimersAsync().then(() => all);
      expect(times.map((time) => time - times[0])).toEqual([0, 1000, 2000]);
    } finally {
      vi.useRealTimers();
      vi.unstubAllGlobals();
    }
  });

  test("a text is sent as it is seen, and the public server is spared a long list", () => {
    expect(checkedTexts(["a\u200b\u{e0041}\n\u202e b", "x".repeat(999)])).toEqual([
      "a b",
      "x".repeat(200),
    ]);
    expect(() => endpointOf(PHOTON, 1001)).toThrow("too many for Photon");
  });
});

describe("Eurostat", () => {
  test("its TSV is read with its packed columns apart, and without its flags", async () => {
    const { ds } = await open(
      "freq,unit,sex,geo\\TIME_PERIOD\t2023 \nA,PC,T,DE11\t12.3 p\nA,PC,T,DE12\t: \nA,PC,T,DE13\t: c\nA,PC,F,DE13\t4 \n",
    );
    expect(ds.data.columns).toEqual(["freq", "unit", "sex", "geo", "2023"]);
    expect(ds.column("2023")).toEqual([12.3, null, null, 4]);
  });

  test("a drawing offers each level, and gets the year that knows its codes, with the credit", async () => {
    const { run, geo, datasets, map, marks, reloaded, files } = bench();
    await run(`await datasets.open("${url}/jobs.tsv")`);
    const { choices } = await geo.draw(datasets.get("jobs")).catch((error) => error);
    expect(choices.map(({ options }) => options.level)).toEqual([2, 1, 0]);
    await run(
      `await geo.draw("jobs", ${JSON.stringify({ ...choices[0].options, service: `${url}/nuts` })})`,
    );
    expect(services.state.requests.slice(1).map((it) => /_(\d+)_4326/.exec(it)[1])).toEqual([
      "2024",
      "2021",
    ]);
    expect(await marks("jobs")).toContainEqual(["Region NL31", 14.3, expect.any(String)]);
    expect(map.getStyle().sources.jobs.attribution).toContain("EuroGeographics");
    expect(files.list().map(({ unmatched }) => unmatched)).not.toContainEqual(
      expect.toSatisfy(Boolean),
    );
    const again = await (await reloaded()).datasets
      .get("jobs")
      .join("nuts", { service: `${url}/nuts` });
    expect([again.length, services.state.requests.length]).toEqual([10, 3]);
  });

  test("the view leaves out the regions overseas", async () => {
    const { datasets, geo, map } = bench();
    const ds = datasets.add(
      "t",
      ["DE11", "DE12", "FRY4"].map((code, n) => ({ code, n })),
    );
    expect((await geo.draw(ds, { join: "nuts", service: `${url}/nuts` })).drawn).toBe(3);
    expect(map.fitBounds.mock.lastCall[0]).toEqual([6, 48, 10, 49.5]);
  });

  test("a question after the fetch can be answered, though its run was rolled back", async () => {
    const { run, marks } = bench();
    await run(`await datasets.open("${url}/shops.csv")`);
    const choose = async (options: object) => {
      const { params } = await run(`await geo.draw("shops", ${JSON.stringify(options)})`).catch(
        (it) => it,
      );
      return JSON.parse(params.choices[0]).options;
    };
    const first = await choose({});
    expect(first).toEqual({ join: "addresses", on: ["address", "city"] });
    await run(`await geo.draw("shops", ${JSON.stringify(await choose(first))})`);
    expect((await marks("shops")).map(([, value]) => value).sort()).toEqual([20, 30, 70]);
  });

  test("a code of no year stays unmatched, and the search ends where older years know fewer", async () => {
    const { datasets } = bench();
    const ds = datasets.add(
      "t",
      ["DE23", "NL35", "DE99"].map((code) => ({ code })),
    );
    const joined = await ds.join("nuts", { service: `${url}/nuts` });
    expect([joined.unmatched, services.state.requests.length]).toEqual([["DE99"], 2]);
    await expect(ds.join("nuts", { level: 3, service: url })).rejects.toThrow("codes of NUTS 3");
    await expect(ds.join("nuts", { year: 2016, service: `${url}/none` })).rejects.toThrow(
      /_2016_.*the option year/,
    );
  });
});
