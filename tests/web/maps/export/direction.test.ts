import { expect, test } from "vitest";
import type { Text } from "../../../../web/maps/export/vector/scene.ts";
import { runsInOrder } from "../../../../web/maps/export/vector/write/direction.ts";

test.each([
  ["אב (2024) גד", true, ["גד", " (", "2024", ") ", "אב"]],
  ["In אב גד.", false, ["In ", "גד", " ", "אב", "."]],
  // fontkit will turn the digits round again.
  ["عام ١٢٣", true, ["٣٢١", " ", "عام"]],
])("the runs of %s stand from left to right", (text, isRightToLeft, wanted) => {
  const runs = runsInOrder({ text, isRightToLeft, face: "regular" } as Text);
  expect(runs.map((run) => run.text)).toEqual(wanted);
});
