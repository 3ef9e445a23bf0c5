/** The one tool, for an agent that is not Tabwire's own. */

import { MODEL_TEXTS } from "../protocol.generated.ts";
import { failedReport, type Report } from "../runtime/report.ts";
import type { PublicToolSession } from "./public.ts";
import type { ToolSession } from "./tool-session.ts";
import { worded } from "./wording.ts";

export interface CallOptions {
  /** Withdraws the call's question, or stops its run and rolls it back. */
  signal?: AbortSignal | undefined;
  /** Calls that share this are undone together. */
  turn?: string | undefined;
  /** Names the `<tabwire-run>` that shows this call. Its approval waits for that element. */
  card?: string | number | undefined;
}

export interface ToolResult {
  /** The report, worded for the model. */
  text: string;
  /** Data URLs from `screenshot()`. */
  pictures: string[];
  report: Report;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly inputSchema: {
    type: "object";
    properties: { code: { type: "string"; description: string } };
    required: ["code"];
    additionalProperties: false;
  };
  readonly session: PublicToolSession;
  /** For the model: the objects' docs, their state, and what others did since its last call. */
  context(): Promise<string>;
  /** Makes one call. A failure, a refusal and a stop are results too, so it never throws. */
  execute(input: { code: string }, options?: CallOptions): Promise<ToolResult>;
}

const MOST_NEWS = 30;

/** The page's main model is told of all steps but those `by` "model". */
export function toolOf(session: ToolSession, by: "model" | "agent"): Tool {
  const { queue } = session;
  const { name, description, parameters, notices } = MODEL_TEXTS;
  // A host may ask for the context many times and keep only the last, so news lasts until a call.
  let news: string[] = [];
  return {
    name,
    description,
    inputSchema: { ...structuredClone(parameters), required: [...parameters.required] },
    session,
    async context() {
      const { docs, context } = await session.overview();
      news = [...news, ...queue.takeNews()].slice(-MOST_NEWS);
      const state = context && notices.state.replace("{context}", () => context);
      const since = news.length > 0 && notices.news.replace("{notes}", () => news.join("; "));
      return [docs, state, since].filter(Boolean).join("\n\n");
    },
    async execute(input, options) {
      const { signal, turn, card } = options ?? {};
      const code: unknown = input?.code;
      news = [];
      const report =
        typeof code === "string"
          ? await session.runShown({ code, signal, turn, by }, String(card ?? ""))
          : failedReport("TypeError", notices.no_code);
      return { text: worded(report), pictures: report.pictures, report };
    },
  };
}
