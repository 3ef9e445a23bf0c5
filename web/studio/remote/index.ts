/** Other hosts' part in the shell: the stage's requests, the search for a place, and streets. */

import searchIcon from "lucide-static/icons/search.svg?raw";
import { iconButton, t } from "tabwire/ui";
import type { Feature, Studio } from "../studio.ts";
import { offerStreets } from "./streets.ts";

/** `detail` comes from run code. */
export async function answerStage(studio: Studio, name: string, detail: unknown, run: AbortSignal) {
  if (name === "geocode") return (await import("./geocoding.ts")).lookUp(studio, detail, run);
  return (await import("./downloads.ts")).downloaded(studio, String(detail), { signal: run });
}

export const remote: Feature = {
  start: offerStreets,
  barStart: (studio) =>
    iconButton(searchIcon, t("Find a place"), () =>
      studio.attempt(async () => (await import("./search.ts")).askForPlace(studio)),
    ),
};
