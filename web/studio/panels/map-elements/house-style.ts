/** The theme that new maps start with in this browser. */

import { isRecord, parsedOrNothing, type ThemeOptions } from "tabwire/maps/style";
import { withStorage } from "../../storage.ts";
import type { Studio } from "../../studio.ts";

const NAME = "tabwire.house-style";

export function houseStyle(): ThemeOptions | undefined {
  const { format, theme } = Object(withStorage(() => parsedOrNothing(`${localStorage[NAME]}`)));
  return format === 1 && isRecord(theme) ? theme : undefined;
}

export const tellHouseStyle = (studio: Studio) => studio.sync("useHouseStyle", houseStyle() ?? {});

export async function keepHouseStyle(studio: Studio, theme?: ThemeOptions): Promise<void> {
  if (theme) localStorage.setItem(NAME, JSON.stringify({ format: 1, theme }));
  else localStorage.removeItem(NAME);
  await tellHouseStyle(studio);
  studio.changed();
}
