/** Pure functions on styles, for the studio. Unlike `index.ts`, this entry is not public. */

export { equal, isRecord } from "../runtime/compare.ts";
export { freeName } from "../runtime/id.ts";
export { faultsOf } from "./faults.ts";
export {
  addressOf,
  assertStyle,
  isDataLayer,
  isHidden,
  withDataLayers,
} from "./style.ts";
