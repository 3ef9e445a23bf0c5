/** A question that is asked where a table can be read in several ways. */

import type { Fact } from "../library/runtime/facts.ts";

export interface Choice {
  label: string;
  /** To pass to the call that asked, beside those that it already had. */
  options: Record<string, unknown>;
  /** The label as a fact, which the studio words in the person's language. */
  wording: Fact;
}

export const choice = (wording: Fact, options: object): Choice => ({
  label: wording.message,
  options: JSON.parse(JSON.stringify(options)),
  wording,
});

/** An error that has `choices`. */
export const question = (asked: Fact, choices: Choice[]): Error =>
  Object.assign(new Error(asked.message), asked, { name: "ChoiceError", choices });
