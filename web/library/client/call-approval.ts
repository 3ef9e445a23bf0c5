/** Shows the person each call of a server's function that may change something, before it is made. */

import type { Json, ServerFunction } from "../protocol.generated.ts";
import { fact } from "../runtime/codes.ts";
import { namedError } from "../runtime/errors.ts";
import { callEffect } from "../runtime/server-functions.ts";
import type { Questions } from "./questions.ts";

/** JSON in which no character can hide, or reorder what is read. */
function visibly(value: Json): string {
  const escaped = (hidden: string) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  return JSON.stringify(value).replace(/\p{Default_Ignorable_Code_Point}/gu, escaped);
}

export class CallApproval {
  private last: Promise<unknown> = Promise.resolve();
  private rejectedRun: AbortSignal | undefined;

  constructor(private readonly questions: Questions) {}

  /** Asks about one call at a time. After a no, the rest of that `run`'s calls are not made either. */
  async require(offer: ServerFunction, args: Json[], run: AbortSignal | undefined): Promise<void> {
    const { name, summary = "", parameters = [] } = offer;
    const given = args.map((value, at) => `${parameters[at] ?? at + 1}: ${visibly(value)}`);
    const ask = async (): Promise<boolean> => {
      if (run && run === this.rejectedRun) return false;
      const yes = await this.questions.ask({ kind: "call", name, summary, given }, run);
      if (!yes) this.rejectedRun = run;
      return yes === true;
    };
    const answer = this.last.then(ask);
    this.last = answer;
    if (await answer) return;
    throw namedError("NotAllowedError", fact("call-rejected", { call: callEffect(name) }));
  }
}
