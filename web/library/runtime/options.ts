/** Checks options against rules, in words from which code can be mended. */

import * as v from "valibot";
import { fact } from "./codes.ts";
import { nearest } from "./nearest.ts";

/** What one option takes. */
export interface Rule<Value = unknown> {
  /** It ends the sentence "… must be". */
  wants: string;
  /** The words to choose among, if it is a choice. */
  choices?: readonly string[];
  /** The value as it is to be used, or undefined if it breaks the rule. */
  read(given: unknown): Value | undefined;
}

export type Rules = Record<string, Rule>;

/** The type of the options that these rules take. Each may be left out. */
export type Options<Of extends Rules> = {
  [Name in keyof Of]?: Of[Name] extends Rule<infer Value> ? Value : never;
};

/** One of valibot's. It is spelt out, so that the package's types need no other package. */
interface Schema<Value> {
  "~standard": { types?: { output: Value } };
}

export function rule<Value>(wants: string, schema: Schema<Value>): Rule<Value> {
  const read = (given: unknown) => {
    const { success, output } = v.safeParse(schema as v.GenericSchema, given);
    return success ? (output as Value) : undefined;
  };
  return { wants, read };
}

/** `synonyms` are other words that code often tries, each with the choice that it stands for. */
export function oneOf<const Choice extends string>(
  choices: readonly Choice[],
  synonyms: Record<string, Choice> = {},
): Rule<Choice> {
  const meant = v.transform((word: string) => synonyms[word] ?? word);
  const wants = `one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`;
  return { ...rule(wants, v.pipe(v.string(), meant, v.picklist(choices))), choices };
}

export const flag = rule("true or false", v.boolean());
export const number = rule("a number", v.pipe(v.number(), v.finite()));
export const text = rule("text", v.string());

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const ruleFor = (rules: Rules, name: string) =>
  Object.hasOwn(rules, name) ? rules[name] : undefined;

function didYouMean(given: unknown, names: readonly string[] = []): string {
  const meant = typeof given === "string" && nearest(given, names);
  return meant ? ` Did you mean "${meant}"?` : "";
}

/**
 * Throws at the first option that is unknown or breaks its rule. One that is null comes back as
 * undefined. `advice` ends the message about an unknown one.
 */
export function checkOptions<Of extends Rules>(
  method: string,
  rules: Of,
  given: unknown,
  advice = "",
): Options<Of> {
  const names = Object.keys(rules);
  if (!isObject(given)) throw new TypeError(`${method} takes an object of ${names.join(", ")}.`);
  const entries = Object.entries(given).map(([name, value]) => {
    const rule = ruleFor(rules, name);
    if (!rule) {
      const hint = `${didYouMean(name, names)} It has ${names.join(", ")}. ${advice}`;
      throw new TypeError(`${method} has no option "${name}".${hint.trimEnd()}`);
    }
    const read = value == null ? undefined : rule.read(value);
    if (value == null || read !== undefined) return [name, read];
    const hint = didYouMean(value, rule.choices);
    const refusal = fact("bad-option", { method, name, wants: rule.wants, hint });
    throw Object.assign(new TypeError(refusal.message), refusal);
  });
  return Object.fromEntries(entries);
}

/** For what was stored: any code or file may have written it, so a wrong field is passed over. */
export function validOptions<Of extends Rules>(rules: Of, stored: unknown): Options<Of> {
  const valid: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(isObject(stored) ? stored : {})) {
    const read = ruleFor(rules, name)?.read(value);
    if (read !== undefined) valid[name] = read;
  }
  return valid as Options<Of>;
}
