/** Hand edits, as the code that a person would write for them. No I/O. */

import { ANNOTATION_RULES, type Settings } from "tabwire/maps/style";
import { call } from "../../edit-code.ts";

/** The code for the stage's word that the person closed a saved popup. */
export function closingCode(sent: unknown, { annotations }: Settings): string | undefined {
  const { id, type, open } = annotations.find((one) => one.id === sent) ?? {};
  if (type === "popup") return call("annotations.remove", id);
  return open ? call("annotations.set", id, { open: null }) : undefined;
}

/** The code for the stage's word that something was dragged. Run code can forge that word. */
export function moveCode(sent: unknown, { annotations }: Settings): string | undefined {
  const { ids, field, to } = Object(sent);
  const fields: unknown[] = ["place", "at", "from"];
  if (!Array.isArray(ids) || !fields.includes(field)) return undefined;
  if (!ANNOTATION_RULES[field as "place"].read(to)) return undefined;
  if (ids.length === 0) return field === "place" ? call("legend.set", { place: to }) : undefined;
  const moved = annotations.filter(({ id }) => ids.includes(id));
  return (
    moved.map(({ id }) => call("annotations.set", id, { [field]: to })).join("\n") || undefined
  );
}
