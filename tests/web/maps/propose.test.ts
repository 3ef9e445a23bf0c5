import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { datasetsBench } from "../tables/bench.ts";

/** Rows are parted by " | ". Gives each mark as "place value", or the question's choices. */
async function drawn(rows: string, options?: object) {
  const { open, geo } = datasetsBench();
  const { ds } = await open(rows.replaceAll(" | ", "\n"));
  const draw = async (options?: object) => {
    const result = await geo.draw(ds, options);
    const shown = (await geo.shown(result.id)).objects();
    return {
      result,
      shown,
      marks: shown.map(({ place, value }) => `${place} ${value}`).join(", "),
    };
  };
  try {
    return { ...(await draw(options)), draw };
  } catch (error) {
    if (!error.choices) throw error;
    return { question: error.message, choices: error.choices, draw };
  }
}

describe("places", () => {
  test.each([
    [
      "a name beside a number of another list",
      "num,Provincia,v | 2,Albacete,1.5 | 5,Ávila,2.5 | 6,Badajoz,3.5",
      "Albacete 1.5, Ávila 2.5, Badajoz 3.5",
    ],
    [
      "a number beside the names",
      "Bundesland,BundeslandId,v | Hamburg,02,1.5 | Hessen,06,2.5 | Bayern,09,3.5",
      "Hamburg 1.5, Hessen 2.5, Bayern 3.5",
    ],
    [
      "states whose codes are also countries'",
      "city,state,v | Reno,NV,1.5 | Tulsa,OK,2.5 | Yuma,AZ,3.5 | Berlin,DE,4.5 | Toronto,CA,5.5",
      "Reno 1.5, Tulsa 2.5, Yuma 3.5",
    ],
    [
      "a state that is called like its country",
      "municipio,entidad,v | Zapopan,Jalisco,1.5 | Guasave,Sinaloa,2.5 | Celaya,Guanajuato,3.5 | Nogales,Estado de México,4.5",
      "Zapopan 1.5, Guasave 2.5, Celaya 3.5",
    ],
    [
      "provinces that were redrawn",
      "provincia,v | Cagliari,1.5 | Torino,2.5 | Cuneo,3.5 | Asti,4.5",
      "Turin 2.5, Cuneo 3.5, Asti 4.5",
    ],
    [
      "provinces that stand for their region",
      "regione,v | Veneto,1.5 | Lombardia,2.5 | Piemonte,3.5 | Liguria,4.5 | P.A. Trento,5.5",
      "Veneto 1.5, Lombardia 2.5, Piemonte 3.5, Liguria 4.5, Trento 5.5",
    ],
    [
      "a region with and without its okrugs",
      "регион,v | г. Москва,1.5 | Московская область,2.5 | Омская область,3.5 | Тюменская область,9.5 | Тюменская область без авт. округов,4.5",
      "Moscow 1.5, Moscow Oblast 2.5, Omsk 3.5, Tyumen' 4.5",
    ],
    [
      "countries with a note in brackets",
      "country,v | FRANCE (INCLUDING MONACO),1.5 | Myanmar (formerly Burma),2.5 | Peru,3.5",
      "France 1.5, Myanmar 2.5, Peru 3.5",
    ],
    [
      "counties beside their seats",
      "megye,szekhely,v | Baranya,Pécs,1.5 | Heves,Eger,2.5 | Somogy,Kaposvár,3.5",
      "Baranya 1.5, Heves 2.5, Somogy 3.5",
    ],
    [
      "two names of different places, and weights",
      "country,bag,v | Peru,60 kg,1.5 | Israel/Palestine,70 kg,2.5 | Chile,2 kg,3.5 | Cuba,1 lbs or so,4.5",
      "Peru 1.5, Chile 3.5, Cuba 4.5",
    ],
    [
      "a capital that is a province too",
      "regione,capoluogo,v | Lombardia,Milano,1.5 | Piemonte,Torino,2.5 | Lazio,Roma,3.5",
      "Lombardia 1.5, Piemonte 2.5, Lazio 3.5",
    ],
    [
      "towns that differ by an accent",
      "Stadt,v | Münster,1.5 | Munster,2.5 | Köln,3.5 | Bremen,4.5",
      "Münster 1.5, Munster 2.5, Köln 3.5, Bremen 4.5",
    ],
    [
      "a name that refutes its code",
      "fips,name,v | 06037,Los Angeles County,1.5 | 06059,Orange County,2.5 | 02016,District 16,3.5",
      "Los Angeles 1.5, Orange 2.5",
    ],
    [
      "letters that only one country's states fit",
      "state,v | AM,1.5 | BA,2.5 | PE,3.5 | RJ,4.5",
      "Amazonas 1.5, Bahia 2.5, Pernambuco 3.5, Rio de Janeiro 4.5",
    ],
    ["FIPS codes of countries", "fips,v | ES,1.5 | AS,2.5", "El Salvador 1.5, Australia 2.5"],
    [
      "Olympic codes",
      "noc,v | GER,1.5 | BRN,2.5 | SUI,3.5",
      "Germany 1.5, Bahrain 2.5, Switzerland 3.5",
    ],
    [
      "towns beside their states",
      "town,state,v | Paris,TX,1.5 | Moab,UT,2.5 | Dublin,NM,3.5",
      "Paris 1.5, Moab 2.5",
    ],
    [
      "a capital beside each country",
      "country,capital,v | Peru,Lima,1.5 | Kenya,Nairobi,2.5",
      "Peru 1.5, Kenya 2.5",
    ],
    [
      "a namesake abroad",
      "city,v | Dallas,1.5 | Houston,2.5 | Lubbock,3.5 | Paris,4.5",
      "Dallas 1.5, Houston 2.5, Lubbock 3.5",
    ],
    [
      "towns beside their provinces",
      "comune,provincia,v | Imola,Bologna,1.5 | Sassuolo,Modena,2.5 | Lodi,Palermo,3.5",
      "Imola 1.5, Sassuolo 2.5",
    ],
    [
      "a county and a city of one name",
      "county,state,v | Fairfax,VA,1.5 | Fairfax city,VA,2.5",
      "Fairfax 1.5, Fairfax 2.5",
    ],
    [
      "a total under a country's name",
      "area,v | China,9.5 | Mainland China,8.5 | Peru,1.5",
      "China 8.5, Peru 1.5",
    ],
    [
      "a region and its capital",
      "region,v | Minsk,1.5 | Minsk Region,2.5 | Brest Region,3.5 | Gomel Region,4.5",
      "City of Minsk 1.5, Minsk 2.5, Brest 3.5, Gomel 4.5",
    ],
    [
      "official and agency names",
      'country,v | Kingdom of Spain,1.5 | Congo,2.5 | DR Congo,3.5 | "Macao, China",4.5',
      "Spain 1.5, Congo 2.5, Democratic Republic of the Congo 3.5, Macao 4.5",
    ],
    [
      "a number before each name",
      "Provincias,v | 02 Albacete,1.5 | 03 Alicante/Alacant,2.5 | 05 Ávila,3.5",
      "Albacete 1.5, Alicante 2.5, Ávila 3.5",
    ],
  ])("%s", async (_, rows, marks) => expect((await drawn(rows)).marks).toBe(marks));

  test.each([
    ["small numbers", "id,v | 4,1.5 | 8,2.5 | 12,3.5"],
    ["numbers that a name does not confirm", "code,name,v | 1003,Nordheim,1.5 | 1005,Westmark,2.5"],
    [
      "row numbers, of which every other is a county of Texas",
      `id,v${Array.from({ length: 450 }, (_, at) => ` | ${at + 1},${at}.5`).join("")}`,
    ],
    ["breeds", "breed,v | Ayrshire,1.5 | Canadian,2.5 | Guernsey,3.5 | Holstein,4.5 | Jersey,5.5"],
    [
      "row numbers that some namesakes have as their codes",
      "index,NAME,v | 23,Franklin,1.5 | 43,Washington,2.5 | 64,Lincoln,3.5 | 65,Jackson,4.5",
    ],
    ["letters of two lists", "state,v | PA,1.5 | MA,2.5 | MT,3.5"],
    ["yes and no", "muestra,v | Sí,1.5 | No,2.5"],
    ["points of the compass", "region,v | North,1.5 | South,2.5 | East,3.5"],
    ["statistical regions with codes like ISO's", "nuts,v | PL22,1.5 | PL12,2.5 | PL14,3.5"],
    ["unknown towns, one in each state", "town,state,v | Nowhereton,OH,1.5 | Elsewhere,UT,2.5"],
    ["districts", "district,state,v | OH-1,OH,1.5 | OH-2,OH,2.5 | UT-1,UT,3.5 | UT-2,UT,4.5"],
    ["redrawn regions", "province,v | Gia Lai,1.5 | Lâm Đồng,2.5 | Phú Thọ,3.5 | An Giang,4.5"],
    [
      "two measures in the range of coordinates",
      "team,attack,defence | a,1.12081,1.16363 | b,2.85411,0.44942",
    ],
  ])("%s are not drawn unasked", async (_, rows) => {
    expect((await drawn(rows)).question).toBeTypeOf("string");
  });

  test("each choice can be passed back", async () => {
    const { choices, draw } = await drawn("state,v | PA,1.5 | MA,2.5 | MT,3.5");
    const firsts = [];
    for (const { options } of choices) firsts.push((await draw(options)).shown[0].place);
    expect(firsts).toEqual(expect.arrayContaining(["Pará", "Pennsylvania"]));
  });

  test("a choice of places leads to no second question", async () => {
    const { choices, draw } = await drawn(
      "state,district,n | PA,a,1 | PA,b,2 | MA,c,3 | MA,d,4 | MT,e,5 | MT,f,6",
    );
    const marks = [];
    for (const { options } of choices) marks.push((await draw(options)).marks);
    expect(marks).toContain("Pennsylvania 3, Massachusetts 7, Montana 11");
  });

  test("a province that is called like another department stays in its own", async () => {
    const { marks } = await drawn(
      "departamento,provincia,n | Loreto,Loreto,1 | Loreto,Ucayali,2 | Loreto,Maynas,4 | Puno,Puno,1 | Puno,Lampa,2 | Piura,Piura,1 | Piura,Paita,2",
      { join: "regions", country: "PE", on: "departamento", color: "n", op: "sum" },
    );
    expect(marks).toBe("Loreto 7, Puno 3, Piura 3");
  });

  test("large cities are known in other languages", async () => {
    const { marks } = await drawn("город,v | Самара,1.5 | Казань,2.5 | Лиссабон,3.5 | 武汉市,4.5");
    expect(marks).toBe("Samara 1.5, Kazan 2.5, Lisbon 3.5, Wuhan 4.5");
  });

  test("municipalities of which many are unknown are neither drawn nor offered as towns", async () => {
    const known =
      `Alingsås Arboga Arvika Avesta Boden Bollnäs Borlänge Eksjö Enköping Eslöv Fagersta
      Falkenberg Filipstad Flen Gislaved Hagfors Höganäs Hudiksvall Kalix Karlshamn Katrineholm Kiruna
      Köping Kumla Laholm Lidköping Ljungby Ludvika Lysekil Mariestad Mjölby Motala Nässjö Nybro
      Oskarshamn Piteå Ronneby Sandviken Skara Tranås`.split(/\s+/);
    const rows = (others: number) =>
      ["kommun", ...known, ...Array.from("abcdefghi".slice(0, others), (it) => `Okänd${it}`)].join(
        " | ",
      );
    expect((await drawn(rows(1))).shown).toHaveLength(40);
    const { question, choices } = await drawn(rows(9));
    expect(question).toContain('too few of the names or codes in "kommun"');
    expect(choices).toEqual([]);
  });

  test("places may be the columns, also when the drawing is changed", async () => {
    const { marks, draw } = await drawn("year,Peru,Chile,Bolivia | 2020,1,2,3 | 2021,4,5,6");
    expect(marks).toBe("Peru 4, Chile 5, Bolivia 6");
    expect((await draw({ filter: { year: 2020 } })).marks).toBe("Peru 1, Chile 2, Bolivia 3");
  });

  test("a territory with a row of its own is cut from its country", async () => {
    const west = async (rows: string) =>
      Math.min(...(await drawn(rows)).shown[0].geometry.coordinates.map(([[[lon]]]) => lon));
    expect(await west("iso3,v | NLD,1.5 | PER,2.5")).toBeLessThan(-60);
    expect(await west("iso3,v | NLD,1.5 | BES,2.5")).toBeGreaterThan(0);
  });
});

