/** What tables report. All of it reaches the model unasked, so no parameter is a cell. */

import { declareCodes } from "../library/runtime/facts.ts";
import { counted } from "./wording.ts";

const rowsChange = ({ id, verb, rows }: { id: string; verb: string; rows: number }): string =>
  `dataset ${id} ${verb} (${counted(rows, "row")})`;

export const { codes, fact, factError } = declareCodes({
  // Changes. `name` is that of the table, or of the one that it was made from.
  "table-added": [rowsChange, "Added the table {name}. Rows: {rows}."],
  "table-derived": [rowsChange, "Made a table from {name}. Rows: {rows}."],
  "table-joined": [rowsChange, "Matched rows of {name}: {rows}."],
  "table-updated": [rowsChange, "Updated the table {name}."],
  "table-settled": ["dataset {id}: keys settled by hand", "Updated the table {name}."],
  "table-outdated": [
    "dataset {id} keeps its old values",
    "A table made from {name} keeps its old values.",
  ],
  "table-removed": ["dataset {id} {verb}", "Removed the table {name}."],
  "derived-table-removed": ["dataset {id} {verb}", "Removed a table made from {name}."],

  // Problems
  "join-doubts": ['Joining {pairing} to "{other}" {doubts}.', "{doubts}"],
  "doubt-and-doubt": ["{first}; it {second}", "{first} {second}"],
  "rows-unmatched": [
    "left out {rows}; .unmatched lists their {keys}, and .nearest() names like them",
    "Rows that matched no place, and are left out: {count}. Data lists them.",
  ],
  "keys-ambiguous": [
    'found several matches for {keys} (.ambiguous) and picked none: add a column, as in on: ["city", "country"], or aggregate the other side first',
    "Names that fit several places, and are left out: {count}.",
  ],
  "cities-assumed": [
    "took by far the largest city for {names} (.assumed)",
    "Names that were taken for the largest city so called: {count}.",
  ],
  "place-join-doubts": [
    'Joining by place to "{other}" {doubts}.',
    "Rows in no area, which are left out: {outside}. Rows in several: {overlaps}.",
  ],
  "shapes-shared": [
    'Several rows joined to the same shape of "{id}" and will hide each other. Filter or aggregate to one row for each.',
    "Several rows share a place, and hide each other.",
  ],
  "rows-cross": [
    'The shapes of {rows} cross several areas of "{other}". Each went whole to the area that holds most of it.',
    "Rows that cross several areas, and went to the one that holds most of each: {count}.",
  ],
  "rows-outside": [
    "geo.count found {rows} in no area, or with no location.",
    "Rows in no area, or with no location: {count}.",
  ],
  "rows-unlocated": [
    "toGeoJSON left out {rows} with no usable location.{hint}",
    "Rows with no usable location, which are left out: {count}.",
  ],
  "few-cells": [
    "geo.bin made very few cells, as it sizes them to the view. Give km, or first call map.fitBounds(geo.bounds(ds), {animate: false}).",
    "The grid has very few cells, since they are sized to the view.",
  ],
  "table-note": ["Dataset {id}: {note}", "{id}: {note}"],

  // Choices
  "choose-places": "{column} names {list} ({percent}% match)",
  "choose-old-places": "{column} names {list} as they were before ({percent}% match)",
  "list-countries": "countries",
  "list-ioc": "countries, by their Olympic codes",
  "list-fips": "countries, by their FIPS codes",
  "list-us-states": "US states",
  "list-us-counties": "US counties",
  "list-regions": "regions of several countries",
  "list-regions-of": "the regions of {country}",
  "list-cities": "cities and towns",
  "list-airports": "airports",
  "list-postcodes": "the postcodes of {country}",
  "list-dataset": "the rows of “{id}”, by {to}",

  // Errors of tables and joins
  "no-dataset": 'There is no dataset "{name}". {hint}',
  "no-column": "There is no column {name}. {hint}",
  "dataset-closed": 'The dataset "{id}" is no longer open.',
  "dataset-damaged": "A saved dataset is damaged. Open another copy of the project.",
  "dataset-newer": "A dataset was saved by a newer version of Tabwire. Update to open it.",
  "column-not-numeric":
    'The column "{name}" holds text, and numbers are needed. Numeric columns: {numeric}.',
  "no-key-column": [
    (p: Record<"other" | "columns" | "hint", string>) =>
      `No column matches "${p.other}". Name one with {on}: ${p.columns}.${p.hint}`,
    "No column matches “{other}”. Choose the one that names the places.",
  ],
  "keys-rival": "The rows could be placed in several ways. Choose one.",
  "regions-redrawn":
    "The built-in shapes of {list} are from before they were redrawn, and the table may be of the new ones. Open a file of today's shapes.",
  "no-country": 'No one country is called {name}. Give its ISO code, such as "DE".',
  "postcodes-misjoined": [
    'Postcodes are no keys of "{other}", though some look like them. Use await ds.join("postcodes", {country: "US"}), and then by: "within" for the area of each.',
    "These are postcodes, and not codes of “{other}”. Match them to postcodes.",
  ],
  "postcodes-need-country": [
    'Postcodes need their country, as in ds.join("postcodes", {country: "DE"}).',
    "Choose the country of these postcodes.",
  ],
  "no-postcodes": [
    'There are no open postcodes of {country} here. Join by "cities" or "regions".',
    "There are no open postcodes of {country} here. Match cities or regions.",
  ],
  "too-many-grid-cells": [
    "That makes more than {most} cells. Use a larger km.",
    "That makes more than {most} cells. Choose larger ones.",
  ],
  "result-too-large":
    "The result has more than {rows} rows or {cells} cells, which is the limit. Check what it joins on, or aggregate it.",
  "cell-too-long": "A text or a shape is too long for a cell of Excel. Save it as CSV or GeoJSON.",
  "workbook-too-large":
    "A workbook is limited to 1,048,575 rows and 3 million cells. Save it as CSV.",

  // Errors of reading a file
  unreadable: "Could not read {name}. {cause}",
  "no-tables": "Left out, as they are no tables: {names}.",
  "nothing-to-read": "There is no table or GIS file in {name}. Check that it is the one you meant.",
  "reader-missing": "Its reader could not be loaded. Check the connection, then reload.",
  "reader-stopped": "The reader stopped, probably for lack of memory. Try a smaller file.",
  "file-empty": "It is empty. Check that it was saved or downloaded in full.",
  "arrow-unreadable":
    "This Arrow file is compressed, damaged or has a type that cannot be read. Save it as Parquet.",
  "file-damaged": [
    "The {what} is cut off or damaged. Download or export it again.",
    "The file is cut off or damaged. Download or export it again.",
  ],
  "no-rows": "It holds no rows. Check that it is the file you meant.",
  "header-only": "It has no rows below a header. Check that it is the table you meant.",
  "is-binary": "It holds binary data, not a table, or its encoding is unusual.",
  "is-prose": "It holds running text, not a table. Open a table or a GIS file.",
  "is-picture": "It is a {format} picture, not a table.",
  "is-tiff": "It is a TIFF picture or raster. Only tables and vector data can be opened.",
  "is-raster": "It holds only pictures or rasters. Only tables and vector data can be opened.",
  "is-multipatch": "It holds 3D solids (MultiPatch). Export their footprints as polygons.",
  "is-pdf": "It is a PDF document, not a table. Copy the table from it, and paste that.",
  "is-document": "It is a document, not a workbook. Copy the table from it, and paste that.",
  "is-web-page": "It is a web page with no table. If it is a download, fetch the raw file instead.",
  "is-other-xml": "It is XML, but neither KML nor GPX. Export it as CSV, GeoJSON or GeoPackage.",
  "is-esri-json": "It is Esri's own JSON. Ask the service for GeoJSON, with f=geojson.",
  "is-utf-32": "It is encoded as UTF-32, which browsers cannot read. Save it as UTF-8.",
  "is-other-archive": "It is a {format} archive. Unpack it, and open the table inside.",
  "archive-mixed": "It is an archive that holds no single table. Unpack it, and open its files.",
  "archive-locked": "The archive has a password. Unpack it, and open its files.",
  "workbook-locked": "The workbook has a password. Save a copy without one.",
  "links-only": "It only links to data elsewhere. Export the map again, with its data in the file.",
  "shapefile-part":
    "It is one part of a Shapefile. Open it together with its .dbf and .prj, or zipped.",
  "shapefile-lacks": "The Shapefile lacks its {parts}. Open all its parts together, or zipped.",
  "shapefile-mismatch": [
    "The .shp has {shapes} and the .dbf {rows}, so they do not belong together. Export the Shapefile again.",
    "The .shp and the .dbf do not belong together. Export the Shapefile again.",
  ],
  "json-cut-off": "The JSON ends in the middle, so the file is cut off. Download it again.",
  "json-invalid": "It is not valid JSON. Mend it, or export it again.",
  "json-invalid-at": "It is not valid JSON on line {line}. Mend it, or export it again.",
  "json-no-rows": "The JSON holds no rows. It should be GeoJSON, or an array of objects.",
  "quote-unclosed":
    "A quotation mark in the row on line {line} is never closed, so the file is cut off or damaged. Download or export it again, or mend that line.",

  // Errors in the options of reading
  "no-sheet": "It has no such sheet or layer. Choose from {names}.",
  "no-table": "It has no table {table}. Choose a number from 1 to {count}.",
  "bad-header-row": "The header row and the last row must be line numbers; 0 means no header.",
  "bad-separator": "The separator must be one ASCII character, such as a comma or a tab.",
  "unknown-encoding": '"{label}" is not a known encoding. Choose one such as utf-8 or shift_jis.',
  "no-geometry": "{column} holds no geometry. Choose two coordinate columns.",
  "crs-unknown":
    "No one coordinate system is known as {name}. Give its EPSG code, PROJ string or WKT.",
  "crs-ambiguous": "No one coordinate system is known as {name}. Choose by code, as from {near}.",
  "crs-unconvertible":
    "The coordinate system {name} cannot be converted. Name another, by its EPSG code.",
  "crs-needs-columns":
    "A coordinate system needs two columns of coordinates, or one of geometries. Choose those.",

  // Other hosts
  "choose-source": "{column} names {title} {level} regions ({count} codes): fetch their shapes",
  "choose-addresses": "Look up the addresses in {column}",
  "shapes-elsewhere":
    "The places of these rows are not built in, and can be fetched. You are asked first.",
  "shapes-fetched": [
    "Joined to {name}, which has terms of use. {terms}",
    "The shapes of {name} were fetched. Data has their terms.",
  ],
  "year-missing":
    "{host} has no {file}, the shapes of {year}. Choose another year with the option year, or check the address.",
  "no-codes": "No column holds codes of {title} regions.",
  "rows-skipped": [
    "left out {rows} of totals or of other levels; level picks another",
    "Rows of totals or of other levels, which are left out: {count}.",
  ],
  "addresses-found":
    "Found to the house: {house}. To the street: {street}. To a town or area: {area}. Not found or unconfirmed: {none}.",
  "addresses-coarse": [
    'Addresses found only to their street, town or area: {count}. The column "precision" tells which.',
    "Addresses found only to their street, town or area: {count}.",
  ],
  "addresses-pending": "The new addresses have no place yet. {cause}",
  "no-address-found":
    "The geocoder found none of the addresses. Check the columns, and include the town.",
  "too-many-addresses":
    "There are {count} addresses, and the limit is {most}. Filter the rows first.",
  "too-many-for-photon":
    "{count} addresses are too many for Photon's public server, which gets {most} at most. Give the address of your own.",
  "no-geocoder": "This app has no geocoder. Match postcodes or cities.",
  "geocoder-silent":
    "The geocoder at {host} did not answer, or does not let other sites read it (CORS). Another try goes on from here.",
  "geocoder-busy": "The geocoder at {host} takes no more for now. A later try goes on from here.",
  "not-a-geocoder":
    "{host} did not answer as Photon or Nominatim does. Check the geocoder's address.",
  "not-an-address": "That is no web address. One starts with https://.",
  "no-address": "{name} was not opened from an address, so it cannot be refreshed.",
  "address-failed": "{host} answered with the error {status}. Check the address, or try later.",
  "needs-sign-in":
    "{host} wants a sign-in, and Tabwire sends none. Make the data public, or download it and open the file.",
  "page-for-file":
    "{host} sent a web page in place of the file, such as a sign-in page. Use the address of the download itself.",
  "download-short":
    "The file from {host} ends in the middle of a row, so it is cut off. Try again.",
  "other-table": [
    "{host} sent something that shares no column with this table, so the old data stays. Its columns: {columns}.",
    "{host} sent something that shares no column with this table, so the old data stays. It starts: {start}",
  ],
  "file-gone": "The download no longer holds {name}.",
  "sheet-private": "The sheet is private. Under Share, let anyone with the link view it.",
  "sheet-silent":
    "The sheet is private, or cannot be reached. Under Share, let anyone with the link view it.",
  "service-refused": "The service at {host} refused: {cause}",
  "not-a-layer": "{host} has no layer of features at this address. Copy that of one layer.",
  "several-layers":
    "The service has several layers. End its address with the number of one: {layers}.",
  "layer-too-old":
    "The service at {host} is too old to give GeoJSON. Export the layer, and open the file.",
  "layer-incomplete":
    "{host} sent {got} of the layer's {count} rows. It may have changed meanwhile. Try again.",

  // Limits
  "file-too-large": [
    "It holds {size}, and the limit for {what} is {most}. Split it, or leave out columns that the map does not need.",
    "It holds {size}, and the limit is {most}. Split it, or leave out columns that the map does not need.",
  ],
  "archive-too-large":
    "It unpacks to more than the limit of {most}. Unpack it, and open only what the map needs.",
  "too-deep": "It is too large or too deeply nested. Split it into parts.",
  "too-many-tables":
    "{name} holds more than {most} tables, which is the limit. Open only those that the map needs.",
  "too-many-rows": "The table has more than {most} rows, which is the limit. Split it into parts.",
  "too-many-columns":
    "The table has more than {most} columns, which is the limit. Split it into parts.",
  "too-many-cells":
    "The table has more than {most} cells, which is the limit. Split it into parts.",
  "too-many-elements": "It has more than {most} elements, which is the limit. Split it into parts.",
  "row-too-long":
    "The row on line {line} is longer than the limit of {most}. Check that line for a quotation mark that is never closed.",
  "name-too-long":
    'The name of the column "{start}…" is longer than the limit of {most} characters. Check that the first line is a header.',
});
