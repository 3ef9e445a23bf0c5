/** Finds the other columns of a table that speak of the same places as its key. */

import { maxBy } from "es-toolkit";
import type { Column } from "../columns/column.ts";
import { combined, type Groups, groupsOf, groupsOfAll } from "../columns/groups.ts";
import type { Table } from "../columns/table.ts";
import { isTerm, PLACE_TOPICS, says } from "../headers.ts";
import { keyAt, mayBeKey, type PlaceList } from "./lists.ts";
import { isCode, type Witness } from "./match.ts";

export const shareOf = <Item>(items: Item[], test: (item: Item) => unknown): number =>
  items.filter(test).length / Math.max(1, items.length);

/** Whether each key has one cell of this column, and the other way round, or nearly. */
export function isTwin(key: Groups, column: Column): boolean {
  const [own, both] = [groupsOf(column), combined(key, groupsOf(column))];
  return (
    Math.max(key.firsts.length, own.firsts.length) >= both.firsts.length * 0.97 &&
    own.firsts.length >= key.firsts.length * 0.5
  );
}

/** The other columns that agree with the key, and whether one that should agree does not. */
export function witnessesOf(list: PlaceList, table: Table, key: Column[], rows: number[]) {
  const found = rows
    .map((row) => ({ row, places: list.find(keyAt(key, row)).rows }))
    .filter(({ places }) => places.length > 0);
  const isOtherEnd = (column: Column) =>
    key.some(
      (it) =>
        (says(it, "start") && says(column, "end")) || (says(it, "end") && says(column, "start")),
    );
  // A province that is called like another department says nothing against its own.
  const areClear = shareOf(found, ({ places }) => places.length === 1) >= 0.9;
  const isFiner = (it: Column) =>
    areClear && groupsOf(it).firsts.length > groupsOfAll(key).firsts.length * 2;
  const others =
    found.length > 0
      ? table.columns.filter(
          (it) => !key.includes(it) && mayBeKey(it) && !isOtherEnd(it) && !isFiner(it),
        )
      : [];
  const tried = others.flatMap((column) => {
    const said = found
      .map((it) => ({ ...it, cell: keyAt([column], it.row).join() }))
      .filter(({ cell }) => cell);
    const isCodes = shareOf(said, ({ cell }) => isCode(cell)) > 0.5;
    if (
      said.length < found.length / 3 ||
      (column.type !== "text" && !says(column, "identifier", ...PLACE_TOPICS))
    )
      return [];
    const checks = list.checks(said.map(({ cell }) => cell)).map((check) => {
      const share = shareOf(said, ({ cell, places }) => places.some((it) => check.fits(cell, it)));
      const isKnown =
        shareOf(said, ({ cell, places: [it = 0] }) => check.fits(cell, it) !== undefined) >= 0.8;
      // Codes of two lists overlap in part, so a column of them must agree nearly always.
      const least =
        column.type !== "text" || (check.role === "name" && (isCodes || !list.atlas)) ? 0.8 : 0.5;
      // A column that calls itself a state is one, even if we know few of its codes.
      const isDeclared =
        check.role === "region" &&
        column.type === "text" &&
        isTerm(column.name, "region") &&
        share >= 0.2;
      const agrees =
        (share >= least || isDeclared) &&
        (check.role === "region" || !list.atlas || isTwin(groupsOfAll(key), column));
      const isLarger =
        !says(column, "seat") && groupsOf(column).firsts.length <= groupsOfAll(key).firsts.length;
      const objects =
        check.role === "region" &&
        isLarger &&
        isKnown &&
        share < 0.5 &&
        /\p{L}/u.test(said[0]?.cell ?? "") &&
        (!isCodes || says(column, "country", "region"));
      return { ...check, column, share, agrees, objects };
    });
    return [
      maxBy(
        checks.filter(({ agrees }) => agrees),
        ({ share }) => share,
      ) ?? checks,
    ].flat();
  });
  const agreeing = tried.filter(({ agrees }) => agrees);
  const best = Math.max(...agreeing.map(({ role, share }) => (role === "region" ? share : 0)));
  const witnesses: Witness[] = agreeing.filter(
    ({ role, share }) => role === "name" || share >= best * 0.9,
  );
  return {
    witnesses,
    isContradicted: witnesses.length === 0 && tried.some(({ objects }) => objects),
  };
}
