/** Which of the app's objects a part of a snapshot stands for. */

/** For each part of a copy, the app's object. A copy that has crossed a frame has none. */
export const origins = new WeakMap<object, object>();

export const originOf = (part: unknown): object | undefined => origins.get(part as object);

/** The one key of a part that stands for what cannot be copied, such as a function or a DOM node. */
export const REFERENCE = "[reference]";

export const isReference = (part: unknown): part is { [REFERENCE]: string } =>
  typeof part === "object" && part !== null && REFERENCE in part;
