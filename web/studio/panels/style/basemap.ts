/** Switches the basemap, and asks first where that would lose the person's changes to it. */

import { errorOf } from "tabwire/facts";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { editsIn, fetched, isBuiltIn, loading } from "../../open/styles.ts";
import type { Studio } from "../../studio.ts";
import { askToChoose } from "../../widgets/dialog.ts";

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
    studio.tell(text, "info", { label: t("Discard them"), act: anew, dismisses: true });
    return;
  }
  const warning = t(
    "Your changes to these layers cannot be carried over to {name}: {layers}. Your data stays.",
    { name, layers },
  );
  if (layers && !(await askToChoose(label, warning, { replace: t("Replace the basemap") }))) return;
  if (address && !(await loading(studio, name, (signal) => fetched(studio, address, signal))))
    return;
  await anew();
}
