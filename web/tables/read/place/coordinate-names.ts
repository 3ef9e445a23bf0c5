/** Finds coordinate columns by their names. */

import { folded } from "../../wording.ts";
import type { ColumnPair, Location, ReadOptions } from "../options.ts";

type Axis = keyof ColumnPair;

const words = (list: string) => folded(list).split(/\s+/);

/** Longer words first, since they are also looked for at either end of a compound. */
const WORDS: Record<Axis, string[]> = {
  lat: words(`latitudine latitude latitud lattitude breitengrad breite breedtegraad breddegrad
    breddgrad szerokość šířka szélesség leveysaste enlem lintang широта πλάτος 纬度 緯度 北緯 위도
    العرض lati lat`),
  lon: words(`longitudine longitude longitud longtitude längengrad laengengrad länge laenge
    lengtegraad længdegrad lengdegrad längdgrad długość délka hosszúság pituusaste boylam bujur
    долгота довгота μήκος 经度 經度 経度 東経 경도 الطول longi long lng lon`),
};
const PLANE: Record<Axis, string[]> = {
  lat: words("y ycoord coordy ycoordinate northing hochwert nordwert y坐标 y座標"),
  lon: words("x xcoord coordx xcoordinate easting rechtswert ostwert x坐标 x座標"),
};

const ORIGIN =
  /start|orig|from|source|src|pickup|depart|\bdep\b|begin|home|\b(von|o|a|1)\b|起|出发|出発/;
const DESTINATION =
  /\bend|dest|\bto\b|target|dst|drop|arriv|\barr\b|stop|work|ziel|\b(nach|d|b|2)\b|终|終|到|目的/;

export interface NamedPair extends ColumnPair {
  /** What the two names share besides the axis, such as "pickup". */
  label: string;
  /** Named x and y, which need not be on the globe at all. */
  plane: boolean;
}

function parseName(name: string) {
  const spaced = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/^[xy](?=gcs|wgs|utm|etrs|koord)/i, "$& ");
  const tokens: string[] = folded(spaced).match(/\p{L}+|\d+/gu) ?? [];
  const found = (axis: Axis, at: number, rest: string, how: "word" | "compound" | "plane") => {
    return { name, axis, how, label: tokens.with(at, rest).join(" ").replace(/ +/g, " ").trim() };
  };
  const [lat, lon] = (["lat", "lon"] as const).map((axis) =>
    tokens.findIndex((token) => WORDS[axis].includes(token)),
  ) as [number, number];
  if (lat >= 0 && lon >= 0) return [];
  if (lat >= 0 || lon >= 0)
    return [found(lat >= 0 ? "lat" : "lon", Math.max(lat, lon), "", "word")];
  return (["lat", "lon"] as const).flatMap((axis) =>
    tokens.flatMap((token, at) => {
      if (PLANE[axis].includes(token)) return [found(axis, at, "", "plane")];
      const word = WORDS[axis].find((one) => token.startsWith(one) || token.endsWith(one));
      return word ? [found(axis, at, token.replace(word, ""), "compound")] : [];
    }),
  );
}

/** The likeliest pair first. */
function namedPairs(names: readonly string[]): NamedPair[] {
  const parsed = names.flatMap(parseName);
  const lats = parsed.filter(({ axis }) => axis === "lat");
  const lons = parsed.filter(({ axis }) => axis === "lon");
  const pairs = lats.flatMap(({ name, label, how }) => {
    const plane = how === "plane";
    const partner = lons.find(
      (lon) => lon.label === label && lon.name !== name && (lon.how === "plane") === plane,
    );
    return partner ? [{ lat: name, lon: partner.name, label, plane }] : [];
  });
  const [lat, lon] = [lats, lons].map((side) => side.find(({ how }) => how === "word"));
  if (lat && lon && pairs.every(({ plane }) => plane)) {
    pairs.push({ lat: lat.name, lon: lon.name, label: "", plane: false });
  }
  const rank = ({ plane, label }: NamedPair) => Number(plane) * 2 + Number(label !== "");
  return pairs.sort((a, b) => rank(a) - rank(b));
}

const MEASURE =
  /\b(rates?|ratio|share|pct|percent|score|index|price|cost|err|error|sd|std|var|variance|delta|diff|offset|size|speed|vel|velocity|acc|accel|acceleration|force|scale|count|values?|axis|px|pixels?|term|range|uncertainty)\b/;

/** Without the pairs that measure something else, such as `x_rate` and `y_rate`. */
export function pairsIn(columns: readonly { name: string }[], options: ReadOptions = {}) {
  const pairs = namedPairs(columns.map(({ name }) => name));
  return options.plainCells ? pairs : pairs.filter(({ label }) => !MEASURE.test(label));
}

/** Eastings and northings are metres or feet, however small they are. */
export function isGridPair({ lon }: ColumnPair): boolean {
  return /easting|rechtswert|ostwert/i.test(lon);
}

export function originAndDestination(pairs: NamedPair[]): [NamedPair, NamedPair] | undefined {
  const to = pairs.find(({ label }) => DESTINATION.test(label));
  const from = pairs.find((pair) => pair !== to && ORIGIN.test(pair.label));
  return from && to ? [from, to] : undefined;
}

/** The columns to read as degrees, in which 48,137 is never forty-eight thousand. */
export function coordinateColumns(named: ColumnPair[], chosen?: Location): Set<string> {
  let pairs: ColumnPair[] = [];
  if (!chosen) pairs = named;
  else if (chosen.kind === "point") pairs = [chosen];
  else if (chosen.kind === "flow") pairs = [chosen.from, chosen.to];
  return new Set(pairs.flatMap(({ lon, lat }) => [lon, lat]));
}
