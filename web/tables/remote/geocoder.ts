/** Asks a geocoder that answers in GeocodeJSON, as Photon and Nominatim do, one text at a time. */

import { delay, uniq } from "es-toolkit";
import { factError } from "../codes.ts";
import { onEarth } from "../columns/geometry.ts";
import type { Candidate } from "./services.ts";

export const PHOTON = "https://photon.komoot.io/api";
const LONGEST_TEXT = 200;
const MOST_TEXTS = 20_000;
/** Photon's public server bans heavy use, and names no figure. */
const MOST_FOR_PHOTON = 1000;
const CANDIDATES = "5";
const PAUSE_MS = 1000;
const RETRY_SECONDS = [5, 20];
const LONGEST_WAIT_SECONDS = 60;
const ANSWER_MS = 30_000;

/** As a text is shown and sent: on one line, and with nothing in it that cannot be seen. */
export const asSent = (text: string): string =>
  text
    .replace(/(?![\t\n\r])[\p{C}\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(/\s+/g, " ")
    .slice(0, LONGEST_TEXT)
    .trim()
    .toWellFormed();

/** For what came from run code. */
export function checkedTexts(texts: unknown): string[] {
  if (!Array.isArray(texts)) throw new TypeError("A geocoder takes a list of texts.");
  if (texts.length > MOST_TEXTS)
    throw factError("too-many-addresses", { count: texts.length, most: MOST_TEXTS });
  return Array.from(texts, (text) => asSent(String(text)));
}

/** The address that is asked, but for its `q`. A path that ends in /search is Nominatim's. */
export function endpointOf(service: string, count: number): URL {
  if (!/^https?:\/\//i.test(service) || !URL.canParse(service)) throw factError("not-an-address");
  const url = new URL(service);
  if (url.host === new URL(PHOTON).host && count > MOST_FOR_PHOTON)
    throw factError("too-many-for-photon", { count, most: MOST_FOR_PHOTON });
  if (url.pathname === "/") url.pathname = "/api";
  const isNominatim = /\/search(\.php|\/)?$/.test(url.pathname);
  // Local names are those that an address is most often written with.
  const own = isNominatim ? { format: "geocodejson", addressdetails: "1" } : { lang: "default" };
  for (const [name, value] of Object.entries({ ...own, limit: CANDIDATES }))
    if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  return url;
}

function candidateOf(feature: unknown): Candidate | [] {
  const { properties, geometry } = Object(feature);
  const said = Object(properties?.geocoding ?? properties);
  const text = (name: string): string => asSent(String(said[name] ?? ""));
  const [lon, lat] = Array.isArray(geometry?.coordinates) ? geometry.coordinates : [];
  if (typeof lon !== "number" || typeof lat !== "number" || !onEarth(lon, lat)) return [];
  const [west, north, east, south] = Array.isArray(said.extent) ? said.extent : [];
  const bounds: Candidate["bounds"] = [west, south, east, north];
  return {
    center: [lon, lat],
    bounds: bounds.every(Number.isFinite) ? bounds : undefined,
    ...{ type: text("type"), name: text("name"), street: text("street") },
    ...{ number: text("housenumber"), postcode: text("postcode") },
    towns: uniq(["city", "district", "locality", "county"].map(text).filter(Boolean)),
    ...{ state: text("state"), country: text("country") },
  };
}

/** By host, when it may next be asked. It outlasts a job, so that many small ones are no faster. */
const nextTurn = new Map<string, number>();

async function inTurn(url: URL, signal: AbortSignal): Promise<Response> {
  const { host, hostname } = url;
  const at = Math.max(Date.now(), nextTurn.get(host) ?? 0);
  const isOwnMachine = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);
  nextTurn.set(host, at + (isOwnMachine ? 0 : PAUSE_MS));
  await delay(at - Date.now(), { signal });
  const options = { credentials: "omit", referrerPolicy: "origin", redirect: "manual" } as const;
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]);
  return fetch(url, { ...options, signal: inTime }).catch(() => {
    signal.throwIfAborted();
    throw factError("geocoder-silent", { host });
  });
}

export async function geocode(endpoint: URL, text: string, signal: AbortSignal) {
  const url = new URL(endpoint);
  const { host } = url;
  url.searchParams.set("q", text);
  let response = await inTurn(url, signal);
  for (const retry of [...RETRY_SECONDS, Infinity]) {
    if (response.status !== 429 && response.status !== 503) break;
    const told = Number(response.headers.get("retry-after") ?? NaN);
    const seconds = told >= 0 && retry < Infinity ? told : retry;
    if (seconds > LONGEST_WAIT_SECONDS) throw factError("geocoder-busy", { host });
    nextTurn.set(host, Math.max(nextTurn.get(host) ?? 0, Date.now() + seconds * 1000));
    response = await inTurn(url, signal);
  }
  if (response.status >= 400)
    throw factError("address-failed", { host, status: String(response.status) });
  const { features } = Object(await response.json().catch(() => signal.throwIfAborted()));
  if (!Array.isArray(features)) throw factError("not-a-geocoder", { host });
  return features.slice(0, Number(CANDIDATES)).flatMap(candidateOf);
}