describe("rows and columns", () => {
  test.each([
    [
      "a total by its label",
      "country,sexo,n | Peru,Hombres,4 | Peru,Ambos sexos,9 | Chile,Hombres,1 | Chile,Ambos sexos,3",
      "Peru 9, Chile 3",
    ],
    [
      "a total by its arithmetic",
      "country,k,n | Peru,p,4 | Peru,q,9 | Peru,r,5 | Chile,p,1 | Chile,q,3 | Chile,r,2",
      "Peru 9, Chile 3",
    ],
    [
      "a country's own row beside its parts",
      "country,state,n | Mexico,,9 | Mexico,Sonora,4 | Mexico,Jalisco,5 | Peru,,2 | Chile,,3",
      "Mexico 9, Peru 2, Chile 3",
    ],
    [
      "the last period with values",
      "country,t,v | Peru,2020-Q4,1.5 | Peru,2021-Q1,2.5 | Peru,2021-Q2, | Chile,2020-Q4,3.5 | Chile,2021-Q1,4.5 | Chile,2021-Q2,",
      "Peru 2.5, Chile 4.5",
    ],
    [
      "years as columns, in any order",
      "country,pop_2021,pop_2022,pop_2019 | Peru,5,,3 | Chile,8,,6",
      "Peru 5, Chile 8",
    ],
    [
      "events",
      "case,state,state_area | a,Utah,219 | b,Utah,219 | c,Utah,219 | d,Ohio,116",
      "Utah 3, Ohio 1",
    ],
    ["points at one spot", "name,lat,lon,n | a,1,2,7 | b,1,2,7 | c,1,2,7 | d,3,4,9", "null 3, d 1"],
    [
      "stations by year",
      "name,lat,lon,year,v | a,1,2,2020,1.5 | a,1,2,2021,2.5 | b,3,4,2020,3.5 | b,3,4,2021,4.5",
      "a 2.5, b 4.5",
    ],
    [
      "the last day of the last month of the last year",
      "year,month,day,country,v | 2020,12,31,Peru,1.5 | 2021,1,2,Peru,2.5 | 2020,12,31,Chile,3.5 | 2021,1,2,Chile,4.5",
      "Peru 2.5, Chile 4.5",
    ],
    [
      "postcodes with one centre",
      "zip,v | 10004,1.5 | 10041,2.5 | 10271,3.5",
      "10004 1.5, 10041 2.5, 10271 3.5",
    ],
    [
      "a repeated name is no later period",
      "country,2020,2020,2020 | Peru,9,4,5 | Chile,3,1,2",
      "Peru 9, Chile 3",
    ],
    [
      "a forecast",
      "country,2010,2020,2099 | Peru,1.5,2.5,9.5 | Chile,3.5,4.5,8.5",
      "Peru 2.5, Chile 4.5",
    ],
    [
      "events of which some lack a town",
      "id,city,lat,lon | a,Erie,1,2 | b,,1,2 | c,Erie,1,2 | d,,1,2 | e,York,3,4",
      "Erie 4, York 1",
    ],
    [
      "numbers and dates that a caption among the rows made text",
      "country,den,v | Peru,31. březen 2024,1 | Peru,30. září 2024,2 | Coast,stav,celkem | Chile,31. březen 2024,3 | Chile,30. září 2024,4",
      "Peru 2, Chile 4",
    ],
    [
      "stations by day, among rows without a place",
      "day,name,lat,lon,v | 1,a,1,2,1.5 | 1,x,,,7 | 1,y,,,7 | 1,z,,,7 | 1,b,3,4,3.5 | 2,a,1,2,2.5 | 2,x,,,8 | 2,y,,,8 | 2,z,,,8 | 2,b,3,4,4.5",
      "a 2.5, b 4.5",
    ],
    [
      "years of eras as columns",
      "country,平成30年,令和元年,平成29年 | Peru,5506,5400,5600 | Chile,1373,1300,1400",
      "Peru 5400, Chile 1300",
    ],
    ["an identifier", "codigo,country,nr | 71,Peru,5 | 92,Chile,8", "Peru null, Chile null"],
  ])("%s", async (_, rows, marks) => expect((await drawn(rows)).marks).toBe(marks));

  test("numbers that may stand for kinds are shown only when chosen", async () => {
    const states = "AL AK AZ AR CA CO CT DE FL GA HI ID IL IN IA KS KY LA ME MD MA".split(" ");
    const rows = states.map((state, at) => `${state},${(at % 4) + 1}`);
    const { choices, draw } = await drawn(["state,division", ...rows].join(" | "));
    expect(choices.map(({ options }) => options.color)).toEqual(["division", false]);
    expect((await draw(choices[0].options)).shown[1]).toMatchObject({ place: "Alaska", value: 2 });
  });

  test("of categories that are amounts, the largest is shown", async () => {
    const { marks } = await drawn(
      "country,party,votes | Peru,Green,4 | Peru,Labour,90 | Chile,Green,3 | Chile,Labour,70",
    );
    expect(marks).toBe("Peru 90, Chile 70");
  });

  test("a place whose rows disagree is a problem", async () => {
    const { open, geo, problems } = datasetsBench();
    const states = "AL AK AZ AR CA CO CT DE FL GA HI ID Ca".split(" ");
    const { ds } = await open(
      ["state,rate", ...states.map((it, at) => `${it},${at}.5`)].join("\n"),
    );
    await geo.draw(ds);
    expect(problems).toEqual([expect.stringContaining("shown without a value: 1.")]);
  });

  test("a slice is named in the title", async () => {
    const { result } = await drawn(
      "country,sex,rate | Peru,Men,1.5 | Peru,Women,2.5 | Chile,Men,3.5 | Chile,Women,4.5",
    );
    expect(result).toMatchObject({ title: "Rate, sex Men", filter: { sex: "Men" } });
  });

  test("rates are put together only when asked, and a weight is offered first", async () => {
    const { choices, draw } = await drawn(
      "state,district,people,rate | Utah,A,900,10 | Utah,B,100,50 | Iowa,A,5,20 | Iowa,B,5,30",
    );
    expect(choices.map(({ options }) => options.op)).not.toContain("sum");
    expect((await draw(choices[0].options)).marks).toBe("Utah 14, Iowa 25");
    expect((await draw({ weight: null })).result.hints.join()).toContain('weight: "people"');
  });

  test("a sum has one period, and never a total beside its parts", async () => {
    const rows =
      "country,province,date,cases | Canada,Ontario,2021-01-01,1 | Canada,Quebec,2021-01-01,2 | Mexico,,2021-01-01,4 | Mexico,Sonora,2021-01-01,3 | Peru,,2021-01-01,5 | Chile,,2021-01-01,6";
    const later = rows.replace(/^.*? \| /, "").replaceAll("01-01,", "01-02,1");
    const { choices, draw } = await drawn(`${rows} | ${later}`);
    const { options } = choices.find(({ options }) => options.op === "sum");
    expect((await draw(options)).marks).toBe("Canada 23, Mexico 14, Peru 15, Chile 16");
  });

  test("a label such as Both is a total only where the figures bear that out", async () => {
    const rows =
      "state,side,n | Utah,Both,1 | Utah,Left,4 | Utah,Right,2 | Iowa,Both,2 | Iowa,Left,3 | Iowa,Right,9";
    expect((await drawn(rows, { op: "sum" })).marks).toBe("Utah 7, Iowa 14");
  });

  test("a town's number within its province is no slice", async () => {
    const rows =
      "provincia,cmun,nombre,total | Soria,1,Uno,5 | Soria,2,Dos,7 | Teruel,1,Tres,9 | Teruel,2,Cuatro,3";
    expect((await drawn(rows)).choices.map(({ options }) => options.op)).toContain("sum");
  });

  test("a file may be called like the built-in list that it needs", async () => {
    const { open, geo } = datasetsBench();
    const { ds } = await open("land,v\nBayern,2\nHessen,3\nBremen,9", {}, "regions.csv");
    expect(await geo.draw(ds)).toMatchObject({ country: "DE", drawn: 3 });
  });

  test("years as columns can be the slider's", async () => {
    const { result } = await drawn("country,2019,2020 | Peru,1.5,2.5 | Chile,3.5,4.5", {
      time: "year",
    });
    expect(result).toMatchObject({ color: "value", drawn: 4, noData: 239 });
  });
});

