import { createExpression } from "@maplibre/maplibre-gl-style-spec";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  dateText,
  labelOf,
  timeOf,
  withDates,
} from "../../../../web/studio/style-editor/values/dates.ts";

const DUG = { name: "dug", type: "date" };

function label(expression, properties) {
  const { value } = createExpression(expression, "text-field");
  return value.evaluateWithoutErrorHandling({ zoom: 0 }, { type: 1, properties });
}

test("a label shows the day of any date, and nothing for none", () => {
  const [min, max] = [new Date("1000-01-01"), new Date("9999-12-31")];
  const edges = ["2000-02-29", "1900-03-01", "1969-12-31T23:59Z"].map((day) => [new Date(day)]);
  fc.assert(
    fc.property(fc.date({ min, max, noInvalidDate: true }), (date) => {
      expect(label(labelOf(DUG), { dug: date.getTime() })).toBe(date.toJSON().slice(0, 10));
    }),
    { examples: edges },
  );
  expect(label(labelOf(DUG), {})).toBe("");
  expect(label(withDates("{name} ({dug})", [DUG]), { name: "A", dug: 0 })).toBe("A (1970-01-01)");
  expect(withDates("{name}", [DUG])).toBe("{name}");
});

test("a rule about a day takes in all of that day, and reads back as it was typed", () => {
  const noon = Date.parse("2024-05-01T12:00Z");
  expect(timeOf("2024-05-01", ">=") <= noon && noon <= timeOf("2024-05-01", "<=")).toBe(true);
  for (const text of ["2024-05-01", "1815-06-18", "2024-05-01 12:30"])
    for (const operator of [">", ">=", "<", "<="])
      expect(dateText(timeOf(text, operator), operator)).toBe(text);
  expect(["2023-02-31", "May"].map((text) => timeOf(text, "<"))).toEqual([undefined, undefined]);
});
