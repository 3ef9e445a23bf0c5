import { t } from "tabwire/ui";
import type { Studio } from "../studio.ts";

const LONGEST_ADDRESS = 200;

/** The stage cannot open a link, such as a credit. It asks, and the person sees the whole address. */
export function offerLinks(studio: Studio): void {
  studio.onStage("link", (address) => {
    const url = URL.parse(String(address));
    if (!url || !/^https?:$/.test(url.protocol) || url.href.length > LONGEST_ADDRESS) return;
    const act = (): void => void open(url, "_blank", "noopener,noreferrer");
    studio.tell(url.href, "info", { label: t("Open"), act });
  });
}
