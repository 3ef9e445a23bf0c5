import { expect, test } from "vitest";
import { isQuery } from "../../../web/studio/panels/console/language.ts";

test.each([
  "/* totals */ select 1",
  "select (max(a)) from t",
  "select -2 y",
  "SELECT .5",
  "select[1, 2]",
  "-- why\n/* and\nhow */\n(SELECT 1) UNION (SELECT 2)",
  "from 城市",
  "describe (select 1)",
  'with "a b" as (select 1) from "a b"',
  "values (1, 2)",
  "show tables",
])("%j is SQL", (text) => expect(isQuery(text)).toBe(true));

test.each([
  "describe(map)",
  "show (datasets.list()[0])",
  "selection = 1",
  "from = 3",
  "select.value",
  "with (map) getZoom()",
  "/* select */ return 1",
  "// select 1\nreturn 1",
  "(async () => {})()",
])("%j is JavaScript", (text) => expect(isQuery(text)).toBe(false));
