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

export interface Question extends Error {
  asked: Fact;
  choices: Choice[];
}

export const isQuestion = (error: unknown): error is Question => "choices" in Object(error);

/**
 * An error that has `choices`. Only its message reaches a model, and only its parameters cross the
 * frame to the studio's buttons, so both hold them too.
 */
export function question(asked: Fact, choices: Choice[]): Question {
  const listed = choices.map(({ label, options }) => JSON.stringify({ label, options }));
  const message = `${asked.message} Call again with the options of one of error.choices: [${listed}]`;
  const params = { ...asked.params, choices: choices.map((one) => JSON.stringify(one)) };
  return Object.assign(new Error(message), asked, {
    name: "ChoiceError",
    message,
    params,
    asked,
    choices,
  });
}
