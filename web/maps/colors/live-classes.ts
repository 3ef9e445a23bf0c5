/** The classes from `geo.colors` that the style uses, kept in step with corrections of their data. */

import { remove } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { nanoid } from "nanoid";
import { equal } from "../../library/runtime/compare.ts";
import type { Catalog } from "../../tables/catalog.ts";
import { columnOf } from "../../tables/columns/table.ts";
import { tableOf } from "../../tables/dataset.ts";
import type { Corrections, Remade } from "../../tables/lineage/corrections.ts";
import { lineageOf } from "../../tables/workspace.ts";
import { layersWhere } from "../internals/style.ts";
import { datasetIdOf } from "../tiles/url.ts";
import { type Classes, distinct, finderIn, isFor, reclassed, rootIdsOf } from "./classes.ts";
import { colorExpression } from "./expression.ts";

export class LiveClasses {
  all: readonly Classes[] | undefined;
  /** What `geo.colors` has given the present run. Those that end up in the style are kept. */
  readonly offered: { expression: unknown[]; stored(): Classes }[] = [];

  constructor(
    private readonly map: MapLibre,
    private readonly catalog: Catalog,
    private readonly corrections: Corrections,
  ) {}

  adopt(): void {
    const { all = [], offered } = this;
    if (offered.length === 0) return;
    const used = remove(offered, finderIn(this.paints().map(({ value }) => value)));
    const fresh = used
      .map((made) => made.stored())
      .filter((one) => !all.some((known) => equal(known, { ...one, id: known.id })));
    if (fresh.length > 0) this.keep([...all, ...fresh]);
  }

  async catchUp(remade: Remade): Promise<void> {
    const isBehind = ({ of }: Classes) => this.corrections.isBehind(of);
    if (!this.all?.some(isBehind)) return;
    const all: Classes[] = [];
    for (const classes of this.all)
      all.push(isBehind(classes) ? await this.reclass(classes, remade) : classes);
    this.keep(all);
  }

  private paints() {
    const { map } = this;
    // A source that was just added does not know its address yet, but the style does.
    const sources = map.getStyle()?.sources ?? {};
    const datasetOf = ({ source = "" }) => datasetIdOf(sources[source]) ?? "";
    return layersWhere(map, datasetOf).flatMap((layer) =>
      Object.entries(layer.paint ?? {}).map(([name, value]) => {
        return { layer: layer.id, dataset: datasetOf(layer), name, value };
      }),
    );
  }

  private keep(all: Classes[]): void {
    const inUse = distinct(all.filter(finderIn(this.paints().map(({ value }) => value))));
    this.all = inUse.length > 0 ? inUse : undefined;
  }

  private async reclass(classes: Classes, remade: Remade): Promise<Classes> {
    const next = { ...classes, id: nanoid(), of: this.corrections.upToDate(classes.of) };
    try {
      const table = tableOf(await this.corrections.remake(classes.of, remade));
      next.expression = colorExpression(
        columnOf(table, classes.column),
        classes.coloring,
        () => {},
      );
    } catch {
      // The layer shows what became of the column, and the next correction tries again.
      return next;
    }
    for (const { layer, dataset, name, value } of this.paints()) {
      const entry = this.catalog.find(dataset);
      if (entry && !isFor(rootIdsOf(lineageOf(entry)), classes, this.all ?? [])) continue;
      const painted = reclassed(value, classes.expression, next.expression);
      if (!equal(painted, value)) this.map.setPaintProperty(layer, name as never, painted as never);
    }
    return next;
  }
}
