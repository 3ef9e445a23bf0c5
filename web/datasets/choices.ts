/** The choices of how to read a file, for a UI that needs nothing else of the datasets. */

export {
  COMMON_ENCODINGS,
  type ColumnPair,
  LAYOUT_ERROR,
  NO_DELIMITER,
  RARE_ENCODINGS,
  UNICODE_ENCODINGS,
} from "./read/options.ts";
