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

/** Set by the build: false in the npm package, whose address says nothing of the bridge. */
declare const SERVED_BY_BRIDGE: boolean;

/** Bundled into the entry point's style sheet. */
declare module "*.css";
