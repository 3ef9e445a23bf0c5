/** A drawing's specification, as the style's metadata keeps it. No I/O. */

import { isString, mapValues } from "es-toolkit";
import { nanoid } from "nanoid";
import { equal, type Fields, isRecord } from "../../library/runtime/compare.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { type Layer, type Style, setMetadata } from "../adapter/style.ts";
import { parsedOrNothing } from "../style/json.ts";
import type { Chosen, DrawOptions } from "./options.ts";

/** In the style's metadata. A change to what it holds needs a new format and a migration. */
export const KEY = "tabwire:drawings";
export const FORMAT = 2;
/** In a layer's metadata: the drawing that it belongs to, and as which part. */
export const TAG = "tabwire:draw";

/** The first of a drawing's parts is its main one. */
export interface Part {
  /** `absent` are the areas without a row, and `gaps` those without one in some period. */
  part:
    | ("fill" | "outline" | "borders" | "line" | "circle" | "icon" | "label" | "absent" | "gaps")
    /** The areas under marks, a grid's labels for those without a row, and a blank sheet with its captions. */
    | ("base" | "names" | "sheet" | "captions");
  dataset: string;
  attribution?: string;
  /** The layer with its legend, tooltip and slider, by keys such as "id" and "legend.title". */
  values: Fields;
}

/** What follows from the options and the data. */
export interface Computed {
  /** The table, the options, the versions of all datasets and the columns that it followed from. */
  dataset: string;
  asked: DrawOptions;
  versions: Record<string, string | null>;
  columns: string[];
  /** The files and sheets that those columns were read from. */
  files?: string | undefined;
  /** The choices that the options left open. With them, nothing is guessed. */
  resolved: DrawOptions;
  parts: Part[];
  /** One of these two: what it shows, or why the data no longer allow it. */
  shows?: Shows;
  problem?: Fact;
}

export interface Shows {
  chosen: Chosen;
  /** The id of its located rows, and the column of its marks that names their places. */
  rows: string;
  place?: string | undefined;
  meaning?: Fact;
  /** How many areas have no row. */
  absent?: number;
  /** Of a grid or of small multiples: the bounds of their sheet. */
  sheet?: number[] | undefined;
}

export interface Specification {
  dataset: string;
  asked: DrawOptions;
  /** What was changed by hand, by keys such as "fill paint.fill-opacity". Null takes a value away. */
  edits: Fields;
  computed?: Computed | undefined;
  /**
   * An item for each of the latest changes to `asked` or `edits`. Undo takes a step's item along, so
   * the drawing lasts for as long as one of them is in force, even without the step that made it.
   */
  changes: { id: string }[];
}

export type Specifications = Record<string, Specification>;

const MOST_CHANGES = 50;

/** `old` with `next` in its place, which counts as a change if it states anything else. */
export function restated(old: Specification | undefined, next: Omit<Specification, "changes">) {
  const stated = (one: typeof next) => [one.dataset, one.asked, one.edits];
  const isSame = old && equal(stated(old), stated(next));
  const changes = [...(old?.changes ?? []), ...(isSame ? [] : [{ id: nanoid(6) }])];
  return { ...next, changes: changes.slice(-MOST_CHANGES) };
}

/** Any code or file can write metadata, so whatever has the wrong shape is passed over. */
export function specificationsIn(style: Style | undefined): Specifications {
  const { format, drawings } = Object(style?.metadata?.[KEY]);
  const all = Object.entries(format === FORMAT && isRecord(drawings) ? drawings : {});
  const entries = all.flatMap(([id, stored]) => {
    const { dataset, asked, edits, changes, computed: text } = Object(stored);
    const computed = Object(parsedOrNothing(String(text)));
    const isSound = [computed.asked, computed.versions, computed.resolved].every(isRecord);
    const specification = {
      ...{ dataset, asked: isRecord(asked) ? asked : {}, edits: isRecord(edits) ? edits : {} },
      ...(isSound && Array.isArray(computed.parts) && { computed }),
      changes: Array.isArray(changes) ? changes : [],
    };
    return isString(dataset) ? [[id, specification]] : [];
  });
  return Object.fromEntries(entries);
}

/** `computed` is kept as one text, since undo mixes the fields of states, and it must stay whole. */
export function writeSpecifications(style: Style, all: Specifications): void {
  if (Number(Object(style.metadata?.[KEY]).format) > FORMAT) return;
  const drawings = mapValues(all, (one) => ({ ...one, computed: JSON.stringify(one.computed) }));
  setMetadata(style, KEY, Object.keys(all).length > 0 ? { format: FORMAT, drawings } : undefined);
}

export const tagOf = ({ metadata }: Layer): { id?: string; part?: Part["part"] } =>
  Object(metadata?.[TAG]);

export const isNoData = (part: unknown): boolean => part === "absent" || part === "gaps";

/** Whether it shows rows, which a slider must filter. */
export const isTimed = (part: unknown): boolean =>
  /^(fill|outline|line|circle|icon|label)$/.test(String(part));

export const colorPropertyOf = (type: unknown): string =>
  type === "symbol" ? "icon-color" : `${type}-color`;

/** A copy of a layer has its tag too, so the one with the expected id comes first. */
export function layerOf(style: Style, id: string, part: string, wanted?: unknown) {
  const tagged = style.layers.filter((it) => tagOf(it).id === id && tagOf(it).part === part);
  return tagged.find((layer) => layer.id === wanted) ?? tagged[0];
}

/** The layer that shows a drawing's marks, unless it has none. */
export const mainLayerOf = (style: Style, id: string, { computed }: Specification) =>
  layerOf(style, id, computed?.parts[0]?.part ?? "");
