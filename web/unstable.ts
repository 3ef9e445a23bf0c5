/**
 * NOT COVERED BY THE COMPATIBILITY PROMISE: any release may change or remove these.
 *
 * The types of a session's inner parts, for an app that draws the whole chat itself. To reach them,
 * write `connect(options) as Session` with this `Session`.
 */

export type { History, HistoryStep } from "./client/history.ts";
export type { Session } from "./client/session.ts";
export type { Turn } from "./client/transcript.ts";
export type { State } from "./runtime/scope.ts";
