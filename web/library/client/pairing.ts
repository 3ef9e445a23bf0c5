/** This tab's line to one MCP client, through the server's relay. Only the person can open it. */

import { PROTOCOL_VERSION } from "../protocol.generated.ts";
import { failedReport, toSentReport } from "../runtime/report.ts";
import { Observable } from "./observable.ts";
import type { PublicPairing, PublicSession } from "./public.ts";

const STORED = "tabwire.pairing";
/** After a reload or a restart of the server, the agent needs a moment to wait again. */
const RETRIES = 20;
const RETRY_MS = 500;

function wrongVersion(agent: number): string {
  const older =
    agent < PROTOCOL_VERSION ? "tabwire package that runs `tabwire mcp`" : "page's tabwire.js";
  return `The agent speaks protocol ${agent} and the page ${PROTOCOL_VERSION}. Upgrade the ${older}.`;
}

/** As it is typed: in any case, with dashes, and with look-alikes. */
function normalised(typed: string): string {
  const code = typed.toUpperCase().replace(/[^0-9A-Z]/g, "");
  return code.replace(/[IL]/g, "1").replace(/O/g, "0");
}

/** Where storage is blocked, the pairing ends with the page. */
function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Pairing extends Observable implements PublicPairing {
  state: PublicPairing["state"] = "off";
  private socket: WebSocket | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private runs = new AbortController();

  /** `bridge` is where the bridge is mounted. */
  constructor(
    private readonly session: Pick<PublicSession, "runForAgent" | "overview">,
    readonly bridge: string,
  ) {
    super();
  }

  /** The relay serves only its own machine. */
  get isPossible(): boolean {
    return /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(this.bridge).hostname);
  }

  resume(): void {
    const code = withStorage(() => sessionStorage.getItem(STORED));
    if (code && this.state === "off") void this.seek(code, RETRIES);
  }

  /** Whether an agent was waiting with this code. */
  pair(typed: string): Promise<boolean> {
    this.unpair();
    return this.connect(normalised(typed));
  }

  unpair(): void {
    withStorage(() => sessionStorage.removeItem(STORED));
    this.close();
  }

  /** Unlike `unpair`, it leaves the way open for `resume`. */
  close(): void {
    clearTimeout(this.retry);
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.runs.abort();
    this.enter("off");
  }

  private async seek(code: string, retries: number): Promise<void> {
    this.enter("seeking");
    if (await this.connect(code)) return;
    if (retries > 0) this.retry = setTimeout(() => this.seek(code, retries - 1), RETRY_MS);
    else {
      this.unpair();
      this.enter("lost");
    }
  }

  private connect(code: string): Promise<boolean> {
    const socket = new WebSocket(`${this.bridge.replace("http", "ws")}/pair`);
    this.socket = socket;
    return new Promise((resolve) => {
      socket.onopen = () => socket.send(code);
      socket.onclose = () => resolve(false);
      // The relay's first message says that the code was right.
      socket.onmessage = () => {
        resolve(true);
        void this.serve(socket, code);
      };
    });
  }

  private async serve(socket: WebSocket, code: string): Promise<void> {
    const { session } = this;
    this.runs = new AbortController();
    const { signal } = this.runs;
    const send = (message: object): void => {
      if (!signal.aborted) socket.send(JSON.stringify(message));
    };
    socket.onclose = () => {
      this.runs.abort();
      void this.seek(code, RETRIES);
    };
    let stopping = new AbortController();
    socket.onmessage = async ({ data }) => {
      const { type, id, code, timeout, protocol = 1 } = JSON.parse(data);
      if (type === "run.stop") return stopping.abort();
      stopping = new AbortController();
      const either = AbortSignal.any([signal, stopping.signal]);
      const report =
        protocol === PROTOCOL_VERSION
          ? await session.runForAgent(String(code), { timeout, signal: either })
          : failedReport("VersionError", wrongVersion(protocol));
      send({ type: "run.result", id, report: toSentReport(report) });
    };
    withStorage(() => sessionStorage.setItem(STORED, code));
    this.enter("paired");
    send({ type: "paired", protocol: PROTOCOL_VERSION, docs: (await session.overview()).docs });
  }

  private enter(state: Pairing["state"]): void {
    this.state = state;
    this.changed();
  }
}
