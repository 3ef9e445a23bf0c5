/** Refuses JSON that is small as text and would fill the memory, or the stack, once parsed. */

export interface JsonBounds {
  /** Of objects and lists within each other. */
  depth: number;
  /** Objects and lists in all. Each takes some 60 bytes, though its text may take three. */
  containers: number;
  /** Of one list or object. */
  members: number;
}

const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE] = [34, 92, 44, 123, 125];
/** A square bracket's code differs from a curly one's in this bit alone. */
const CURLY = 32;

function refuse(excess: string, limit: number): never {
  throw new Error(
    `Its JSON has more than ${limit.toLocaleString("en")} ${excess}, which is the limit.`,
  );
}

/** It does not look for faults of syntax. */
export function checkJson(text: string, bounds: JsonBounds): void {
  const outer: number[] = [];
  let [containers, members] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === COMMA) {
      if (++members > bounds.members) refuse("items in one list", bounds.members);
    } else if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
        if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if ((code | CURLY) === OPEN) {
      if (outer.push(members) > bounds.depth) refuse("levels of nesting", bounds.depth);
      if (++containers > bounds.containers) refuse("objects and lists", bounds.containers);
      members = 1;
    } else if ((code | CURLY) === CLOSE) members = outer.pop() ?? 1;
  }
}
