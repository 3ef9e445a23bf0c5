/** Finishing a map: titles, legend, tooltips, time slider and icons. */

import finishIcon from "lucide-static/icons/type.svg?raw";
import { settingsOf } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import { lazyPanel } from "../../widgets/lazy-panel.ts";
import { closingCode, moveCode } from "./edits.ts";
import words from "./zh.json";
import "./map-elements.css";

const load = () => import("./map-elements-panel.ts");

export const finish: Feature = {
  words,
  panels: [lazyPanel("finish", () => t("Finish"), finishIcon, "finish-panel", load)],

  async start(studio) {
    const root = document.documentElement;
    // A stage that is gone is told once it has been rebuilt.
    const tellLanguage = () => studio.call("setLanguage", root.lang).catch(() => {});
    new MutationObserver(tellLanguage).observe(root, { attributeFilter: ["lang"] });
    studio.onStage("rebuilt", tellLanguage);
    const byHand = (label: string, code: string | undefined): void => {
      // Run code could send these words too; only a real hand activates the page.
      if (code && navigator.userActivation?.isActive !== false) void studio.run(label, code);
    };
    studio.onStage("placed", (move) =>
      byHand(t("Move on the map"), moveCode(move, settingsOf(studio.style))),
    );
    studio.onStage("closed", (id) =>
      byHand(t("Close a popup"), closingCode(id, settingsOf(studio.style))),
    );
    await tellLanguage();
  },

  async open(studio, file) {
    if (!/\.(svg|png)$/i.test(file.name)) return undefined;
    return (await import("../../open/icons.ts")).openIcon(studio, file);
  },
};
