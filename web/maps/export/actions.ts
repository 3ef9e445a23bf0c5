/** What an app can ask a live map to export. `tabwire/maps/export` makes files of the results. */

import type { Pace } from "../../tables/write/pace.ts";
import type { TableFormat } from "../../tables/write/table.ts";
import { paintOnDemand } from "../internals/frame.ts";
import type { withOverlay } from "../overlay/adapter.ts";
import type { MapParts } from "../parts.ts";
import { type PictureOptions, picture } from "./picture.ts";
import type { StyleOptions } from "./style/stock-style.ts";

const contents = () => import("./contents.ts");

export function exportActions(
  { adapted: { object: map }, data, notify }: MapParts,
  { tables, frame, settled, withoutHiddenMarkers }: ReturnType<typeof withOverlay>,
) {
  let working = new AbortController();
  const paced = (): Pace => {
    working = new AbortController();
    return { signal: working.signal, onProgress: (share) => notify("exporting", share) };
  };
  const parts = async () => ({
    pace: paced(),
    snapshot: withoutHiddenMarkers(await settled()),
    tables,
  });
  /** A picture draws no hidden row by itself, but its legend could tell of one. */
  const pictured = async () => {
    const snapshot = await settled();
    const visible = { ...tables.visible(snapshot.style, snapshot.data), focus: frame.focus() };
    return [map, snapshot, visible] as const;
  };
  return {
    paintOnDemand: () => paintOnDemand(map),

    cancelExport: () => working.abort(),

    exportPng: async (options: PictureOptions = {}) => picture(...(await pictured()), options),

    exportScene: async (options: PictureOptions = {}) =>
      (await import("./vector/read/index.ts")).sceneOf(...(await pictured()), options),

    async exportStyle(name: string, options: StyleOptions = {}) {
      const [gathered, { styleFiles }] = await Promise.all([parts(), contents()]);
      return styleFiles(gathered, name, options);
    },

    async exportHtml() {
      const { clientWidth, clientHeight } = map.getContainer();
      const [gathered, { htmlContents }] = await Promise.all([parts(), contents()]);
      return htmlContents(gathered, [clientWidth, clientHeight], frame.focus());
    },

    async exportTable(id: string, format: TableFormat) {
      const pace = paced();
      return (await contents()).tableFile(data, id, format, pace);
    },
  };
}
