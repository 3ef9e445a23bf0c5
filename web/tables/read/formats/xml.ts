/** KML and GPX, which are always in degrees. */

import { type Folder, kmlWithFolders, type Root } from "@tmcw/togeojson";
import { DOMParser } from "@xmldom/xmldom";
import { mapKeys, mapValues, omitBy } from "es-toolkit";
import type { Feature, Geometry } from "geojson";
import { factError } from "../../codes.ts";
import { counted } from "../../wording.ts";
import { note } from "../notes.ts";
import { damaged, type Request, type Source } from "../source.ts";
import { readGpx, timeSpan } from "./gpx.ts";
import { layerOf } from "./layer.ts";
import { shapeOfParts, TYPES } from "./simple-features.ts";

type Placemark = Feature<Geometry | null>;

/** How another program drew it, and what belongs to single points of a line. */
const NO_COLUMN =
  /^(style(Url|Hash|MapHash)|(icon|label|stroke|fill)-.*|stroke|fill|coordinateProperties)$/;
/** Marks the names of a file's own data, which the library puts among those of its styles. */
const OWN = "data:";

function tidied({ id, geometry, properties }: Placemark, more: object, pinned: Request["pinned"]) {
  const { timespan, ...rest } = properties ?? {};
  const kept = omitBy({ ...rest, ...timespan }, (_, name) => NO_COLUMN.test(String(name)));
  const cells = mapValues(kept, (cell) => (cell?.["@type"] === "html" ? cell.value : cell));
  const named = mapKeys(cells, (_, name) => String(name).replace(OWN, ""));
  // KML has one element for several shapes, whether of one kind or not.
  const parts = geometry?.type === "GeometryCollection" && geometry.geometries;
  const shape = parts ? shapeOfParts(TYPES.polygons, parts) : geometry;
  const span = timeSpan([properties?.coordinateProperties?.times].flat(2), pinned);
  return { type: "Feature", id, geometry: shape, properties: { ...more, ...span, ...named } };
}

function placemarksIn({ children }: Root | Folder, path: string[]): [Placemark, string][] {
  return children.flatMap((child): [Placemark, string][] =>
    child.type === "folder"
      ? placemarksIn(child, [...path, String(child.meta.name ?? "")])
      : [[child, path.join(" / ")]],
  );
}

/** The library knows elements only without a prefix, and positions only without spaces in them. */
function plain(text: string): string {
  const own = /xmlns:(\w+)=["'][^"']*(?:\/kml\/[\d.]+|\/GPX\/1\/\d)["']|<(\w+):(?:kml|gpx)\b/g;
  const prefixes = [...text.matchAll(own)].map(([, declared, root]) => declared ?? root);
  const bare = prefixes[0]
    ? text.replace(new RegExp(`(</?)(${prefixes.join("|")}):`, "g"), "$1")
    : text;
  return bare.replace(/<coordinates>[^<]*/g, (list) =>
    list.replace(/\s+/g, " ").replace(/ ?, ?/g, ","),
  );
}

function parse(text: string) {
  // Real files use prefixes that they never declare, and only a broken structure matters.
  const xmlns = Object.fromEntries(
    [...text.matchAll(/[<\s](\w+):\w+[\s=>]/g)].map(([, prefix]) => [prefix, `urn:${prefix}`]),
  );
  try {
    return new DOMParser({ xmlns, onError() {} }).parseFromString(text.trimStart(), "text/xml");
  } catch (cause) {
    throw damaged("XML", cause);
  }
}

export function read(text: string, { notes, pinned }: Request): Source {
  if (!/<\/(\w+:)?(kml|gpx)>/.test(text.slice(-4096))) throw damaged("XML");
  const document = parse(plain(text));
  if (document.documentElement?.localName === "gpx")
    return readGpx(document.documentElement, pinned);
  const textFields = [...document.getElementsByTagName("SimpleField")]
    .filter((field) => /^(xsd:)?string$/.test(field.getAttribute("type") ?? ""))
    .map((field) => field.getAttribute("name") ?? "");
  for (const tag of ["Data", "SimpleData", "SimpleField"]) {
    for (const element of [...document.getElementsByTagName(tag)]) {
      element.setAttribute("name", OWN + (element.getAttribute("name") ?? ""));
      // The library takes an empty number for 0, and rounds a long one.
      if (tag === "SimpleField" && element.getAttribute("type") !== "bool")
        element.setAttribute("type", "string");
    }
  }
  const all = placemarksIn(kmlWithFolders(document), []);
  const placemarks = all.filter(([{ properties }]) => !properties?.["@geometry-type"]);
  const links = document.getElementsByTagName("NetworkLink").length;
  if (placemarks.length === 0 && links > 0) throw factError("links-only");
  const left = links + document.getElementsByTagName("GroundOverlay").length;
  if (left > 0)
    notes.push(note("overlays-left-out", { items: counted(left, "item"), count: left }));
  const rows = placemarks.map(([placemark, folder]) =>
    tidied(placemark, folder ? { folder } : {}, pinned),
  );
  // Formats 1 and 2 stored readings without the attribute.
  const wantsId = pinned?.some(({ name }) => name === "id") ?? true;
  if (!wantsId || rows.some(({ properties }) => "id" in properties))
    for (const row of rows) row.id = undefined;
  return { format: "kml", parts: [{ ...layerOf(rows), textFields }] };
}