const WORLDS = [
  {
    header: "country",
    places: [
      ["Peru", "PER"],
      ["Kenya", "KEN"],
      ["Nepal", "NPL"],
      ["Georgia", "GEO"],
      ["Italy", "ITA"],
    ],
  },
  {
    header: "estado",
    places: [
      ["Paraná", "PR"],
      ["Pará", "PA"],
      ["Alagoas", "AL"],
      ["Santa Catarina", "SC"],
      ["Maranhão", "MA"],
    ],
  },
  {
    header: "provincia",
    places: [
      ["Almería", "4"],
      ["Badajoz", "6"],
      ["Barcelona", "8"],
      ["Burgos", "9"],
      ["Cáceres", "10"],
    ],
  },
  {
    header: "state",
    places: [
      ["Georgia", "GA"],
      ["Alabama", "AL"],
      ["Maine", "ME"],
      ["Montana", "MT"],
      ["Idaho", "ID"],
    ],
  },
];

const tables = fc.record({
  world: fc.constantFrom(...WORLDS),
  count: fc.integer({ min: 2, max: 5 }),
  keys: fc.constantFrom(["name"], ["code"], ["code", "name"], ["name", "code"]),
  years: fc.constantFrom([], [2019, 2020], [2021, 2019, 2020]),
  isWide: fc.boolean(),
  parts: fc.constantFrom([], ["Men", "Women"], ["young", "middle", "old"]),
  total: fc.constantFrom(undefined, "Total", "Insgesamt", "xyz"),
  measure: fc.constantFrom("cases", "rate", "wert"),
  hasSerial: fc.boolean(),
  order: fc.integer(),
});

