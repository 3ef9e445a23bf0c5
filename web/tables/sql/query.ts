/** `datasets.sql`: which datasets a query reads, and what its errors mean. */

import { escapeRegExp } from "es-toolkit";
import { messageOf, namedError } from "../../library/runtime/errors.ts";
import { toFact } from "../../library/runtime/facts.ts";
import { suggest } from "../../library/runtime/nearest.ts";
import type { Entry } from "../catalog.ts";
import { fact } from "../codes.ts";
import { Dataset } from "../dataset.ts";
import { LIMITS } from "../read/limits.ts";
import { lineageOf, type Workspace } from "../workspace.ts";
import { withCompanions } from "./companions.ts";

const CHANGES = /^\s*(create|insert|update|delete|drop|alter|copy|set|install|load|attach)\b/i;

/** Sentences of DuckDB's that name a statement or a setting, which no query may use. */
const REFUSED_ADVICE = /(?<=^|\n|\. )[^.\n]*\b(SET|PRAGMA|INSTALL|LOAD) \w.*/g;
/** What to use in place of each extension. */
const INSTEAD = {
  icu: "Cast a time to TIMESTAMP first, or use AT TIME ZONE. COLLATE takes NOCASE and NOACCENT.",
  json: "JSON can be read, with ->, ->>, json_extract, json_keys, json_array_length and json_each. Build it in JavaScript.",
};

/** Those whose id stands in the text. One too many costs only its loading. */
export function tablesIn(workspace: Workspace, text: string): Map<string, Entry> {
  const isAboutAll = /show\s+(all\s+)?tables|information_schema|duckdb_(tables|columns)/i.test(
    text,
  );
  const isNamed = ({ id }: Entry): boolean =>
    new RegExp(`(?<![\\w~])${escapeRegExp(id.replaceAll('"', '""'))}(?![\\w~])`, "i").test(text);
  const entries = isAboutAll ? workspace.catalog.list() : workspace.known().filter(isNamed);
  return new Map(entries.map((entry) => [entry.id, entry]));
}

function explained(error: unknown, workspace: Workspace, tables: Map<string, Entry>): Error {
  if (/^too-many-/.test(toFact(error).code ?? ""))
    return namedError(
      "SqlError",
      fact("result-too-large", { rows: LIMITS.rows, cells: LIMITS.cells }),
    );
  // The line that DuckDB quotes is of the statement around the query.
  const [said = ""] = messageOf(error).split(/\n\s*LINE \d+:/);
  const table = said.match(/Table with name (.+) does not exist/)?.[1];
  const column = said.match(/(?:Referenced column|does not have a column named) "(.+?)"/)?.[1];
  const ids = workspace.catalog.list().map(({ id }) => id);
  const own = workspace.catalog.list().flatMap(({ id, origin }) => (origin === "drawn" ? [] : id));
  const unquoted = ids.find((id) => tables.has(id) && !/^[a-z_]\w*$/i.test(id));
  let message = said.replace(REFUSED_ADVICE, "").replace(/\s+/g, " ").trim();
  if (table !== undefined) message = `There is no table "${table}". ${suggest(table, own)}`;
  else if (column !== undefined) {
    const names = [...tables.values()].flatMap(({ table }) =>
      table.columns.map(({ name }) => name),
    );
    message = `There is no column "${column}" at that place. ${suggest(column, names)}`;
  } else if (/function with name "?st_/i.test(said)) {
    message =
      'SQL has no spatial functions here. Use ds.join(other, {by: "within" or "nearest"}), or geo.count.';
  } else if (said.startsWith("Out of Memory")) {
    message =
      "The query needs more than 2 GB of memory. Filter or aggregate before a join or a sort.";
  } else if (/extension/i.test(said)) {
    const name = /with name ("\w+")/.exec(said)?.[1] ?? "That";
    const instead = Object.entries(INSTEAD).find(([extension]) =>
      new RegExp(`\\b${extension}\\b`).test(said),
    );
    message = `${name} is not available here. ${instead?.[1] ?? "A query reads only the open datasets."}`;
  }
  if (unquoted && (table !== undefined || said.startsWith("Parser")))
    message += ` Write an id such as "${unquoted}" in double quotes.`;
  return namedError("SqlError", message);
}

export async function queried(
  workspace: Workspace,
  text: string,
  tables: Map<string, Entry>,
): Promise<Dataset> {
  if (CHANGES.test(text)) {
    throw namedError(
      "SqlError",
      "A query only reads. To keep its result, use datasets.add(name, await datasets.sql(…)).",
    );
  }
  const select = text.replace(/;(\s|--[^\n']*)*$/, "").trim();
  const asked = withCompanions(
    select,
    new Map([...tables].map(([name, { table }]) => [name, table])),
  );
  const table = await workspace.engine
    .use((database) => database.query(asked.text, asked.tables))
    .then(asked.whole, (error) => Promise.reject(explained(error, workspace, tables)));
  const names = [...tables.keys()];
  const from = [...tables.values()];
  const lineage = () => ({ how: "sql" as const, from: from.map(lineageOf), names, text });
  return new Dataset(workspace, workspace.derive(names[0] ?? "query", "sql", table, lineage));
}
