/** The built-in basemap has no streets, so a map of one city is offered one that has. */

import { ONLINE } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { isBuiltIn } from "../open/styles.ts";
import { useBasemap } from "../panels/style/basemap.ts";
import type { Notice, Studio } from "../studio.ts";

const STREETS = "positron";
/** A window then spans about a hundred kilometres. */
const CITY_ZOOM = 9;

/** The offer stands while it is of use. Once dismissed, it stays away until it has been of none. */
export function offerStreets(studio: Studio): void {
  const { title = "", url = "" } = ONLINE.get(STREETS) ?? {};
  const { host } = new URL(url);
  let [wasWanted, notice] = [false, undefined as Notice | undefined];
  const act = () => {
    studio.session.hosts.allow(host);
    return useBasemap(studio, STREETS, title, url);
  };
  studio.addEventListener("change", () => {
    const isClose = Number(studio.map?.camera?.zoom) >= CITY_ZOOM;
    const isWanted = isClose && studio.drawings.length > 0 && isBuiltIn(studio);
    if (isWanted === wasWanted) return;
    wasWanted = isWanted;
    if (notice) studio.dismiss(notice);
    const text = t("Streets can be loaded from {host}, which sees where you look.", { host });
    notice = isWanted ? studio.offer(text, { label: t("Show streets"), act }) : undefined;
  });
}
