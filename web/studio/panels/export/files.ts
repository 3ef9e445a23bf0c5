/** The shell's part in exports: it asks the stage for their contents, and has them packed. */

import type { MapSnapshot } from "tabwire/maplibre";
import {
  checkedFiles,
  openedLayers,
  type Pace,
  packPage,
  partOf,
  type StyleOptions,
} from "tabwire/maps/export";
import { titleOf as titleIn } from "tabwire/maps/style";
import type { Studio } from "../../studio.ts";

export { plainBlobOf } from "tabwire/maps/export";

export const titleOf = ({ style }: Studio): string => titleIn(style);

export function fileNameOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["map"];
  return [...words.join("-")].slice(0, 60).join("");
}

/** Passes on the progress of what the stage is making, and the wish to cancel it. */
export async function inStage<T>(studio: Studio, pace: Pace, make: () => Promise<T>): Promise<T> {
  const cancel = () => void studio.call("cancelExport").catch(() => {});
  const stopListening = studio.onStage("exporting", (share) => pace.onProgress?.(Number(share)));
  pace.signal?.addEventListener("abort", cancel);
  return make().finally(() => {
    stopListening();
    pace.signal?.removeEventListener("abort", cancel);
  });
}

/** Whether code chose the view. If none did, an opened style keeps the view that it came with. */
function isViewEdited({ session }: Studio): boolean {
  const view = ({ map }: Record<string, unknown>) => JSON.stringify((map as MapSnapshot)?.camera);
  return session.stepsInForce.some(
    ({ code, before, after }) => code && view(before) !== view(after),
  );
}

/** The style comes first. */
export async function styleFiles(studio: Studio, name: string, options: StyleOptions = {}) {
  const { session } = studio;
  const opened = openedLayers(session.history.steps, await session.refresh());
  const known = { view: isViewEdited(studio), opened };
  const made = await studio.call("exportStyle", name, { ...known, ...options });
  return { files: checkedFiles(made.files), notes: made.notes.map(String) };
}

export async function htmlFile(studio: Studio, pace: Pace = {}) {
  const made = await inStage(studio, partOf(pace, 0, 0.9), () => studio.call("exportHtml"));
  const { basemap } = await studio.session.refresh();
  return packPage(made, {
    title: titleOf(studio),
    language: document.documentElement.lang,
    archives: Object(basemap).files ?? {},
    allowedHosts: [...studio.session.hosts.allowed],
  });
}
