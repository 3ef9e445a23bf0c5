/** `datasets.sql`: which datasets a query reads, and what its errors mean. */

import { escapeRegExp } from "es-toolkit";
import { messageOf, namedError } from "../../library/runtime/errors.ts";
import { suggest } from "../../library/runtime/nearest.ts";
import type { Entry } from "../catalog.ts";
import { Dataset } from "../dataset.ts";
import { lineageOf, type Workspace } from "../workspace.ts";

const CHANGES = /^\s*(create|insert|update|delete|drop|alter|copy|set|install|load|attach)\b/i;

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
  // The line that DuckDB quotes is of the statement around the query.
  const [said = ""] = messageOf(error).split(/\n\s*LINE \d+:/);
  const table = said.match(/Table with name (.+) does not exist/)?.[1];
  const column = said.match(/(?:Referenced column|does not have a column named) "(.+?)"/)?.[1];
  const ids = workspace.catalog.list().map(({ id }) => id);
  const unquoted = ids.find((id) => tables.has(id) && !/^[a-z_]\w*$/i.test(id));
  let message = said.replace(/\s+/g, " ").trim();
  if (table !== undefined) message = `There is no table "${table}". ${suggest(table, ids)}`;
  else if (column !== undefined) {
    const names = [...tables.values()].flatMap(({ table }) =>
      table.columns.map(({ name }) => name),
    );
    message = `There is no column "${column}" at that place. ${suggest(column, names)}`;
  } else if (/function with name "?st_/i.test(said)) {
    message =
      'SQL has no spatial functions here. Use ds.join(other, {by: "within" or "nearest"}), or geo.count.';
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
  const select = text.replace(/;(\s|--[^\n']*)*$/, "");
  const given = new Map([...tables].map(([name, { table }]) => [name, table]));
  const table = await workspace.engine
    .use((database) => database.query(select, given))
    .catch((error) => Promise.reject(explained(error, workspace, tables)));
  const names = [...tables.keys()];
  const from = [...tables.values()];
  const lineage = () => ({ how: "sql" as const, from: from.map(lineageOf), names, text });
  return new Dataset(workspace, workspace.derive(names[0] ?? "query", "sql", table, lineage));
}
