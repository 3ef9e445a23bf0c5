/** Drawings behind the real runtime and history, on a map that only keeps a style. */

import { mapValues } from "es-toolkit";
import { nanoid } from "nanoid";
import { Queue } from "../../../web/library/client/queue.ts";
import { adapt } from "../../../web/library/runtime/adapter.ts";
import { errorOf } from "../../../web/library/runtime/report.ts";
import { Runtime } from "../../../web/library/runtime/runtime.ts";
import { tablesOf } from "../../../web/maps/datasets/source-tables.ts";
import { specificationsIn } from "../../../web/maps/drawing/stored.ts";
import { createObjects } from "../../../web/maps/overlay/objects.ts";
import { datasetsBench } from "../tables/bench.ts";

export function drawingBench() {
  const bench = datasetsBench();
  const { map, parts } = bench;
  Object.assign(map, { getMinZoom: () => 0, getMaxZoom: () => 22 });
  const objects = createObjects(map, tablesOf(map, parts), () => {});
  const exposed = {
    ...{ datasets: parts.datasets, geo: parts.geo },
    map: adapt(map, { snapshot: map.getStyle, restore: map.setStyle }),
    ...mapValues({ ...objects, files: parts.files }, (it) => adapt(it, { stateless: true })),
  };
  const runtime = new Runtime();
  for (const [name, { object, adapter }] of Object.entries(exposed))
    runtime.scope.expose(name, adapt(object, { ...adapter, exclusive: true }));
  const queue = new Queue(runtime, async () => false);

  /** Gives the id of its step. */
  async function run(code: string, spared = false): Promise<string> {
    const id = nanoid();
    const { report } = await queue.perform({
      work: { code, seconds: 50 },
      by: "person",
      id,
      spared,
    });
    if (!report.ok) throw errorOf(report);
    return id;
  }

  return {
    ...{ ...bench, ...objects, queue, run },
    undo: (...undoes: string[]) => queue.revise({ undoes, redoes: [] }, "Undo"),
    specification: (id = "table") => specificationsIn(map.getStyle())[id],
    /** Each as place, value and colour. */
    marks: async (id = "table") => (await bench.geo.shown(id)).data.rows,
    titles: () => objects.legend.get().map(({ title }) => title),
    /** Opens the same work in another bench, as after a reload. */
    async reloaded() {
      const next = drawingBench();
      await next.queue.load(structuredClone(await queue.refresh()), queue.history);
      return next;
    },
  };
}
