/** The stage's half of exporting. */

import type { finishStage } from "../../finish/stage/index.ts";
import type { StageParts } from "../../stage/parts.ts";
import type { Pace } from "../pace.ts";
import type { StyleOptions } from "../stock-style.ts";
import type { TableFormat } from "../table.ts";
import { type PictureOptions, picture } from "./picture.ts";

const contents = () => import("./contents.ts");

export function exportActions(
  { adapted: { object: map }, data, shell }: StageParts,
  { tables, settled }: ReturnType<typeof finishStage>,
) {
  let working = new AbortController();
  const paced = (): Pace => {
    working = new AbortController();
    return { signal: working.signal, onProgress: (share) => shell.notify("exporting", share) };
  };
  const parts = async () => ({ map, pace: paced(), snapshot: await settled(), data, tables });
  /** A picture draws no hidden row by itself, but its legend could tell of one. */
  const pictured = async () => {
    const snapshot = await settled();
    const { style, facts } = tables.visible(snapshot.style, snapshot.data);
    return [map, { ...snapshot, style }, facts] as const;
  };
  return {
    cancelExport: () => working.abort(),

    exportPng: async (options: PictureOptions = {}) => picture(...(await pictured()), options),

    exportScene: async (options: PictureOptions = {}) =>
      (await import("./vector/index.ts")).sceneOf(...(await pictured()), options),

    async exportStyle(name: string, options: StyleOptions = {}) {
      const [gathered, { styleFiles }] = await Promise.all([parts(), contents()]);
      return styleFiles(gathered, name, options);
    },

    async exportHtml() {
      const { clientWidth, clientHeight } = map.getContainer();
      const [gathered, { htmlContents }] = await Promise.all([parts(), contents()]);
      return htmlContents(gathered, [clientWidth, clientHeight]);
    },

    async exportTable(id: string, format: TableFormat) {
      const pace = paced();
      return (await contents()).tableFile(data, id, format, pace);
    },
  };
}
