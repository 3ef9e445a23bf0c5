/** Converts coordinates to longitude and latitude in WGS 84, as PROJ does. */

import { factError } from "../../codes.ts";
import { type Assets, type Proj, projFor } from "./proj.ts";
import { codeIn, findSystem, searchSystems } from "./systems.ts";

/** West, south, east and north. */
export type Area = [number, number, number, number];

export interface Conversion {
  /** NaN where the system has no such place. */
  convert(x: number, y: number): [number, number];
  /** Whether its datum is WGS 84 for a map's purposes, or has a shift to it for that place. */
  isShiftKnownAt(lon: number, lat: number): boolean;
}

/** Of PROJ's `PJ_TYPE`. */
const TYPES = { geographic: 12, projected: 15, compound: 16, bound: 19 };
/** Of PROJ's other enumerations. */
const [DISCARD_IF_MISSING, PARTIAL_INTERSECTION, NEVER] = [1, 1, 2];
const [WKT1_GDAL, WKT1_ESRI, PROJ_4, EQUIVALENT] = [4, 5, 1, 2];
/** How sure PROJ is of a match. */
const [SAME_NAME, SAME_NAME_AND_MEANING] = [25, 90];
const WITHOUT_GRIDS = {
  grid_availability_use: [DISCARD_IF_MISSING],
  spatial_criterion: [PARTIAL_INTERSECTION],
};
const WGS84_RADIUS = 6_378_137;
const WRITTEN_OUT = /^(\+|\{|[A-Z_]+\s*\[)/i;

/** Only a code or a definition goes to PROJ, which would take any other words for the nearest name. */
async function create(assets: Assets, { call, context }: Proj, text: string): Promise<number> {
  const from = (one: string | undefined) => (one ? call("create", context, one) : 0);
  if (WRITTEN_OUT.test(text)) return from(text[0] === "+" ? `${text} +type=crs` : text);
  const code = codeIn(text);
  // Files and people give Esri's numbers as EPSG's, and the other way round.
  const other = code?.replace(/^\w+/, (authority) => (authority === "EPSG" ? "ESRI" : "EPSG"));
  const known = from(code) || from(other);
  if (known) return known;
  const system = await findSystem(assets, text);
  return from(system?.definition ?? system?.code);
}

function horizontalPart(proj: Proj, crs: number): number {
  const { call, context } = proj;
  return call("get_type", crs) === TYPES.compound
    ? horizontalPart(proj, call("crs_get_sub_crs", context, crs, 0))
    : call("crs_demote_to_2D", context, 0, crs);
}

function codeOf({ call, text }: Proj, crs: number): string | undefined {
  const authority = text(call("get_id_auth_name", crs, 0));
  return authority ? `${authority}:${text(call("get_id_code", crs, 0))}` : undefined;
}

/** The database's entry for a definition, if it has one, and whether they mean the same, or even say so. */
function identify(proj: Proj, crs: number) {
  const { call, context, text, integerAt, outputs } = proj;
  const matches = call("identify", context, crs, 0, 0, outputs[0]);
  const confidence = call("list_get_count", matches) && integerAt(integerAt(outputs[0]));
  const best = confidence && call("list_get", context, matches, 0);
  if (confidence >= SAME_NAME_AND_MEANING) return { entry: best, isSame: true, isExact: true };
  const code = codeOf(proj, crs);
  const entry = code ? call("create", context, code) : confidence === SAME_NAME ? best : 0;
  // Old WKT cannot say all, such as that Krovak counts south and west, or that a sphere is meant.
  const isSame = [WKT1_GDAL, WKT1_ESRI].some((form) => {
    const written = entry && call("create", context, text(call("as_wkt", context, entry, form, 0)));
    return written && call("is_equivalent_to", written, crs, EQUIVALENT);
  });
  return { entry: code || isSame ? entry : 0, isSame, isExact: false };
}

const unconvertible = (name: string) =>
  factError("crs-unconvertible", { name: JSON.stringify(name.slice(0, 80)) });

/** `meanings` has two if a definition differs from the code that it gives itself, the likelier first. */
async function lookUp(assets: Assets, given: string, definition?: string) {
  const proj = await projFor(assets);
  const { call, context, text, outputs, doubles } = proj;
  const words = given.trim();
  const found =
    (await create(assets, proj, words)) || (definition && (await create(assets, proj, definition)));
  if (!found && WRITTEN_OUT.test(words))
    throw unconvertible(/"(?:name": ?")?([^"$]+)"[,\]]/.exec(words)?.[1] ?? words);
  if (!found) {
    const name = JSON.stringify(words.slice(0, 60));
    const near = (await searchSystems(assets, words, 6)).map((one) => `${one.code} (${one.name})`);
    throw near[0] ? factError("crs-ambiguous", { name, near }) : factError("crs-unknown", { name });
  }
  const own = horizontalPart(proj, found);
  // A bound system is one that brings its own shift to WGS 84.
  const isBound = call("get_type", own) === TYPES.bound;
  const written = isBound ? call("get_source_crs", context, own) : own;
  const { entry, isSame, isExact } = identify(proj, written);
  const named = isSame ? entry : written;
  const title = text(call("get_name", named)).replace(/^unknown$/, () => words);
  const code = codeOf(proj, named);
  const name = title.slice(0, 80) + (code ? ` (${code})` : "");
  const type = call("get_type", named);
  if (type !== TYPES.projected && type !== TYPES.geographic) throw unconvertible(name);
  const hasArea = call("get_area_of_use", context, entry || written, ...outputs, 0);
  const area = hasArea && doubles()[0] !== -1000 ? (doubles() as Area) : undefined;
  const both = isSame && !(isBound && isExact) ? [entry, own] : [own, entry];
  const meanings = (isExact ? both.slice(0, 1) : both.filter(Boolean)) as [number, ...number[]];
  return { proj, meanings, name, area, isProjected: type === TYPES.projected };
}

/** The operations to WGS 84 that need no grid, the best first, under these settings of PROJ's. */
function operationsFrom({ call, context }: Proj, crs: number, settings: Record<string, number[]>) {
  const search = call("create_operation_factory_context", context, 0);
  for (const [name, values] of Object.entries({ ...WITHOUT_GRIDS, ...settings }))
    call(`operation_factory_context_set_${name}`, context, search, ...values);
  return call("create_operations", context, crs, call("create", context, "EPSG:4326"), search);
}

function radiiOf({ call, context, outputs, doubles }: Proj, crs: number): number[] {
  const ellipsoid = call("get_ellipsoid", context, crs);
  call("ellipsoid_get_parameters", context, ellipsoid, outputs[0], outputs[1], 0, 0);
  return doubles();
}

/**
 * PROJ 9.8 takes every Plate Carrée for ellipsoidal, which moves places by up to 25 km. Files are
 * written on a sphere, by all earlier versions and by Esri, unless they say otherwise.
 */
function sphericalIfPlateCarree(proj: Proj, crs: number): number {
  const { call, context, text } = proj;
  const string = text(call("as_proj_string", context, crs, PROJ_4, 0));
  if (!string.startsWith("+proj=eqc ")) return crs;
  const flat = string.replace(/ \+(datum|ellps|towgs84|a|b|rf|R)=\S+/g, "");
  return call("create", context, `${flat} +R=${radiiOf(proj, crs)[0]}`);
}

function isShiftKnown(proj: Proj, crs: number, lon: number, lat: number): boolean {
  const { call } = proj;
  const [major = 0, minor] = radiiOf(proj, crs);
  if (Math.abs(major - WGS84_RADIUS) < 3 || major === minor || Number.isNaN(lon)) return true;
  const settings = { area_of_interest: [lon, lat, lon, lat], allow_ballpark_transformations: [0] };
  return call("list_get_count", operationsFrom(proj, crs, settings)) > 0;
}

function conversionFrom(proj: Proj, crs: number, name: string): Conversion {
  const { call, context } = proj;
  // This build gives up on all routes if it cannot follow one, as for the frames of ITRF.
  const direct = () => operationsFrom(proj, crs, { allow_use_intermediate_crs: [NEVER] });
  const found =
    call("create_crs_to_crs_from_pj", context, crs, call("create", context, "EPSG:4326"), 0, 0) ||
    call("list_get", context, direct(), 0);
  const operation = found && call("normalize_for_visualization", context, found);
  if (!operation) throw unconvertible(name);
  return {
    convert: (x, y) => proj.transform(operation, x, y),
    isShiftKnownAt: (lon, lat) => isShiftKnown(proj, crs, lon, lat),
  };
}

/** `given` is a code, a name, a PROJ string, WKT or PROJJSON. Axes come in the order that GDAL writes. */
export async function conversionsFrom(assets: Assets, given: string, definition?: string) {
  const { proj, meanings, ...system } = await lookUp(assets, given, definition);
  const isEllipsoidal = given.includes("Cylindrical_Ellipsoidal");
  const conversions = meanings
    .map((crs) => (isEllipsoidal ? crs : sphericalIfPlateCarree(proj, crs)))
    .map((crs) => conversionFrom(proj, crs, system.name));
  return { ...system, conversions: conversions as [Conversion, ...Conversion[]] };
}

/** For drawing a map in that system. PROJ loads only for what is not such a string already. */
export async function projStringOf(assets: Assets, given: string) {
  if (given[0] === "+") return { definition: given, area: undefined };
  const {
    proj,
    meanings: [crs],
    name,
    area,
  } = await lookUp(assets, given);
  const { call, context, text } = proj;
  const shifts = operationsFrom(proj, call("crs_get_geodetic_crs", context, crs), {});
  const [wgs84, shift] = [
    call("create", context, "EPSG:4326"),
    call("list_get", context, shifts, 0),
  ];
  const isBound = call("get_type", crs) === TYPES.bound;
  const bound = isBound ? 0 : call("crs_create_bound_crs", context, crs, wgs84, shift);
  const stringOf = (one: number) => one && text(call("as_proj_string", context, one, PROJ_4, 0));
  const definition = stringOf(bound) || stringOf(crs);
  if (!definition) throw unconvertible(name);
  return { definition, area };
}