test("every mark is one of the facts that a table was built from, or it asks", async () => {
  let asked = 0;
  const property = fc.asyncProperty(
    tables,
    async ({ world, count, keys, years, isWide, parts, total, measure, hasSerial, order }) => {
      const places = world.places.slice(0, count);
      const kinds = parts.length > 0 ? [...parts, total ?? []].flat() : [""];
      const periods = years.length > 0 ? years : [0];
      const partOf = (place: number, year: number, part: number) =>
        1009 * (place + 1) + 101 * (year % 10) + 7 * part ** 2;
      const factOf = (place: number, year: number, kind: string) => {
        if (kind !== total)
          return partOf(place, year, parts.indexOf(kind)) / (measure === "rate" ? 64 : 1);
        const sum = parts.reduce((sum, _, part) => sum + partOf(place, year, part), 0);
        return measure === "rate" ? sum / 256 : sum;
      };
      const wide = isWide && years.length > 0;
      const head = [
        keys.map((key) => (key === "name" || keys.length === 1 ? world.header : "code")),
        parts.length > 0 ? "kind" : [],
        wide ? years : [years.length > 0 ? "year" : [], measure].flat(),
      ].flat();
      const rows = places.flatMap(([name, code], place) =>
        kinds.flatMap((kind) => {
          const start = [keys.map((key) => (key === "name" ? name : code)), kind || []].flat();
          if (wide) return [[...start, ...years.map((year) => factOf(place, year, kind))]];
          return periods.map((year) => [...start, year || [], factOf(place, year, kind)].flat());
        }),
      );
      const [shuffled] = fc.sample(fc.shuffledSubarray(rows, { minLength: rows.length }), {
        seed: order,
        numRuns: 1,
      });
      const lines = [head, ...shuffled].map((row, at) =>
        [hasSerial ? at || "id" : [], row].flat().join(),
      );
      const { result, shown } = await drawn(lines.join("\n"));
      if (!shown) return void asked++;
      const isKnown = total && parts.length > 0 && (total !== "xyz" || measure !== "rate");
      const kind = isKnown ? total : (result.filter?.kind ?? "");
      expect(shown.length).toBeGreaterThan(0);
      for (const { place, value } of shown)
        expect(value).toBe(
          factOf(
            places.findIndex(([name]) => name === place),
            Math.max(...periods),
            kind,
          ),
        );
    },
  );
  await fc.assert(property, { seed: 29, numRuns: 200 });
  expect(asked).toBeLessThan(40);
}, 120_000);
