/** Drawing a table by hand. Its form stands in the table's card under Data. */

import type { Feature } from "../../studio.ts";
import words from "./zh.json";
import "./drawing.css";

export const drawing: Feature = { words };
