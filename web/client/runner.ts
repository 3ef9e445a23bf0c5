/** Takes code from the server to the queue, by way of the person's approval. */

import { failedReport, type Report } from "../runtime/report.ts";
import { Observable } from "./observable.ts";
import type { Questions } from "./questions.ts";
import type { Order, Queue } from "./queue.ts";
import { sendable } from "./transcript.ts";

export type Approval = boolean | ((code: string) => boolean | Promise<boolean>);

export interface RunRequest extends Omit<Order, "work"> {
  id: string;
  code: string;
  seconds?: number;
}

/** A run that came from outside any turn. */
export interface AgentRun {
  id: string;
  code: string;
  /** The turn that it came after. */
  after?: string;
  report?: Report;
}

const SHOWN_AGENT_RUNS = 50;

export class Runner extends Observable {
  agentRuns: AgentRun[] = [];
  /** Keeps runs in the order they came, although each may wait for an answer. */
  private asked: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly queue: Queue,
    private readonly questions: Questions,
    public approval: Approval,
    public seconds: number,
  ) {
    super();
  }

  async run({ code, seconds = this.seconds, ...order }: RunRequest): Promise<Report> {
    const approved = this.asked.then(() => this.approves(order.id, code, order.signal));
    this.asked = approved.catch(() => {});
    if (!(await approved.catch(() => false)) && !order.signal?.aborted) {
      return failedReport(
        "RejectedError",
        "The person rejected this code, so it was not run. Ask what they want instead.",
      );
    }
    const { report } = await this.queue.perform({ ...order, work: { code, seconds } });
    return sendable(report);
  }

  async runForAgent(request: Omit<RunRequest, "by">, after?: string): Promise<Report> {
    const shown: AgentRun = { id: request.id, code: request.code, after };
    this.agentRuns = [...this.agentRuns.slice(1 - SHOWN_AGENT_RUNS), shown];
    this.changed();
    shown.report = await this.run({ ...request, by: "agent" });
    this.changed();
    return shown.report;
  }

  private async approves(id: string, code: string, signal?: AbortSignal): Promise<boolean> {
    if (typeof this.approval === "function") return this.approval(code);
    if (!this.approval || signal?.aborted) return true;
    return this.questions.ask({ kind: "run", id, code }, signal);
  }
}
