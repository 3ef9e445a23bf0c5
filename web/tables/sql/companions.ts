/**
 * What SQL's types cannot hold. A column `x` with bounds has their texts in `x_bound`, and one of
 * local times has their moments in `x_utc`. They are there only for a query that needs them, since
 * they would upset a `UNION` or an `UNPIVOT` of all columns.
 */

import { escapeRegExp } from "es-toolkit";
import {
  type Bound,
  boundAt,
  type Column,
  textAt,
  textColumn,
  withBounds,
} from "../columns/column.ts";
import { cached, inUtc, type Table } from "../columns/table.ts";

export interface Extended extends Table {
  /** The names of the dates that are in UTC. */
  moments?: string[];
}

/** A query that only picks rows and columns, up to the end of its list of columns. */
const PICKS =
  /^(?!.+\b(?:select|group|pivot|unpivot|union)\b)(?:select\s+([^()']+?)(?=\s+from\s)|(?=from\s))/is;

function companionName(column: Column): string | undefined {
  if (column.type === "text") return undefined;
  return column.bounds ? `${column.name}_bound` : column.offsets && `${column.name}_utc`;
}

/** By the names of their companions, unless a column has that name already. */
const accompanied = cached(
  ({ columns }: Table) =>
    new Map(
      columns.flatMap((column) => {
        const name = companionName(column);
        return name && !columns.some((other) => other.name === name)
          ? [[name, column] as const]
          : [];
      }),
    ),
);

const extended = cached((table: Table): Extended => {
  const added = [...accompanied(table)].map(([name, column]) =>
    column.type === "date"
      ? { ...inUtc(column), name }
      : textColumn(name, table.length, (row) => boundAt(column, row)?.text ?? null),
  );
  return {
    ...table,
    columns: [...table.columns, ...added],
    moments: added.map(({ name }) => name),
  };
});

/** Puts what `companion` holds back into `column`, in place: the result is not yet anyone's. */
function merged(column: Column, companion: Column, known: Bound[]): Column {
  if (column.type === "date" && companion.type === "date") {
    return {
      ...column,
      offsets: column.values.map((clock, row) => clock - (companion.values[row] ?? NaN) || 0),
    };
  }
  if (column.type !== "number" || companion.type !== "text") return column;
  const byText = new Map(known.map((bound) => [bound.text, bound]));
  return withBounds(column, (row) =>
    Number.isNaN(column.values[row]) ? byText.get(textAt(companion, row)) : undefined,
  );
}

/** The text and the tables to run a query with, and what makes its result whole again. */
export function withCompanions(given: string, tables: Map<string, Table>) {
  const all = new Map([...tables.values()].flatMap((table) => [...accompanied(table)]));
  const isNamed = (name: string) => given.toLowerCase().includes(name.toLowerCase());
  const [head, list = "*"] = PICKS.exec(given) ?? [];
  const items =
    head === undefined || /^distinct\b/i.test(list)
      ? []
      : list.split(",").map((item) => item.trim());
  const added = [...all].flatMap(([name, column]) => {
    const bare = new RegExp(`^((?:\\w+|"[^"]+")\\.)?"?${escapeRegExp(column.name)}"?$`, "i");
    const found = items.map((item) => bare.exec(item)).find(Boolean);
    // With several tables, the name alone does not say whose column it is.
    return found && tables.size === 1 && !isNamed(name)
      ? `, ${found[1] ?? ""}"${name.replaceAll('"', '""')}"`
      : [];
  });
  const isNeeded = (table: Table) =>
    [...accompanied(table).keys()].some(
      (name) => isNamed(name) || added[0] || items.some((item) => item.endsWith("*")),
    );

  function whole(result: Table): Table {
    const columns = result.columns.flatMap((column) => {
      if (all.has(column.name) && !isNamed(column.name)) return [];
      const [name, own] = [...all].find(([, { name }]) => name === column.name) ?? [];
      const companion = result.columns.find((other) => other.name === name);
      const known = (own?.type === "number" && own.bounds?.list) || [];
      return companion ? merged(column, companion, [...known]) : column;
    });
    return { ...result, columns };
  }
  return {
    text: (head ?? "") + added.join("") + given.slice(head?.length),
    tables: new Map(
      [...tables].map(([name, table]) => [name, isNeeded(table) ? extended(table) : table]),
    ),
    whole,
  };
}
