/** Tells SQL from JavaScript, by how it begins. No I/O. */

const LEAD = /^(?:[\s(]|--.*|\/\*[\s\S]*?\*\/)*/;
/** No script uses these as names, unless to assign to one or to take a member. */
const ALWAYS = /^(select|from|pivot|unpivot|summarize)\b(?!\s*=|\.\D)/i;
/** A script may call these, so a bracket after one must hold a query. */
const UNLESS_CALLED =
  /^(describe|show|with|values)(\s+[\w"]|\s*\(\s*(select|from|with)\s|(?<=values)\s*\()/i;

export function isQuery(text: string): boolean {
  const start = text.replace(LEAD, "");
  return ALWAYS.test(start) || UNLESS_CALLED.test(start);
}
