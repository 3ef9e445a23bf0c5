/**
 * NOT COVERED BY THE COMPATIBILITY PROMISE: any release may change or remove these.
 *
 * The types of a session's inner parts, for an app that stores projects or draws its own history,
 * as the studio does. To reach them, write `connect(options) as Session` with this `Session`.
 */

import type { Conversation } from "./client/conversation.ts";
import type { Hosts } from "./client/hosts.ts";
import type { PublicSession } from "./client/public.ts";
import type { Questions } from "./client/questions.ts";
import type { Runner } from "./client/runner.ts";
import type { Socket } from "./client/socket.ts";
import type { Workbench } from "./client/workbench.ts";

export type { History, HistoryStep } from "./client/history.ts";
export type { Turn } from "./client/transcript.ts";
export type { State } from "./runtime/scope.ts";

/** @experimental Any release may change what this adds to the session of `tabwire`. */
export interface Session extends PublicSession {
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
