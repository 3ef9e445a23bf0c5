/** The text of a file. */
declare module "*?raw" {
  const text: string;
  export default text;
}

/** A module bundled as one classic script: the only kind of worker a sandboxed frame can start. */
declare module "*?script" {
  const source: string;
  export default source;
}

/** Bundled into the entry point's style sheet. */
declare module "*.css";
