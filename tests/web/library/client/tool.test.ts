import { expect, test } from "vitest";
import { adaptData, createTool } from "../../../../web/library/index.ts";

test("a module that makes the tool can be evaluated where there is no page", async () => {
  const tool = createTool({ expose: { sheet: adaptData({ n: 2 }) }, approve: false, webmcp: true });
  expect((await tool.execute({ code: "sheet.n" })).text).toBe("2");
});

test("a wrong option is refused in the name of createTool", () => {
  expect(() => createTool({ sheet: {} })).toThrow("createTool({ expose: { sheet } })");
});
