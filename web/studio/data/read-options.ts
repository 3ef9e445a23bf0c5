/** How a file was read, as fields that read it again in another way. */

import { html, nothing, type TemplateResult } from "lit";
import type { DatasetInfo, ReadOptions } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { choice, type Options } from "../ui/fields.ts";

export type Change = (options: ReadOptions) => void;

type Guesses = NonNullable<DatasetInfo["guesses"]>;
type Location = NonNullable<ReadOptions["location"]>;
type ColumnPair = { lon: string; lat: string };

/** What the menu offers. The reader takes any label that the browser knows. */
const ENCODINGS = `utf-8 utf-16le utf-16be windows-1252 windows-1250 iso-8859-2 windows-1251
  shift_jis gb18030 euc-kr big5 euc-jp koi8-r ibm866 iso-8859-5 windows-1254 windows-1257
  windows-1253 macintosh`.split(/\s+/);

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

function layoutFields({ encoding, delimiter, headerRow, sheet, sheets }: Guesses, change: Change) {
  const separators = new Map([
    [",", t("Comma")],
    [";", t("Semicolon")],
    ["\t", t("Tab")],
    ["|", t("Bar")],
    [" ", t("Spaces")],
    ["\x1f", t("No separator")],
  ]);
  if (delimiter && !separators.has(delimiter)) separators.set(delimiter, delimiter);
  const header = (event: Event) =>
    change({ headerRow: (event.target as HTMLInputElement).valueAsNumber });
  return html`
    ${sheets && choice(t("Sheet"), sheets, sheet, (to) => change({ sheet: to, headerRow: undefined }))}
    ${encoding && choice(t("Encoding"), [...new Set([...ENCODINGS, encoding])], encoding, (to) => change({ encoding: to }))}
    ${delimiter && choice(t("Separator"), [...separators], delimiter, (to) => change({ delimiter: to }))}
    ${
      headerRow === undefined
        ? nothing
        : html`<label class="labelled" title=${t("0 if there is no header")}><span class="hint">${t("Header line")}</span>
            <input type="number" min="0" .value=${String(headerRow)} @change=${header}>
          </label>`
    }`;
}

export function readOptions(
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
    ...(format === "json" ? [["features", "GeoJSON"] as const] : []),
  ];
  const place = (to: Location) => change({ location: to });
  return html`
    ${layoutFields(guesses, change)}
    ${choice(t("Numbers"), decimals, decimal, (to) => change({ decimal: to }))}
    ${dateOrder && choice(t("Dates"), orders, dateOrder, (to) => change({ dateOrder: to }))}
    ${choice(t("Location"), kinds, location.kind, (kind) => place(proposal(kind, dataset)))}
    ${locationFields(dataset, location, place)}`;
}
