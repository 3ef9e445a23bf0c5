/** Tables and charts in the chat. The chat only names their element, which is defined here. */

import type { Feature } from "../studio.ts";
import "./table-or-chart.ts";
import words from "./zh.json";

export const charts: Feature = { words };
