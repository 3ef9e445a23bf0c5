import { expect, test } from "vitest";
import { writeProjectFile } from "../../web/studio/projects/file.ts";
import { type Project, pack, unpack } from "../../web/studio/projects/project.ts";

const withFile = (version: string) => ({ datasets: { datasets: [{ origin: "file", version }] } });
const step = (id: string, label: string, before: object, after: object) =>
  ({ id, by: "person", label, changes: [], at: 1, before, after }) as const;

function project(history: Project["history"]): Project {
  const lists = { logs: [], problems: [], leftovers: [], pictures: [], checks: [] };
  const entries = [
    { kind: "prompt", text: "Go", images: [], notes: [] },
    { kind: "call", callId: "a", report: { ...lists, ok: true, changes: ["x"] } },
    { kind: "call", callId: "b", report: { ...lists, ok: true, changes: [] } },
  ];
  const conversations = [{ id: "talk", turns: [{ id: "turn", entries }] }];
  return { name: "", state: {}, history, news: [], conversations, current: "talk" };
}

test("format 1 learns which steps brought files, and which runs were undone", () => {
  const steps = [
    step("open", "Open a.csv", {}, withFile("1")),
    step("correct", "Read a.csv again", withFile("1"), withFile("2")),
    step("paint", "Colour", withFile("2"), withFile("2")),
    step("retry", "Back to before “Go”", withFile("2"), withFile("1")),
  ];
  const { head, parts } = pack(project({ steps, position: 4 }));
  const { history } = unpack({ head: { ...head, format: 1 }, parts });
  expect(history.steps.flatMap(({ id, spared }) => (spared ? id : []))).toEqual([
    "open",
    "correct",
  ]);
  expect(history.undone).toEqual(["turn:1"]);
});

test("branches that do not lead back to the beginning are damage", () => {
  const branches = [
    { from: "b", steps: [step("a", "", {}, {})] },
    { from: "a", steps: [step("b", "", {}, {})] },
  ];
  expect(() => unpack(pack(project({ steps: [], position: 0, branches })))).toThrow("A branch");
});

test("a project that could not be opened again is not exported", async () => {
  const { head, parts } = pack(project({ steps: [], position: 0 }));
  const megabyte = new Blob([new Uint8Array(2 ** 20)]);
  for (let count = 0; count < 4096; count++) parts.set(`blob-${count}`, megabyte);
  await expect(writeProjectFile({ head, parts })).rejects.toThrow("over 4,096 MB");
});
