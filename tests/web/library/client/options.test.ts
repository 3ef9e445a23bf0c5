import { expect, test } from "vitest";
import { checkSessionOptions } from "../../../../web/library/client/options.ts";
import { adapt } from "../../../../web/library/runtime/adapter.ts";

class Sheet {}

test.each([
  [{ sheet: {} }, /no option "sheet".*go in expose/],
  [{ expose: new Sheet() }, /expose must.*by name/],
  [{ expose: adapt({}, {}) }, /expose must.*by name/],
  [{ timeout: "5s" }, /timeout must.*seconds/],
  [{ approve: "false" }, /approve must.*function/],
  [{ frame: { src: "stage.html", container: "main" } }, /frame must.*an element/],
  [{ frame: { src: "stage.html", container: { append() {} } }, expose: {} }, /to stage\(\)/],
])("%j is refused with advice", (options, advice) => {
  expect(() => checkSessionOptions(options)).toThrow(advice);
});

test("an empty option is one that was left out", () => {
  expect(() => checkSessionOptions({ token: null, approve: undefined, expose: {} })).not.toThrow();
});
