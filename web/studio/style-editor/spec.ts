/** What the style specification says of each kind of layer. No I/O. */

import { latest } from "@maplibre/maplibre-gl-style-spec";
import { without } from "es-toolkit";
import type { Layer } from "tabwire/maplibre";

export interface Property {
  name: string;
  part: "paint" | "layout";
  type: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  units?: string;
  values?: Record<string, unknown>;
  expression?: { interpolated: boolean; parameters: string[] };
}

export const LAYER_TYPES = Object.keys(latest.layer.type.values);

/** Shown even while they are not set. */
const PRINCIPAL =
  /^(?!icon)[a-z-]+?(?<!outline|layer|translate|gap|max|shadow|highlight|accent|rounded-corner)-(color|opacity|width|radius|height|size|field|exaggeration|intensity)$/;

export function propertiesOf(type: string): Property[] {
  const reference = latest as unknown as Record<string, Record<string, Property> | undefined>;
  return (["paint", "layout"] as const).flatMap((part) =>
    Object.entries(reference[`${part}_${type}`] ?? {})
      .filter(([name]) => name !== "visibility")
      .map(([name, property]) => ({ ...property, name, part })),
  );
}

export const valueIn = (layer: Layer, { part, name }: Property): unknown => layer[part]?.[name];

export const isPrincipal = ({ name }: Property): boolean => PRINCIPAL.test(name);

/** A slider's ends and step. Where the specification sets no end, it leaves room around `value`. */
export function rangeOf({ name, minimum, maximum, units }: Property, value: number) {
  const least = units === "degrees" ? 360 : units === "ems" ? 2 : name.endsWith("-width") ? 10 : 40;
  const room = least * 2 ** Math.max(0, Math.ceil(Math.log2((Math.abs(value) * 1.25) / least)));
  const [min, max] = [minimum ?? -room, maximum ?? room];
  return { min, max, step: max - min <= 4 ? 0.01 : max - min <= 80 ? 0.1 : 1 };
}

/** The specification's own words on a property. They are large, so they load on first use. */
export async function helpOn(type: string, { part, name }: Property): Promise<string> {
  const file = await import("@maplibre/maplibre-gl-style-spec/dist/latest.json?raw");
  return JSON.parse(file.default)[`${part}_${type}`]?.[name]?.doc ?? "";
}

export function layerTypesFor(sourceType: string | undefined): string[] {
  const ofHeights = ["hillshade", "color-relief"];
  if (sourceType === undefined) return ["background"];
  if (sourceType === "raster-dem") return ofHeights;
  if (["raster", "image", "video"].includes(sourceType)) return ["raster"];
  return without(LAYER_TYPES, "background", "raster", ...ofHeights);
}
