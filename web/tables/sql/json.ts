/** SQL's functions that read JSON. Each takes texts and gives one, as `functions.ts` needs. */

/** A number as it was written, since a double would round a long id. */
class Digits {
  constructor(readonly text: string) {}
}

type Json = null | boolean | string | Digits | Json[] | { [key: string]: Json };
type Path = string | number;

const TOKENS = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
const STEP = /\.(?:"([^"]*)"|([^.[]+))|\[(#?-)?(\d+|\*)\]/gy;
const ALL = Symbol("*");
/** Marks a number while it passes for a string. It is no character, so no text holds it. */
const NUMBER = "\uffff";

function parse(text: string): Json {
  try {
    JSON.parse(text);
  } catch {
    throw new Error("Malformed JSON. Keep the rows in which json_valid(…) holds.");
  }
  return JSON.parse(
    text.replace(TOKENS, (all, digits) => (digits ? `"${NUMBER}${digits}"` : all)),
    (_, value) =>
      typeof value === "string" && value[0] === NUMBER ? new Digits(value.slice(1)) : value,
  );
}

const isNested = (value: Json | undefined): value is Json[] | Record<string, Json> =>
  typeof value === "object" && value !== null && !(value instanceof Digits);

function written(value: Json): string {
  if (value instanceof Digits) return value.text;
  if (Array.isArray(value)) return `[${value.map(written)}]`;
  if (!isNested(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${written(inner)}`)}}`;
}

/** Of an index, a key, a JSON Pointer such as `/a/0`, or a JSONPath such as `$.a[0]`. */
function stepsOf(path: Path): (Path | typeof ALL)[] {
  if (typeof path === "number" || !/^[$/]/.test(path)) return [path];
  if (path.startsWith("/")) {
    return path
      .slice(1)
      .split("/")
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  }
  const steps = [...path.slice(1).matchAll(STEP)];
  if (steps.map(([step]) => step).join("") !== path.slice(1)) {
    throw new Error("That is no JSON path. Write one such as '$.tags[0].name'.");
  }
  return steps.map(([, quoted, key, fromEnd, index]) =>
    key === "*" || index === "*" ? ALL : (quoted ?? key ?? Number(index) * (fromEnd ? -1 : 1)),
  );
}

function find(json: unknown, path: Path = "$"): Json[] {
  const inside = (value: Json, step: Path | typeof ALL): Json[] => {
    if (!isNested(value)) return [];
    if (step === ALL) return Object.values(value);
    const key = Array.isArray(value) && Number(step) < 0 ? value.length + Number(step) : step;
    return Object.prototype.propertyIsEnumerable.call(value, key) ? [Object(value)[key]] : [];
  };
  return stepsOf(path).reduce(
    (found, step) => found.flatMap((value) => inside(value, step)),
    [parse(String(json))],
  );
}

function typeOf(value: Json): string {
  if (value instanceof Digits) {
    return /^\d+$/.test(value.text) ? "UBIGINT" : /^-\d+$/.test(value.text) ? "BIGINT" : "DOUBLE";
  }
  if (isNested(value)) return Array.isArray(value) ? "ARRAY" : "OBJECT";
  return value === null ? "NULL" : typeof value === "string" ? "VARCHAR" : "BOOLEAN";
}

/** A function of whatever a path leads to, which is null if it leads nowhere. */
const ofFound =
  (compute: (value: Json, more?: string) => string | null) =>
  (json: unknown, path?: Path, more?: string) => {
    const [value] = find(json, path);
    return value === undefined ? null : compute(value, more);
  };

/** A function cannot give a list, so each item follows a control character. */
const listText = (items: string[]): string => ["", ...items].join("\x1f");

export const JSON_FUNCTIONS = {
  json_extract: ofFound(written),
  "~text": ofFound((value) =>
    value === null || typeof value === "string" ? value : written(value),
  ),
  json_value: ofFound((value) => (value === null || isNested(value) ? null : written(value))),
  json_type: ofFound(typeOf),
  "~all": (json: string, path: string) => listText(find(json, path).map(written)),
  "~length": ofFound((value) => String(Array.isArray(value) ? value.length : 0)),
  "~keys": ofFound((value, orIndexes) => {
    const hasKeys = isNested(value) && (orIndexes || !Array.isArray(value));
    return listText(Object.keys(hasKeys ? value : {}));
  }),
  "~valid"(json: string) {
    try {
      return String(JSON.parse(json) !== undefined);
    } catch {
      return "false";
    }
  },
};
