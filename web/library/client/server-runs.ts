/** What a server asks of the page outside its conversation, for `page.run` and `page.tool`. */

import type { ContextGet, Run, RunStop } from "../protocol.generated.ts";
import { nameOf, toSentError } from "../runtime/errors.ts";
import { emptyReport, failedReport, type Report } from "../runtime/report.ts";
import type { Socket } from "./socket.ts";
import { type Tool, toolOf } from "./tool.ts";
import type { ToolSession } from "./tool-session.ts";

/** Lasts for one connection, since the next may be another user's. */
export class ServerRuns {
  private readonly open = new Map<string, AbortController>();
  private readonly tool: Tool;

  constructor(
    private readonly session: ToolSession,
    private readonly socket: Socket,
  ) {
    this.tool = toolOf(session, "model");
  }

  async receive(message: Run | RunStop | ContextGet): Promise<void> {
    const { id } = message;
    if (message.type === "run.stop") return this.open.get(id)?.abort();
    const stopping = new AbortController();
    const { signal } = stopping;
    this.open.set(id, stopping);
    const report = await (message.type === "run" ? this.run(message, signal) : this.context());
    this.open.delete(id);
    if (!signal.aborted) this.socket.send({ type: "run.result", id, report });
  }

  /** Ends the runs, once the server can no longer hear of them. */
  abandon(): void {
    for (const stopping of this.open.values()) stopping.abort();
  }

  private async run({ code, timeout, toolTurn: turn }: Run, signal: AbortSignal): Promise<Report> {
    if (!turn) return this.session.runForAgent(code, { signal, timeout });
    return (await this.tool.execute({ code }, { signal, turn })).report;
  }

  private async context(): Promise<Report> {
    try {
      return { ...emptyReport(), value: await this.tool.context() };
    } catch (error) {
      return failedReport(nameOf(error), toSentError(error));
    }
  }
}
