import { fact, factError } from "../codes.ts";
import { type Cell, cellAt, freeColumnName, takeCells } from "../columns/column.ts";
import { type Places, type Table, takePlaces, takeRows } from "../columns/table.ts";
import { counted, listed, quoted } from "../wording.ts";
import { choosePairing, JOINT, keyAt, type Pairing, type Target } from "./match.ts";
import { nearestKeys } from "./nearest-keys.ts";
import { postcodesError } from "./postcodes.ts";

export interface Outcome {
  /** How many rows matched. */
  matched: number;
  /** Each key that matched no row, or several. */
  unmatched: Cell[];
  /** Those of `unmatched` that matched several. */
  ambiguous: Cell[];
  /** Keys that were taken for a city ten times the size of its namesakes. */
  assumed: Cell[];
}

export interface Side {
  id: string;
  table: Table;
  targets: Target[];
  /** Whose geometry the result gets. "flow" draws from each row's point to the other side's. */
  geometry: "ours" | "theirs" | "flow";
  /** Our key columns, where the side has had to find them itself. */
  on?: string[] | undefined;
  /** Those of our columns that cannot be its key, whatever they match. */
  isMisleading?: ((column: string) => boolean) | undefined;
}

/** For a key that matches no one row, the key that the person has said it stands for. */
export type Settled = Readonly<Record<string, string>>;

function matchRows(table: Table, { columns, target }: Pairing, settled: Settled) {
  const outcome: Outcome = { matched: 0, unmatched: [], ambiguous: [], assumed: [] };
  const ours = new Uint32Array(table.length);
  const theirs = new Uint32Array(table.length);
  const decided = new Map<string, number>();
  const decide = (key: string, row: number) => {
    const [only] = columns;
    const shown = only && columns.length === 1 ? cellAt(only, row) : key.replaceAll(JOINT, ", ");
    let rows = key.replaceAll(JOINT, "") ? target.lenient(key.split(JOINT)) : [];
    const meant = Object.hasOwn(settled, String(shown)) && settled[String(shown)];
    if (meant && rows.length !== 1) rows = target.lenient([meant]);
    const found = rows.length > 1 ? target.dominant?.(rows) : rows[0];
    if (found === undefined) outcome.unmatched.push(shown);
    if (rows.length > 1) (found === undefined ? outcome.ambiguous : outcome.assumed).push(shown);
    decided.set(key, found ?? -1);
    return found ?? -1;
  };
  for (let row = 0; row < table.length; row++) {
    const key = keyAt(columns, row);
    const found = decided.get(key) ?? decide(key, row);
    if (found < 0) continue;
    ours[outcome.matched] = row;
    theirs[outcome.matched++] = found;
  }
  const { matched } = outcome;
  return { outcome, ours: ours.subarray(0, matched), theirs: theirs.subarray(0, matched) };
}

function placesFor(side: Side, ours: Places | null, rows: Uint32Array): Places | null {
  if (side.geometry === "ours") return ours;
  const theirs = takePlaces(side.table.places, rows);
  if (side.geometry === "flow" && ours?.kind === "points" && theirs?.kind === "points") {
    return { kind: "flows", from: ours, to: theirs };
  }
  return theirs;
}

/** These reach the model unasked, so they count keys and quote none. */
function doubtsOf({ matched, unmatched, ambiguous, assumed }: Outcome, length: number) {
  const [lost, several, taken] = [length - matched, ambiguous.length, assumed.length];
  const keys = counted(unmatched.length, "key");
  const [first, ...others] = [
    lost > 0 && fact("rows-unmatched", { count: lost, rows: counted(lost, "row"), keys }),
    several > 0 && fact("keys-ambiguous", { count: several, keys: counted(several, "key") }),
    taken > 0 && fact("cities-assumed", { count: taken, names: counted(taken, "name") }),
  ].filter((doubt) => doubt !== false);
  return (
    first && others.reduce((first, second) => fact("doubt-and-doubt", { first, second }), first)
  );
}

/** The rows `ours` of `table`, each with the columns of its row in `theirs`. */
export function paired(
  table: Table,
  side: Pick<Side, "table">,
  ours: Uint32Array,
  theirs: Uint32Array,
  prefix = "",
) {
  const left = ours.length === table.length ? table : takeRows(table, ours);
  const taken = new Set(left.columns.map(({ name }) => name));
  const added = side.table.columns.map((column) => {
    const name = freeColumnName(prefix + column.name, taken);
    taken.add(name);
    return { ...takeCells(column, theirs), name };
  });
  return { ...left, columns: [...left.columns, ...added] } satisfies Table;
}

export function joinTables(
  table: Table,
  side: Side,
  {
    on = side.on,
    prefix,
    settled,
  }: { on?: string[] | undefined; prefix: string; settled: Settled },
) {
  const columns = table.columns.filter(({ name }) => on || !side.isMisleading?.(name));
  const choice = choosePairing({ ...table, columns }, on, side.targets);
  if (!choice && columns.length < table.columns.length) throw postcodesError(side.id);
  if (!choice) {
    const names = table.columns.map(({ name }) => name);
    const hint =
      side.id === "countries" ? ' If the rows are parts of a country, join them to "regions".' : "";
    throw factError("no-key-column", { other: side.id, columns: listed(names, 12), hint });
  }
  const describe = ({ columns, target }: Pairing) =>
    `${listed(columns.map(({ name }) => name))} to ${quoted(target.name)}`;
  if (choice.rival)
    throw factError("keys-rival", { best: describe(choice.best), rival: describe(choice.rival) });
  const { outcome, ours, theirs } = matchRows(table, choice.best, settled);
  const left = paired(table, side, ours, theirs, prefix);
  const joined: Table = { ...left, places: placesFor(side, left.places, theirs) };
  const nearest = () => nearestKeys(outcome.unmatched, choice.best.target, side.table.length);
  const doubts = doubtsOf(outcome, table.length);
  const problem =
    doubts && fact("join-doubts", { pairing: describe(choice.best), other: side.id, doubts });
  return {
    table: joined,
    outcome,
    problem,
    sharesShapes: new Set(theirs).size < theirs.length,
    nearest,
  };
}
