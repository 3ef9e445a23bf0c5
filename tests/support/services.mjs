/**
 * Strict stand-ins, on loopback, for the services that data comes from. The real ones were never
 * reached. `node tests/support/services.mjs` starts them, and prints addresses to try.
 *
 * Photon: its docs/api-v1.md, RequestFactoryBase.java and GeoJsonFormatter.java.
 * Nominatim: the GeocodeJSON that Photon's docs point to, under `properties.geocoding`.
 * ArcGIS: Esri's "Query (Feature Service/Layer)".
 * Google Sheets: the export addresses and the redirect that its users report.
 * GISCO: the index of /distribution/v2/nuts/geojson. The shapes are made up.
 */

import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

const json = (value, status = 200) => ({ status, body: JSON.stringify(value) });
const features = (all, more) => ({ type: "FeatureCollection", features: all, ...more });
const point = (coordinates, properties) => ({
  type: "Feature",
  geometry: { type: "Point", coordinates },
  properties,
});
const unknownIn = (query, known) =>
  [...query.keys()].find((name) => !known.split(" ").includes(name));

export const SIGN_IN = `<!doctype html><html><body><form><table><tr><td>User<td>Password
<tr><td><input name="user"><td><input type="password"></table></form></body></html>`;

const BERLIN = { city: "Berlin", state: "Berlin", country: "Deutschland", countrycode: "DE" };
const house = (street, housenumber, postcode, at) =>
  point(at, { type: "house", street, housenumber, postcode, ...BERLIN });
const PLACES = [
  house("Invalidenstraße", "117", "10115", [13.3851, 52.531]),
  house("Oranienstraße", "25", "10999", [13.4205, 52.5011]),
  house("Kantstraße", "12", "10623", [13.3277, 52.5058]),
  house("Schönhauser Allee", "36", "10435", [13.4129, 52.5389]),
  point([13.4386, 52.4823], {
    type: "street",
    name: "Sonnenallee",
    ...BERLIN,
    extent: [13.425, 52.488, 13.474, 52.462],
  }),
  point([13.3889, 52.517], { type: "city", name: "Berlin", country: "Deutschland" }),
];

/** Like the real one, it offers whatever shares a word with the text. */
function matching(text) {
  const score = ({ properties: { street, name } }) => {
    const own = (street ?? name).toLowerCase();
    return text.toLowerCase().includes(own.slice(0, 6)) ? own.length : 0;
  };
  return PLACES.filter(score).sort((a, b) => score(b) - score(a));
}

function photon(query) {
  const unknown = unknownIn(
    query,
    "q lang limit debug dedupe geometry osm_tag layer include exclude lat lon zoom bbox countrycode",
  );
  if (unknown) return json({ message: `Unknown query parameter '${unknown}'.` }, 400);
  if (!query.get("q")?.trim()) return json({ message: "q parameter is required" }, 400);
  if (!/^(default|de|en|fr)$/.test(query.get("lang") ?? "en"))
    return json({ message: "Language is not supported." }, 400);
  return json(features(matching(query.get("q")).slice(0, Number(query.get("limit") ?? 15))));
}

function nominatim(query) {
  if (unknownIn(query, "q format limit addressdetails")) return json({ error: { code: 400 } }, 400);
  if (query.get("format") !== "geocodejson") return json([]);
  return json(
    features(
      matching(query.get("q")).map((it) => ({ ...it, properties: { geocoding: it.properties } })),
    ),
  );
}

const TREE_FIELDS = [
  { name: "OBJECTID", type: "esriFieldTypeOID" },
  { name: "height", type: "esriFieldTypeDouble" },
  { name: "planted", type: "esriFieldTypeDate" },
  {
    name: "kind",
    type: "esriFieldTypeSmallInteger",
    domain: {
      type: "codedValue",
      codedValues: ["Oak", "Lime"].map((name, code) => ({ name, code })),
    },
  },
];
const tree = (id) => ({
  ...point([13.3 + ((id * 37) % 199) / 1000, 52.45 + ((id * 53) % 101) / 1000], {
    ...{ OBJECTID: id, height: 5 + (id % 20), planted: Date.UTC(2000, 0, id), kind: id % 2 },
  }),
  id,
});

