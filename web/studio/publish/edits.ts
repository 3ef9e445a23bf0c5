/** Hand edits, as the code that a person would write for them. No I/O. */

import { RULES, type Settings } from "./settings.ts";

/** `call("legend.set", "dots", {title: "Size"})` gives that call as code. */
export function call(method: string, ...values: unknown[]): string {
  return `${method}(${values.map((value) => JSON.stringify(value)).join(", ")});`;
}

/** The code for the stage's word that something was dragged. Run code can forge that word. */
export function moveCode(sent: unknown, { annotations }: Settings): string | undefined {
  const { ids, field, to } = Object(sent);
  const fields: unknown[] = ["place", "at", "from"];
  if (!Array.isArray(ids) || !fields.includes(field)) return undefined;
  if (!RULES.annotation[field as "place"].test(to)) return undefined;
  if (ids.length === 0) return field === "place" ? call("legend.set", { place: to }) : undefined;
  const moved = annotations.filter(({ id }) => ids.includes(id));
  return (
    moved.map(({ id }) => call("annotations.set", id, { [field]: to })).join("\n") || undefined
  );
}
