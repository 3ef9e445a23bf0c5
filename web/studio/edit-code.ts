/** Writes the code of hand edits, so that a name or a value can never become more than that. */

export const literal = (value: unknown): string => JSON.stringify(value) ?? "undefined";

/** `call("legend.set", "dots", {title: "Size"})` gives that call as code. */
export const call = (method: string, ...values: unknown[]): string =>
  `${method}(${values.map(literal).join(", ")});`;

/** `lines` change `style`, a copy of the map's, which is then put in force. */
export const restyling = (...lines: string[]): string =>
  ["const style = map.getStyle();", ...lines, "map.setStyle(style);"].join("\n");
