import { expect, test } from "vitest";
import { typedNumbers } from "../../../web/studio/panels/drawing/typed-numbers.ts";

test.each([
  ["1,000,000, 5,000,000", 9e6, [1e6, 5e6]],
  ["1.000.000; 5.000.000", 9e6, [1e6, 5e6]],
  ["1 000 000, 5 000 000", 9e6, [1e6, 5e6]],
  ["4,5; 6,5", 9, [4.5, 6.5]],
  ["4,5 6,5", 9, [4.5, 6.5]],
  ["3, 6,", 9, [3, 6]],
  ["3,6", 9, [3, 6]],
  ["1.5,2.5", 9, [1.5, 2.5]],
  ["100,200,300", 500, [100, 200, 300]],
  ["1,500", 2000, [1500]],
  ["−2 0 1e-7", 9, [-2, 0, 1e-7]],
  ["20, 30", 9, [20, 30]],
  ["few, many", 9, undefined],
])("%s, among values up to %d", (text, max, wanted) => {
  expect(typedNumbers(text, -5, max)).toEqual(wanted);
});
