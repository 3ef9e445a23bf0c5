/** `theme`, as run code sees it. */

import { omit } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { validOptions } from "../../library/runtime/options.ts";
import { amended, settingsOf, writeSettings } from "../overlay/settings.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { THEME_RULES, type ThemeOptions, themeIn, writeTheme } from "./options.ts";

export function createTheme(map: MapLibre, onChange: () => void) {
  let house: ThemeOptions | undefined;

  const theme = {
    get: (): ThemeOptions => themeIn(styleOf(map)) ?? { frame: false },

    set(changes: { [Name in keyof ThemeOptions]?: ThemeOptions[Name] | null } = {}): void {
      const style = styleOf(map);
      const [old = house ?? {}, settings] = [themeIn(style), settingsOf(style)];
      writeTheme(style, amended("theme.set", THEME_RULES, old, changes));
      // A place over the map would count before the side that is now asked for.
      const isFreed = (side: unknown) => side != null && side !== "over";
      const freed = {
        ...settings,
        legend: isFreed(changes.legend) ? omit(settings.legend, ["place"]) : settings.legend,
        annotations: settings.annotations.map((one) =>
          isFreed(changes.title) && /title$/.test(one.type) ? omit(one, ["place"]) : one,
        ),
      };
      if (!equal(freed, settings)) writeSettings(style, freed);
      setStyle(map, style);
      onChange();
    },
  };

  return {
    theme,
    /** From then on, a map's first drawing gives it a frame, and these options. */
    useHouseStyle(options: unknown): void {
      house = validOptions(THEME_RULES, options);
    },
    startNewMap(): void {
      if (house && !themeIn(styleOf(map))) setStyle(map, writeTheme(styleOf(map), house));
    },
  };
}
