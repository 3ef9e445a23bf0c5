import { expect, test, vi } from "vitest";
import { suggestionsFor } from "../../../web/studio/chat/suggestions.ts";
import { letterOf } from "../../../web/studio/window/shortcuts.ts";
import { open } from "../tables/bench.ts";

// The chat's entry defines elements, which need a page.
vi.mock("../../../web/library/ui.ts", () => ({
  t: (text: string, blanks = {}) => text.replace(/\{(\w+)\}/g, (_, name) => blanks[name]),
}));

test("suggestions colour by a measure, never by an id or a coordinate", async () => {
  const { info } = await open("gleise,cid,EVA_NR,Laenge,Breite\n4,1,8002551,10.02,53.53");
  expect(suggestionsFor([info])[0]).toContain("darker where gleise is higher");
});

test.each([
  ["a German keyboard", { key: "z", code: "KeyY", ctrlKey: true }, true],
  ["a Russian one", { key: "я", code: "KeyZ", ctrlKey: true }, true],
  ["a Mac with Option", { key: "Ω", code: "KeyZ", metaKey: true, altKey: true }, true],
  ["Polish AltGr", { key: "ż", code: "KeyZ", ctrlKey: true, altKey: true }, false],
])("tells the undo key on %s", (_, keys, undoes) => {
  expect(letterOf(keys) === "z").toBe(undoes);
});
