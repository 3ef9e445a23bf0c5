/** Switches the basemap, and asks first where that would lose the person's changes to it. */

import { errorOf } from "tabwire/facts";
import { equal } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { editsIn, fetched, isBuiltIn, loading, mayReplace } from "../../open/styles.ts";
import type { Studio } from "../../studio.ts";

/** `address` is that of a basemap from the network. */
export async function useBasemap(
  studio: Studio,
  choice: string,
  name: string,
  address?: string,
): Promise<void> {
  const label = t("Use the basemap {name}", { name });
  const layers = editsIn(studio);
  const anew = async (): Promise<void> => {
    const error = errorOf(await studio.session.run(call("await basemap.use", choice), label));
    if (error) throw error;
  };
  if (layers && !address && isBuiltIn(studio)) {
    if (!(await studio.run(label, call("await basemap.use", choice, { keepEdits: true })))) return;
    const text = t("Your changes to the basemap were kept: {layers}.", { layers });
    // Once the map has moved on, or is about to, the button would discard something else.
    const { style, session } = studio;
    const isCurrent = (): boolean => equal(studio.style, style);
    const act = async () => (await session.hold(async () => isCurrent())) && anew();
    const notice = studio.tell(text, "info", { label: t("Discard them"), act, dismisses: true });
    const stop = session.subscribe(() => {
      if (isCurrent()) return;
      stop();
      studio.dismiss(notice);
    });
    return;
  }
  if (!(await mayReplace(label, name, layers))) return;
  if (address && !(await loading(studio, name, (signal) => fetched(studio, address, signal))))
    return;
  await anew();
}
