import { expect, test } from "vitest";
import { toOutcome } from "../../../../web/library/client/isolation/untrusted.ts";
import { forUpload } from "../../../../web/library/client/transcript.ts";
import {
  MAX_MESSAGE_BYTES,
  MAX_TRANSCRIPT_BYTES,
} from "../../../../web/library/protocol.generated.ts";

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const turn = (text, images = []) => ({
  entries: [
    { kind: "prompt", text, images, notes: [] },
    { kind: "response", items: [] },
  ],
});

test("old pictures give way first, and each message is within the limit", () => {
  const turns = Array.from({ length: 30 }, (_, n) => turn(`${n}`, ["x".repeat(900_000)]));
  const messages = forUpload(turns);
  const prompts = messages.flat().filter(({ kind }) => kind === "prompt");
  expect(prompts.map(({ text }) => Number(text))).toEqual([...turns.keys()]);
  expect([prompts[0].images.length, prompts[29].images.length]).toEqual([0, 1]);
  expect(Math.max(...messages.map(bytes))).toBeLessThan(MAX_MESSAGE_BYTES);
  expect(turns[0].entries[0].images).toHaveLength(1);
});

test("then whole turns do, counted in bytes", () => {
  const entries = forUpload(Array.from({ length: 20 }, () => turn("图".repeat(400_000)))).flat();
  expect(bytes(entries)).toBeLessThan(MAX_TRANSCRIPT_BYTES);
  expect([entries[0].kind, entries.length]).toEqual(["prompt", 24]);
});

test("a forged report is rebuilt as a plain, bounded one", () => {
  const forged = {
    ok: "yes",
    value: "x".repeat(1e6),
    logs: [{}],
    ms: "1",
    pictures: ["https://example.com/a.png"],
  };
  const { report } = toOutcome({ report: forged, step: 1 });
  expect(report).toMatchObject({ ok: false, logs: [""], ms: 0, pictures: [], truncated: true });
  expect(bytes(report)).toBeLessThan(13_000);
});
