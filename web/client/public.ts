/** The members of a session that are public. All others may change; `docs/reference.md` lists these. */

import type { Conversation } from "./conversation.ts";
import type { Hosts } from "./hosts.ts";
import type { Questions } from "./questions.ts";
import type { Runner } from "./runner.ts";
import type { Session } from "./session.ts";
import type { Socket } from "./socket.ts";
import type { Workbench } from "./workbench.ts";

export interface PublicSession
  extends Pick<
    Session,
    "close" | "expose" | "run" | "undo" | "redo" | "subscribe" | "call" | "edit"
  > {
  readonly conversation: Pick<
    Conversation,
    "turns" | "active" | "send" | "stop" | "resume" | "redo" | "load" | "persist"
  >;
  readonly questions: Pick<Questions, "open" | "present">;
  readonly workbench: Pick<
    Workbench,
    "history" | "state" | "news" | "perform" | "goTo" | "load" | "refresh" | "enqueue" | "link"
  >;
  readonly runner: Pick<Runner, "seconds" | "agentRuns" | "runForAgent">;
  readonly hosts: Pick<Hosts, "allowed" | "asks" | "allow" | "reset" | "fetch">;
  readonly socket: Readonly<Pick<Socket, "welcome" | "trouble">>;
}
