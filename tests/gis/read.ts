/** Reads each file that standard input names, as the studio does, and prints a line of JSON for it. */

import { openAsBlob, readFileSync } from "node:fs";
import { basename } from "node:path";
import { messageOf } from "../../web/library/runtime/errors.ts";
import { cellAt } from "../../web/tables/columns/column.ts";
import { geometryAt } from "../../web/tables/columns/table.ts";
import { readAll } from "../../web/tables/read/many-files.ts";
import type { Host } from "../../web/tables/read/modules.ts";
import type { Reading } from "../../web/tables/read/options.ts";

/** PROJ keeps all that it has made for as long as its host lives. */
const FILES_PER_HOST = 200;

const newHost = (): Host => ({
  load: (name) => import(`../../web/tables/read/formats/${name}.ts`),
  loadAsset: async (path) =>
    new Uint8Array(readFileSync(`server/tabwire/static/studio/assets/${path}`)).buffer,
});

function described({ table: { length, columns, places }, notes, guesses }: Reading) {
  const each = (value: (row: number) => unknown) => Array.from({ length }, (_, row) => value(row));
  return {
    layer: guesses.sheet,
    notes: notes.map(messageOf),
    types: Object.fromEntries(columns.map(({ name, type }) => [name, type])),
    columns: Object.fromEntries(columns.map((one) => [one.name, each((row) => cellAt(one, row))])),
    shapes: each((row) => geometryAt(places, row)),
  };
}

let host = newHost();
for (const [at, path] of readFileSync(0, "utf8").split("\n").entries()) {
  if (at % FILES_PER_HOST === 0) host = newHost();
  const file = { name: basename(path), blob: await openAsBlob(path) };
  const result = await readAll(host, [file], {}, () => {}).then(
    ({ files }) => ({ tables: files.flatMap(({ readings }) => readings.map(described)) }),
    (error) => ({ error: error.message }),
  );
  console.log(JSON.stringify(result));
}
