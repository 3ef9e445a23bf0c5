/** What stands on a map beside its data, set under the tab Finish: titles, legend, tooltips, time slider and icons. */

import { settingsOf } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import { closingCode, moveCode } from "./edits.ts";
import { tellHouseStyle } from "./house-style.ts";

export const mapElements: Feature = {
  async start(studio) {
    const root = document.documentElement;
    const tellLanguage = () => studio.sync("setLanguage", root.lang);
    new MutationObserver(tellLanguage).observe(root, { attributeFilter: ["lang"] });
    const byHand = (label: string, code: string | undefined) => code && studio.run(label, code);
    studio.onGesture("placed", (move) =>
      byHand(t("Move on the map"), moveCode(move, settingsOf(studio.style))),
    );
    studio.onGesture("closed", (id) =>
      byHand(t("Close a popup"), closingCode(id, settingsOf(studio.style))),
    );
    // Another tab may set it.
    addEventListener("storage", () => tellHouseStyle(studio));
    await Promise.all([tellLanguage(), tellHouseStyle(studio)]);
  },

  async open(studio, file) {
    if (!/\.(svg|png)$/i.test(file.name)) return undefined;
    return (await import("../../open/icons.ts")).openIcon(studio, file);
  },
};
