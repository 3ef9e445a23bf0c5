/** Offers the one tool to the browser's own agent, where the browser has WebMCP. */

import type { Report } from "../runtime/report.ts";
import description from "./webmcp.txt?raw";

interface ModelContext {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
}

/** The tool stays registered until `signal` aborts. */
export async function registerTool(
  run: (code: string) => Promise<Report>,
  signal: AbortSignal,
): Promise<void> {
  // The draft moved it from the navigator to the document.
  const [context] = [document, navigator].flatMap(
    (owner) => (owner as { modelContext?: ModelContext }).modelContext ?? [],
  );
  const tool = {
    name: "run_javascript",
    description,
    inputSchema: {
      type: "object",
      properties: { code: { type: "string", description: "The body of an async function." } },
      required: ["code"],
    },
    async execute({ code }: { code: unknown }) {
      const { pictures, shown, facts, ms, ...report } = await run(String(code));
      const isSaid = ([name, part]: [string, unknown]): boolean =>
        name === "ok" ||
        name === "value" ||
        (Array.isArray(part) ? part.length > 0 : Boolean(part));
      return Object.fromEntries(Object.entries(report).filter(isSaid));
    },
  };
  try {
    await context?.registerTool(tool, { signal });
  } catch (error) {
    if (!signal.aborted) console.error("Tabwire: the browser refused the WebMCP tool.", error);
  }
}
