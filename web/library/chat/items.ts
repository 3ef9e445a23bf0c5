/** Reads a turn's raw Responses items as the parts that a person sees. */

import type { Turn } from "../client/transcript.ts";
import { language } from "../controls/words.ts";
import type { CallEntry, Failure } from "../protocol.generated.ts";

export type Part =
  { kind: "text" | "reasoning"; text: string } | { kind: "code"; text: string; call?: CallEntry };

/** The server's message, in the page's language if it has that. */
export function wordsOf({ message, translations }: Omit<Failure, "code">): string {
  return translations?.[language()] ?? message;
}

function joinedText(parts: unknown): string {
  if (!Array.isArray(parts)) return typeof parts === "string" ? parts : "";
  return parts
    .map((part) => part?.text ?? part?.refusal ?? "")
    .join("\n\n")
    .trim();
}

function codeOf(args: unknown): string {
  try {
    const { code } = JSON.parse(String(args));
    return typeof code === "string" ? code : String(args);
  } catch {
    return String(args);
  }
}

export function partsOf({ entries }: Turn): Part[] {
  const parts: Part[] = [];
  let unanswered: (Part & { kind: "code"; callId: unknown })[] = [];
  for (const entry of entries) {
    if (entry.kind === "call") {
      const part = unanswered.find(({ call, callId }) => !call && callId === entry.callId);
      if (part) part.call = entry;
    }
    if (entry.kind !== "response") continue;
    unanswered = [];
    for (const item of entry.items) {
      if (item.type === "message") parts.push({ kind: "text", text: joinedText(item.content) });
      if (item.type === "reasoning")
        parts.push({
          kind: "reasoning",
          text: joinedText(item.summary) || joinedText(item.content),
        });
      if (item.type === "function_call") {
        const part = { kind: "code" as const, text: codeOf(item.arguments), callId: item.call_id };
        unanswered.push(part);
        parts.push(part);
      }
    }
  }
  return parts.filter(({ kind, text }) => text || kind === "code");
}
