/** `tabwire/facts`: every code of the package, with its words. It needs no page. Experimental. */

import { codes as ofRuntime } from "../library/runtime/codes.ts";
import runtimeWords from "../library/runtime/zh.json";
import { codes as ofTables } from "../tables/codes.ts";
import { codes as ofFiles } from "../tables/read/notes.ts";
import tableWords from "../tables/zh.json";
import { codes as ofMaps } from "./codes.ts";
import mapWords from "./zh.json";

export { messageOf } from "../library/runtime/errors.ts";
export {
  declareCodes,
  type Fact,
  forPerson,
  type Message,
  toFact,
} from "../library/runtime/facts.ts";
export { errorOf, factOf } from "../library/runtime/report.ts";

export const codes = { ...ofRuntime, ...ofTables, ...ofFiles, ...ofMaps };

/** The person's sentences in Chinese, for `addWords`. */
export const chinese: Record<string, string> = /* @__PURE__ */ Object.assign(
  {},
  runtimeWords,
  tableWords,
  mapWords,
);
