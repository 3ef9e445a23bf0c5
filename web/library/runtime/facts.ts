/** Changes, problems and errors as codes with parameters, worded for the model and for the person. */

type Param = string | number | string[] | Fact;

/** A sentence from an app, from a library or from an older report has only its `message`. */
export interface Fact {
  /** What the model reads. */
  message: string;
  code?: string;
  params?: Record<string, Param>;
}

export type Message = string | Fact;

/**
 * For each code, one sentence that suits both readers, or the model's and then the person's. A
 * `{name}` stands for a parameter, which may be another fact. The person's sentence gives no advice
 * in code, and has its Chinese in a `zh.json`.
 */
export type Codes = Record<
  string,
  string | readonly [model: string | ((params: never) => string), person: string]
>;

/** Braces with a space inside, as in `{on, to}`, are text. */
type Blanks<Text> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? Name extends `${string} ${string}`
    ? Blanks<`${Name}}${Rest}`>
    : Name | Blanks<Rest>
  : never;

type ParamsOf<Words> = Words extends readonly [infer Model, infer Person]
  ? Model extends (params: infer Own) => string
    ? Own & ParamsOf<Person>
    : Record<Blanks<Model | Person>, Param>
  : Record<Blanks<Words>, Param>;

/** All the codes that the page has declared, so that the chat can word those of any layer. */
export const declared: Codes = {};

const BLANK = /\{(\w+)\}/g;
const MOST_PARAMS = 60;
const LONGEST_PARAM = 2000;

const shortened = (text: unknown): string =>
  typeof text === "string" ? text.slice(0, LONGEST_PARAM).toWellFormed() : "";

/**
 * Rebuilds a fact field by field from anything: a string, an error, or what run code has forged.
 * `room` is shared with the facts inside it, which may form a cycle.
 */
export function toFact(sent: unknown, room = { params: MOST_PARAMS }): Fact {
  if (Object(sent) !== sent) return { message: String(sent) };
  const { message, code, params } = Object(sent);
  const plain = { message: typeof message === "string" ? message : "" };
  if (typeof code !== "string" || Object(params) !== params) return plain;
  const rebuilt = (value: unknown): Param => {
    if (typeof value === "number") return value;
    if (Array.isArray(value)) return value.slice(0, MOST_PARAMS).map(shortened);
    if (typeof value !== "object") return shortened(value);
    const inner = toFact(value, room);
    return { ...inner, message: shortened(inner.message) };
  };
  const entries = Object.entries(params).flatMap(([name, value]) =>
    room.params-- > 0 ? [[shortened(name), rebuilt(value)]] : [],
  );
  return { ...plain, code: shortened(code), params: Object.fromEntries(entries) };
}

function wordsOf(param: Param, ofFact: (fact: Fact) => string): string {
  if (Array.isArray(param)) return param.join(", ");
  return typeof param === "object" ? ofFact(param) : param.toLocaleString("en");
}

/**
 * Gives the functions that make facts of these codes, and errors that are such facts.
 *
 * @example
 * const { fact, factError } = declareCodes({ "no-sheet": "There is no sheet {name}." });
 * throw factError("no-sheet", { name: "May" });
 */
export function declareCodes<const Own extends Codes>(codes: Own) {
  Object.assign(declared, codes);
  type Args<Code extends keyof Own> = keyof ParamsOf<Own[Code]> extends never
    ? [params?: undefined]
    : [params: ParamsOf<Own[Code]>];

  function fact<Code extends keyof Own>(code: Code, ...[params]: Args<Code>): Fact {
    const words = codes[code] as Codes[string];
    const model = typeof words === "string" ? words : words[0];
    const fill = (_: string, name: string) => wordsOf(Object(params)[name], (it) => it.message);
    const message = typeof model === "string" ? model.replace(BLANK, fill) : model(params as never);
    return toFact({ message, code, params: params ?? {} });
  }

  function factError<Code extends keyof Own>(code: Code, ...args: Args<Code>): Error {
    const made = fact(code, ...args);
    return Object.assign(new Error(made.message), made);
  }

  return { codes, fact, factError };
}

/**
 * The person's sentence for a fact or an error. `t` translates it and fills its blanks. With an
 * unknown code or a missing parameter, it is the model's sentence.
 *
 * @example
 * forPerson(error, codes, t); // "没有工作表 May。"
 */
export function forPerson(
  said: unknown,
  codes: Codes,
  t: (english: string, values: Record<string, string>) => string,
): string {
  const { message, code = "", params = {} } = toFact(said);
  const words = Object.hasOwn(codes, code) ? codes[code] : undefined;
  if (words === undefined) return message;
  const english = typeof words === "string" ? words : words[1];
  const values: Record<string, string> = {};
  for (const [, name = ""] of english.matchAll(BLANK)) {
    const param = params[name];
    if (param === undefined) return message;
    values[name] = wordsOf(param, (inner) => forPerson(inner, codes, t));
  }
  return t(english, values);
}
