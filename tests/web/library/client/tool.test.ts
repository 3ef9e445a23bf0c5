import { expect, onTestFinished, test, vi } from "vitest";
import { adaptData, createTool } from "../../../../web/library/index.ts";

test("a module that makes the tool can be evaluated where there is no page", async () => {
  const tool = createTool({ expose: { sheet: adaptData({ n: 2 }) }, approve: false, webmcp: true });
  expect((await tool.execute({ code: "sheet.n" })).text).toBe("2");
});

test("a wrong option is refused in the name of createTool", () => {
  expect(() => createTool({ sheet: {} })).toThrow("createTool({ expose: { sheet } })");
});

function asking() {
  const confirm = vi.fn(() => true);
  vi.stubGlobal("confirm", confirm);
  onTestFinished(() => void vi.unstubAllGlobals());
  return { confirm, tool: createTool({ expose: { sheet: adaptData({ n: 2 }) } }) };
}

test("a card that is never shown gives way to the dialog once a later call waits", async () => {
  const { confirm, tool } = asking();
  const calls = [
    tool.execute({ code: "return ++sheet.n" }, { card: 0 }),
    tool.execute({ code: "sheet.n" }),
  ];
  expect((await tool.execute({ code: "1" }, { card: "0" })).text).toContain("an unfinished call");
  expect((await Promise.all(calls)).map(({ report }) => report.value)).toEqual([3, 3]);
  expect(confirm).toHaveBeenCalledTimes(2);
}, 30_000);

test("empty code and a closed tool are refused without a question", async () => {
  const { confirm, tool } = asking();
  expect((await tool.execute({ code: " " })).text).toContain("The code is empty");
  const waiting = tool.execute({ code: "1" }, { card: "a" });
  tool.session.close();
  for (const call of [waiting, tool.execute({ code: "1" })])
    expect((await call).text).toContain("The tool is closed");
  expect(confirm).not.toHaveBeenCalled();
});