/** `Trees` can page, `Old` cannot, `Private` needs a token, and `Two` has two layers. */
function arcgis([, service, layer, isQuery], query, state) {
  const error = (code, message) => json({ error: { code, message, details: [] } });
  const format = query.get("f");
  if (!format) return { body: "<html><body><h2>ArcGIS REST Services Directory</h2></body></html>" };
  if (service === "Private" && query.get("token") !== "secret") return error(499, "Token Required");
  const layers = ["Trees", "Parks"]
    .slice(0, service === "Two" ? 2 : 1)
    .map((name, id) => ({ id, name }));
  if (!layer) return json({ layers });
  if (!layers[layer]) return error(400, "Invalid URL");
  const [supportsPagination, maxRecordCount] = [service !== "Old", 100];
  if (!isQuery)
    return json({
      name: "Trees",
      fields: TREE_FIELDS,
      maxRecordCount,
      supportedQueryFormats: "JSON, geoJSON, PBF",
      advancedQueryCapabilities: { supportsPagination },
    });
  const unknown = unknownIn(
    query,
    "f token where outFields outSR objectIds orderByFields resultOffset resultRecordCount returnCountOnly returnIdsOnly",
  );
  const least = /^(?:1=1|height>(\d+))$/.exec(query.get("where"));
  if (unknown || !least) return error(400, "Unable to complete operation.");
  if (query.has("resultOffset") && !supportsPagination)
    return error(400, "Pagination is not supported.");
  const ids = query.get("objectIds")?.split(",").map(Number);
  const all = Array.from({ length: state.trees }, (_, at) => tree(at * 3 + 1)).filter(
    ({ id, properties }) =>
      properties.height > Number(least[1] ?? 0) && (ids?.includes(id) ?? true),
  );
  if (query.has("returnCountOnly")) return json({ count: all.length });
  if (query.has("returnIdsOnly"))
    return json({ objectIdFieldName: "OBJECTID", objectIds: all.map(({ id }) => id) });
  if (format !== "geojson" || query.get("outFields") !== "*") return error(400, "Invalid query.");
  const offset = Number(query.get("resultOffset"));
  // With no order, none is promised from one page to the next.
  if (offset > 0 && query.get("orderByFields") !== "OBJECTID") all.reverse();
  // A page may be shorter than was asked for, with more to come.
  const size = Math.min(
    Number(query.get("resultRecordCount") ?? Infinity),
    maxRecordCount - (offset > 0 ? 7 : 0),
  );
  state.trees -= state.felled;
  const exceededTransferLimit = offset + size < all.length;
  return json(
    features(
      all.slice(offset, offset + size),
      exceededTransferLimit && { properties: { exceededTransferLimit } },
    ),
  );
}

function sheets([, id, page], query, state, url) {
  if (id === "private") return { status: 401, body: SIGN_IN };
  const isDownload =
    page === "export"
      ? query.get("format") === "csv"
      : page === "pub" && query.get("output") === "csv";
  if (!isDownload) return { body: "<!doctype html><html><body>The editor</body></html>" };
  const tab = `/sheet-${query.get("gid") ?? 0}`;
  return tab in state.files ? { status: 307, headers: { location: url + tab } } : { status: 400 };
}

/** Utrecht was NL31 until 2024, and Britain left after 2021. */
const NUTS = (year) => [
  ...["DE", "DE1", "DE11", "DE12", "DE13", "DE14", "DE2", "DE21", "DE22", "NL", "NL3", "NL32"],
  ...(year === 2024 ? ["NL35"] : ["NL31", "UK", "UKI", "UKI3"]),
  ...(year < 2016 ? [] : ["DE23"]),
  ...(year === 2024 ? ["FRY4"] : []),
];

