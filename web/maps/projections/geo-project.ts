/** Adds `project` to `geo`, and has the map follow it. */

import { adapt, type Watcher } from "../../library/runtime/adapter.ts";
import { equal } from "../../library/runtime/compare.ts";
import type { AdaptedMap } from "../adapter/index.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { fact } from "../codes.ts";
import type { Datasets } from "../datasets/assemble.ts";
import { isNoData, tagOf } from "../drawing/stored.ts";
import { projected } from "./adapter.ts";
import docs from "./docs.txt?raw";
import { planeSpecOf } from "./stored.ts";

export function withProjections(plain: AdaptedMap, data: Datasets) {
  const base = projected(plain);
  const adapted: AdaptedMap = { ...base, adapter: { ...base.adapter, inspect } };
  let last: Promise<unknown> = Promise.resolve();

  /** Rows without a place are named when the projection or their source is new. */
  async function inspect(before: MapSnapshot, after: MapSnapshot, watcher: Watcher): Promise<void> {
    await base.adapter.inspect?.(before, after, watcher);
    const isSame = equal(planeSpecOf(before.style), planeSpecOf(after.style));
    for (const [id, source] of Object.entries(after.style.sources)) {
      if (isSame && equal([source, after.data[id]], [before.style.sources[id], before.data[id]]))
        continue;
      if (after.style.layers.some((it) => it.source === id && isNoData(tagOf(it).part))) continue;
      const lost = base.projector.leftOut(id, (warp) =>
        data.leftOut(data.describeSource(source)?.dataset ?? "", warp),
      );
      if (lost === 0) continue;
      const rows = lost === 1 ? "1 row" : `${lost.toLocaleString("en")} rows`;
      watcher.problem(fact("projection-omits", { id, rows, count: lost }));
    }
  }

  /** Calls take turns, and the run waits for them, as code often forgets to await. */
  function project(name: unknown, options?: unknown): Promise<string> {
    const run = base.currentRun();
    const work = last.then(async () =>
      (await import("./project.ts")).project({ adapted: base, data, run }, name, options),
    );
    last = work.catch(() => {});
    return work.then((result) => result);
  }

  const inner = data.geo.adapter;
  const geo = adapt(Object.assign(data.geo.object, { project }), {
    ...inner,
    docs: `${inner.docs?.trimEnd()}\n${docs}`,
    async settle() {
      await inner.settle?.();
      await last;
    },
  });
  return { adapted, geo };
}
