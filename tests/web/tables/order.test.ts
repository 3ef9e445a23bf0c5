import { expect, test } from "vitest";
import { columnFrom } from "../../../web/tables/columns/objects.ts";
import { orderBy } from "../../../web/tables/columns/order.ts";

const order = (values: unknown[], descending = false) => [
  ...orderBy(columnFrom("v", values), descending),
];

test("ties keep their order and missing cells come last, in both directions", () => {
  expect(order([2, null, -1.5, 2, 10])).toEqual([2, 0, 3, 4, 1]);
  expect(order([2, null, -1.5, 2, 10], true)).toEqual([4, 0, 3, 2, 1]);
});

test("text sorts as people expect", () => {
  expect(order(["Zug", null, "Évry", "area 10", "area 9"])).toEqual([4, 3, 2, 0, 1]);
});

test("a great many different texts sort by character", () => {
  const texts = Array.from({ length: 70_000 }, (_, row) => `東${(row * 7919) % 60_013}`);
  const sorted = (descending: boolean) =>
    order(["", ...texts], descending).map((row) => texts[row - 1]);
  expect(sorted(false)).toEqual([...texts.toSorted(), undefined]);
  expect(sorted(true)).toEqual([...texts.toSorted().reverse(), undefined]);
});
