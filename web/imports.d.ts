/** The text of a file. */
declare module "*?raw" {
  const text: string;
  export default text;
}

/**
 * A module bundled as one classic script: the only kind of worker a sandboxed frame can start. It
 * leaves its exports in the variable `exported`.
 */
declare module "*?script" {
  const source: string;
  export default source;
}

// The published types of these two would bring Node's globals into the page's code.

/** SQLite with its WebAssembly inside the script. */
declare module "sql.js/dist/sql-wasm-inline.js" {
  export class Database {
    constructor(file: Uint8Array);
    exec(sql: string, parameters?: string[]): { values: unknown[][] }[];
    prepare(sql: string): {
      step(): boolean;
      get(parameters: null, options: { useBigInt: boolean }): unknown[];
    };
    close(): void;
  }
  export default function start(): Promise<{ Database: typeof Database }>;
}

/** The letters of code pages, by names such as "cp850". */
declare module "iconv-lite/encodings/sbcs-data-generated.js" {
  const pages: Record<string, { chars?: string } | undefined>;
  export default pages;
}

/** Set by the build: false in the npm package, whose address says nothing of the bridge. */
declare const SERVED_BY_BRIDGE: boolean;

/** Bundled into the entry point's style sheet. */
declare module "*.css";
