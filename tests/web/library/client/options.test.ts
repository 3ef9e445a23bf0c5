import { expect, test } from "vitest";
import { checkOptions } from "../../../../web/library/client/options.ts";
import { adapt } from "../../../../web/library/runtime/adapter.ts";

class Sheet {}

test.each([
  [{ sheet: {} }, /no option "sheet".*go in expose/],
  [{ expose: new Sheet() }, /"expose".*by name/],
  [{ expose: adapt({}, {}) }, /"expose".*by name/],
  [{ timeout: "5s" }, /"timeout".*seconds/],
  [{ approve: "false" }, /"approve".*function/],
  [{ frame: { src: "stage.html", container: "main" } }, /"frame".*an element/],
  [{ frame: { src: "stage.html", container: { append() {} } }, expose: {} }, /to stage\(\)/],
])("%j is refused with advice", (options, advice) => {
  expect(() => checkOptions(options)).toThrow(advice);
});

test("an empty option is one that was left out", () => {
  expect(() => checkOptions({ token: null, approve: undefined, expose: {} })).not.toThrow();
});
