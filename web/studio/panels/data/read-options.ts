/** How a file was read, as fields that read it again in another way. */

import { html, nothing, type TemplateResult } from "lit";
import type { DatasetInfo, ReadOptions } from "tabwire/datasets";
import { t } from "tabwire/ui";
import type { Studio } from "../../studio.ts";
import { choice, numberField, type Options, tick } from "../../widgets/fields.ts";
import "./crs-field.ts";

export type Change = (options: ReadOptions) => void;

type Guesses = NonNullable<DatasetInfo["guesses"]>;
type Location = NonNullable<ReadOptions["location"]>;
type ColumnPair = { lon: string; lat: string };

/** What the menu offers. The reader takes any label that the browser knows. */
export const ENCODINGS = `utf-8 utf-16le utf-16be windows-1252 windows-1250 iso-8859-2 windows-1251
  shift_jis gb18030 euc-kr big5 euc-jp koi8-r ibm866 iso-8859-5 windows-1254 windows-1257
  windows-1253 windows-1255 windows-1256 windows-874 macintosh`.split(/\s+/);

/** A first try at a kind of location, for the person to correct. */
function proposal(kind: Location["kind"], { columns }: DatasetInfo): Location {
  const numeric = columns.filter(({ type }) => type === "number");
  const names = [...numeric, ...columns, ...columns].map(({ name }) => name);
  const pair = (at: number) => ({ lat: names[at] ?? "", lon: names[at + 1] ?? "" });
  if (kind === "point") return { kind, ...pair(0) };
  if (kind === "flow") return { kind, from: pair(0), to: pair(2) };
  if (kind !== "cell") return { kind };
  return { kind, column: columns.find(({ type }) => type === "text")?.name ?? "" };
}

function locationFields(dataset: DatasetInfo, location: Location, place: (to: Location) => void) {
  const columns = dataset.columns.map(({ name }) => name);
  const pair = (now: ColumnPair, [lon, lat]: [string, string], set: (pair: ColumnPair) => void) => [
    choice(lon, columns, now.lon, (name) => set({ lat: now.lat, lon: name })),
    choice(lat, columns, now.lat, (name) => set({ lon: now.lon, lat: name })),
  ];
  switch (location.kind) {
    case "point":
      return pair(location, [t("Longitude"), t("Latitude")], (to) => place({ ...location, ...to }));
    case "flow":
      return [
        pair(location.from, [t("From longitude"), t("From latitude")], (from) =>
          place({ ...location, from }),
        ),
        pair(location.to, [t("To longitude"), t("To latitude")], (to) =>
          place({ ...location, to }),
        ),
      ];
    case "cell": {
      const orders = { "lat-lon": t("Latitude"), "lon-lat": t("Longitude") };
      return [
        choice(t("Column"), columns, location.column, (column) => place({ ...location, column })),
        choice(t("First in a pair"), orders, location.order, (order) =>
          place({ ...location, order }),
        ),
      ];
    }
    default:
      return nothing;
  }
}

export const separatorNames = (): Record<string, string> => ({
  ",": t("Comma"),
  ";": t("Semicolon"),
  "\t": t("Tab"),
  "|": t("Bar"),
  " ": t("Spaces"),
  "\x1f": t("No separator"),
});

function layoutFields(guesses: Guesses, change: Change) {
  const { format, encoding, delimiter, sheet, sheets = [], table, tables } = guesses;
  const separators = separatorNames();
  if (delimiter) separators[delimiter] ??= delimiter;
  const line = (option: "headerRow" | "lastRow", label: string, title: string) =>
    guesses[option] === undefined
      ? nothing
      : numberField(label, guesses[option], (to) => change({ [option]: to }), { min: 0, title });
  const elsewhere = { table: undefined, headerRow: undefined, lastRow: undefined };
  const part = /^(xlsx?|ods|html)$/.test(format) ? t("Sheet") : t("Layer");
  const titles = tables?.map((title, at) => [String(at + 1), title] as const);
  return html`
    ${sheets.length > 1 ? choice(part, sheets, sheet, (to) => change({ ...elsewhere, sheet: to })) : nothing}
    ${titles && choice(t("Table"), titles, String(table), (to) => change({ ...elsewhere, table: Number(to) }))}
    ${encoding && choice(t("Encoding"), [...new Set([...ENCODINGS, encoding])], encoding, (to) => change({ encoding: to }))}
    ${delimiter && choice(t("Separator"), separators, delimiter, (to) => change({ delimiter: to }))}
    ${line("headerRow", t("Header line"), t("0 if there is no header"))}
    ${line("lastRow", t("Last line"), t("The line of the last row"))}`;
}

export function readOptions(
  studio: Studio,
  dataset: DatasetInfo,
  guesses: Guesses,
  change: Change,
): TemplateResult {
  const { format, decimal, dateOrder, location = { kind: "none" } } = guesses;
  const decimals = { ".": "1,234.5", ",": "1.234,5" };
  const orders = { "day-first": t("Day first"), "month-first": t("Month first") };
  const kinds: Options<Location["kind"]> = [
    ["none", t("No location")],
    ["point", t("Two columns")],
    ["cell", t("One column")],
    ["flow", t("Origin and destination")],
    ...(/^(delimited|xlsx?|ods|html)$/.test(format)
      ? []
      : [["features", t("The file's shapes")] as const]),
  ];
  const isCoded = guesses.columns?.some(({ noData, form }) => noData || form === "bottom-coded");
  const place = (to: Location) => change({ location: to });
  return html`
    ${layoutFields(guesses, change)}
    ${/^(delimited|xlsx?|ods|html|json|kml)$/.test(format) ? choice(t("Numbers"), decimals, decimal, (to) => change({ decimal: to })) : nothing}
    ${dateOrder && choice(t("Dates"), orders, dateOrder, (to) => change({ dateOrder: to }))}
    ${choice(t("Location"), kinds, location.kind, (kind) => place(proposal(kind, dataset)))}
    ${locationFields(dataset, location, place)}
    <crs-field .studio=${studio} .chosen=${guesses.crs ?? ""} .inUse=${guesses.crsName}
      .choose=${(crs: string | undefined) => change({ crs })}></crs-field>
    ${isCoded || guesses.literal ? tick(t("Numbers as written"), guesses.literal === true, (literal) => change({ literal })) : nothing}`;
}