function gisco([, year, level]) {
  if (!/^20(03|06|10|13|16|21|24)$/.test(year)) return { status: 404 };
  const shapes = NUTS(Number(year))
    .filter(({ length }) => length === Number(level) + 2)
    .map((code, at) => {
      const [x, y] =
        code === "FRY4" ? [55, -21] : [6 + (at % 4) * 2, 48 + Math.floor(at / 4) * 1.5];
      const ring = [0, 1, 2, 3, 0].map((it) => [x + (it % 3 ? 2 : 0), y + (it > 1 ? 1.5 : 0)]);
      const properties = {
        NUTS_ID: code,
        LEVL_CODE: Number(level),
        CNTR_CODE: code.slice(0, 2),
        NAME_LATN: `Region ${code}`,
      };
      return { type: "Feature", geometry: { type: "Polygon", coordinates: [ring] }, properties };
    });
  return json(features(shapes));
}

const ROUTES = [
  [/^\/api\/?$/, (_, query) => photon(query)],
  [/^\/search$/, (_, query) => nominatim(query)],
  [/^\/arcgis\/rest\/services\/(\w+)\/FeatureServer(?:\/(\d+))?(\/query)?$/, arcgis],
  [/^\/spreadsheets\/d\/(?:e\/)?([\w-]+)\/(\w+)$/, sheets],
  [/^\/nuts\/geojson\/NUTS_RG_(?:01|03|10|20|60)M_(\d+)_4326_LEVL_([0-3])\.geojson$/, gisco],
];

const FILES = {
  "/sheet-0": "country,score\nFrance,3\nSpain,5\nItaly,4\nPoland,2\n",
  "/sheet-7": "country,score\nPeru,1\nChile,2\n",
  "/login.csv": SIGN_IN,
  "/shops.csv": `shop,address,city,sales
A,Invalidenstr. 117,Berlin,10\nB,Oranienstraße 25,Berlin,20\nC,Sonnenallee 999,Berlin,30
D,Kantstraße 12,Leipzig,40\nE,Nowhere 1,Xyzzy,50\nF,Invalidenstr. 117,Berlin,60\n`,
  "/jobs.tsv": `freq,unit,geo\\TIME_PERIOD\t2022 \t2023 \n${["EU27_2020", ...NUTS(2021), "DEZZ"]
    .map((code, at) => `A,PC,${code}\t${at === 3 ? ": " : `${at}.5 b`}\t${at + 1}.3 p\n`)
    .join("")}`,
};

/**
 * `state.next` holds replies that go before any other. A POST to /state changes the state, and a GET
 * reads it. Before any path, /closed leaves out the CORS header, and /cut drops the connection midway.
 */
export async function startServices() {
  const state = { files: { ...FILES }, requests: [], next: [], trees: 250, felled: 0 };
  async function replyTo(request, path, query) {
    if (path === "/state") {
      if (request.method === "POST") Object.assign(state, await new Response(request).json());
      return json(state);
    }
    state.requests.push(request.url);
    const [pattern, route] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
    const file = path in state.files ? { body: state.files[path] } : { status: 404 };
    return state.next.shift() ?? route?.(pattern.exec(path), query, state, url) ?? file;
  }
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const [, fault, path] = /^(?:\/(closed|cut))?(\/.*)/.exec(pathname);
    const {
      status = 200,
      headers,
      body = "",
      isSilent,
    } = await replyTo(request, path, searchParams);
    if (isSilent) return;
    const cors = fault !== "closed" && { "access-control-allow-origin": "*" };
    response.writeHead(status, { "content-length": Buffer.byteLength(body), ...cors, ...headers });
    if (fault === "cut")
      response.write(body.slice(0, body.length / 2), () => response.socket.end());
    else response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, state, close: () => void server.close().closeAllConnections() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await startServices();
  const paths =
    "/api /nuts /shops.csv /jobs.tsv /spreadsheets/d/abc/edit /spreadsheets/d/private/edit /arcgis/rest/services/Trees/FeatureServer/0 /login.csv /closed/shops.csv /cut/shops.csv";
  console.log([url, ...paths.split(" ").map((path) => url + path)].join("\n"));
}
