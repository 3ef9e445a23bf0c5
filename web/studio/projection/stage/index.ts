/** The stage's half of projections: the map that follows one, and `geo` with `project`. */

import { adapt, type Watcher } from "tabwire";
import type { Datasets } from "tabwire/datasets";
import type { AdaptedMap } from "tabwire/maplibre";
import { projected } from "./adapter.ts";
import docs from "./docs.txt?raw";

export function projectionStage(plain: AdaptedMap, data: Datasets) {
  const adapted = projected(plain);
  let run: Watcher | undefined;
  let last: Promise<unknown> = Promise.resolve();

  /** Calls take turns, and the run waits for them, as code often forgets to await. */
  function project(name: unknown, options?: unknown): Promise<string> {
    const own = run;
    const parts = {
      ...adapted,
      data,
      isCurrent: () => run === own,
      problem: (text: string) => own?.problem(text),
    };
    const work = last.then(async () =>
      (await import("./project.ts")).project(parts, name, options),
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
    watch(watcher) {
      const stop = inner.watch?.(watcher);
      run = watcher;
      return () => {
        run = undefined;
        stop?.();
      };
    },
  });
  return { adapted, geo };
}
