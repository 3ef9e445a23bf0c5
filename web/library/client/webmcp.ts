/** Offers the one tool to the browser's own agent, where the browser has WebMCP. */

import { type CallOptions, toolOf } from "./tool.ts";
import type { ToolSession } from "./tool-session.ts";
import { remarksOf } from "./wording.ts";

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
}

/** The tool stays registered until the session is closed. */
export async function registerTool(session: ToolSession): Promise<void> {
  const { signal } = session.lifetime;
  const tool = toolOf(session, "agent");
  // The draft moved it from the navigator to the document.
  const [context] = [globalThis.document, globalThis.navigator].flatMap(
    (owner) => (owner as { modelContext?: ModelContext } | undefined)?.modelContext ?? [],
  );
  const { name, description, inputSchema } = tool;
  const annotations = { untrustedContentHint: true, consequentialHint: true };
  async function execute(input: { code: string }, call?: CallOptions) {
    const { report } = await tool.execute(input, { signal: call?.signal });
    return { ok: report.ok, value: report.value, ...remarksOf(report) };
  }
  try {
    await context?.registerTool(
      { name, description, inputSchema, annotations, execute },
      { signal },
    );
  } catch (error) {
    if (!signal.aborted) console.error("Tabwire: the browser refused the WebMCP tool.", error);
  }
}
