/** The console, for the person's own code. */

import codeIcon from "lucide-static/icons/square-terminal.svg?raw";
import { t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import { lazyPanel } from "../../widgets/lazy-panel.ts";
import words from "./zh.json";
import "./console.css";

const load = () => import("./console-panel.ts");

export const codeConsole: Feature = {
  words,
  panels: [lazyPanel("code", () => t("Code"), codeIcon, "console-panel", load)],
};
