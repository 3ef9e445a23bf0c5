/** What is in doubt about a file that was read. It reaches the model unasked, so it quotes no cell. */

import { declareCodes } from "../../library/runtime/facts.ts";

export const { codes, fact: note } = declareCodes({
  "encoding-doubted":
    "The encoding was taken to be {best}; it could also be {rival}. Check the accents.",
  "characters-damaged":
    "Damaged characters in {columns}, shown as \ufffd: {count}. Try another encoding.",
  "sheet-chosen": "Of {count} sheets, {name} was read.",
  "table-chosen": "Of {count} tables, {title} was read.",
  "rows-differ": "Rows when it was saved: {count}. Check its last line.",
  "no-separator": "No separator was found, so each line is one cell. Is this file a table?",
  "no-header": "No header is read, so the columns are numbered.",
  "header-doubted":
    "Line {line} was taken as the header, but may be a row. If it is, choose no header line.",
  "header-lower": "Line {line} was taken as the header; the lines above it are no rows.",
  "second-header":
    "Left out line {line}, taken for a second header as it has words above numbers. Choose it as the header line to name the columns by it.",
  "header-repeated": "Repeats of the header that were left out: {count}.",
  "names-repeated": "Repeated column names became {columns}.",
  footer:
    "What follows line {line} was taken for totals or footnotes, not rows. Choose a later last line to read it too.",
  "last-row-cut": "The last row is incomplete: the file may be cut off. If so, download it again.",
  "rows-short": "Rows with fewer cells than the header: {count}.",
  "rows-long":
    "Rows with more cells than the header: {count}. They are kept in extra columns; a separator inside a cell may have shifted them.",
  "formulas-uncomputed":
    "The formulas in {columns} have no stored results, so they read as empty or 0. Open the file in a spreadsheet, save it there, and open it again.",
  "mark-groups": "Ambiguous in {columns}: 1{mark}234 was taken to be over a thousand.",
  "mark-is-decimal": "Ambiguous in {columns}: 1{mark}234 was taken to be less than 2.",
  "day-first": "Ambiguous in {columns}: the day was taken to come first, so 03/04 is 3 April.",
  "month-first": "Ambiguous in {columns}: the month was taken to come first, so 03/04 is March 4.",
  "stays-text":
    "{columns} stayed text, because some cells fit no other type: {count}, the first in row {row}. Changing the type makes those missing.",
  misfits:
    "Cells in {columns} that do not fit the type, and were taken as missing: {count}, the first in row {row}.",
  "units-mixed": "There are mixed units or currencies in {columns}; none was converted.",
  bounds:
    'Open-ended values in {columns}, such as "or more": {count}. They are shown as written, and are in no sum or mean.',
  "bottom-coded":
    'In {columns}, a final minus was taken for "or less". If it is a sign, choose "Numbers as written".',
  magnitudes: "Letters or words in {columns} were read as thousands, millions or the like.",
  "serial-days":
    "The numbers in {columns} were read as a spreadsheet's count of days. If they are no dates, change the type.",
  "zone-doubted":
    "The time zone {zone} in {columns} has several meanings, and was taken for UTC{offset}.",
  "no-data-codes":
    'Cells in {columns} with a code for "no data" ({codes}), taken as missing: {count}. To keep them, choose "Numbers as written".',
  "far-out-nines":
    'There is a far-out run of nines in {columns}, which may mean "no data". It is kept.',
  "table-only": "Only the table was read. For its shapes, open it together with its .shp and .prj.",
  "memos-left-out": "Left out the memo or binary columns {columns}. Export them as text.",
  "rasters-left-out": "Its pictures or rasters are left out.",
  "overlays-left-out": [
    "Left out {items}: pictures laid over the map, or links to other files.",
    "Pictures laid over the map, or links to other files, which are left out: {count}.",
  ],
  "no-coordinate-columns": "No columns are named like coordinates. Choose them as the location.",
  "columns-taken": "{lon} was taken as longitude and {lat} as latitude.",
  "columns-by-range": "By their range alone, {lon} was taken as longitude and {lat} as latitude.",
  "columns-swapped":
    "{lon} and {lat} were swapped, since the one named as latitude goes beyond 90°.",
  "columns-out-of-range":
    "{lon} and {lat} are outside the range of longitude and latitude, so they are not drawn.",
  "columns-projected":
    "{lon} and {lat} hold projected coordinates, such as UTM metres, not degrees. They are not drawn: name their coordinate system (CRS), such as EPSG:27700, in the table view.",
  "shapes-projected":
    "The geometries hold projected or swapped coordinates, not longitude, latitude. They are not drawn: name their coordinate system (CRS), such as EPSG:27700, in the table view.",
  "latitude-first": "Ambiguous in {column}: the latitude was taken to come first.",
  "longitude-first": "Ambiguous in {column}: the longitude was taken to come first.",
  "some-unlocated": [
    "No usable location in {rows}: kept, but not drawn.",
    "Rows with no usable location, which are kept but not drawn: {count}.",
  ],
  "no-usable-location": "No row has a usable location, so nothing can be drawn.",
  "none-in-degrees":
    "No row has a usable location, so nothing can be drawn. If they are projected, name their coordinate system (CRS), such as EPSG:27700, in the table view.",
  "shapes-not-drawn": "Its shapes are not drawn. {cause}",
  "degrees-assumed": "The file names no coordinate system, so its numbers were taken for degrees.",
  "look-like-degrees":
    "The coordinates look like degrees, not {name}. If so, name EPSG:4326 as their system.",
  "outside-system":
    "The places lie outside the area of {name}. Check the system, and which column is east.",
  "no-datum-shift":
    "No exact shift from the datum of {name} is known, so places may be some hundred metres off.",
  // It quotes a cell, so it is kept with the captions.
  flag: "The flag {flag} is in these columns and rows: {where}.",
});
