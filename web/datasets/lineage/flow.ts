/** Lets a correction of a file flow into the datasets and the classes that were made from it. */

import { remove } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { nanoid } from "nanoid";
import { equal } from "../../runtime/compare.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Entry } from "../catalog.ts";
import { Dataset, entryOf, tableOf } from "../dataset.ts";
import { binned } from "../geo/arguments.ts";
import { colorExpression } from "../geo/colors.ts";
import { overlays } from "../geo/overlay.ts";
import { queried } from "../sql/query.ts";
import { columnOf } from "../table/table.ts";
import { datasetIdOf } from "../tiles/url.ts";
import { listed, quoted } from "../wording.ts";
import { lineOf, makingOf, type Workspace } from "../workspace.ts";
import { type Classes, distinct, finderIn, isFor, reclassed, rootIdsOf } from "./classes.ts";
import { keepFor } from "./filters.ts";
import { type Making, type Root, rootsOf, withRoots } from "./making.ts";

type Paint = { layer: string; dataset: string; name: string; value: unknown };

export class Flow {
  constructor(
    private readonly workspace: Workspace,
    private readonly map: MapLibre,
  ) {}

  /**
   * Goes by versions, not by events, so it also mends a join that an undo has brought back from
   * before the correction. Where nothing is out of date, it changes nothing.
   */
  async catchUp(): Promise<void> {
    const { catalog } = this.workspace;
    this.adoptClasses();
    const remade = new Map<string, Promise<Dataset>>();
    for (const entry of catalog.list()) {
      const making = entry.making?.();
      if (making && this.isBehind(making)) catalog.put(await this.renewed(entry, making, remade));
    }
    if (!catalog.classes.some(({ of }) => this.isBehind(of))) return;
    const all: Classes[] = [];
    for (const classes of catalog.classes)
      all.push(this.isBehind(classes.of) ? await this.reclass(classes, remade) : classes);
    this.keep(all);
  }

  /** For the last join by keys that a dataset went through: each key left out, and names like it. */
  async unmatched(making: Making | undefined): Promise<Record<string, string[]>> {
    if (!making || !("of" in making)) return {};
    const left = making.how === "join" ? (await this.remake(making, new Map())).nearest() : {};
    return Object.keys(left).length > 0 ? left : this.unmatched(making.of);
  }

  private adoptClasses(): void {
    const { catalog, justClassed } = this.workspace;
    if (justClassed.length === 0) return;
    const used = remove(justClassed, finderIn(this.paints().map(({ value }) => value)));
    const fresh = used
      .map((made) => made.stored())
      .filter((one) => !catalog.classes.some((known) => equal(known, { ...one, id: known.id })));
    if (fresh.length > 0) this.keep([...catalog.classes, ...fresh]);
  }

  private paints(): Paint[] {
    const { map } = this;
    // A source that was just added does not know its address yet, but the style does.
    const sources = map.getStyle()?.sources ?? {};
    return map.getLayersOrder().flatMap((layer) => {
      const live = map.getLayer(layer);
      const dataset = live?.source && datasetIdOf(sources[live.source]);
      if (!live || !dataset) return [];
      const paint = Object.entries(live.serialize().paint ?? {});
      return paint.map(([name, value]) => ({ layer, dataset, name, value }));
    });
  }

  private keep(all: Classes[]): void {
    const isInUse = finderIn(this.paints().map(({ value }) => value));
    this.workspace.catalog.setClasses(distinct(all.filter(isInUse)));
  }

  private entryFor({ id, version, file }: Root): Entry | undefined {
    const entry = this.workspace.catalog.find(id);
    const isIt = file
      ? entry && lineOf(entry) === file
      : [entry?.version, entry?.firstVersion].includes(version);
    return isIt ? entry : undefined;
  }

  private corrected(making: Making): Root[] {
    return rootsOf(making).filter(
      (root) => (this.entryFor(root)?.version ?? root.version) !== root.version,
    );
  }

  private isBehind(making: Making): boolean {
    return this.corrected(making).length > 0;
  }

  private upToDate(making: Making): Making {
    return withRoots(making, (root) => ({
      ...root,
      version: this.entryFor(root)?.version ?? root.version,
    }));
  }

  private async renewed(entry: Entry, making: Making, remade: Map<string, Promise<Dataset>>) {
    const current = this.upToDate(making);
    const next = { ...entry, version: nanoid(), making: () => current };
    try {
      const { table, unmatched } = entryOf(await this.remake(making, remade));
      return { ...next, table, unmatched, outdated: undefined };
    } catch (error) {
      const files = listed([...new Set(this.corrected(making).map(({ id }) => id))]);
      const outdated = `${quoted(entry.id)} keeps the values from before ${files} was corrected. ${messageOf(error)} Ask for it again.`;
      return { ...next, outdated };
    }
  }

  private async reclass(classes: Classes, remade: Map<string, Promise<Dataset>>) {
    const next = { ...classes, id: nanoid(), of: this.upToDate(classes.of) };
    try {
      const column = columnOf(tableOf(await this.remake(classes.of, remade)), classes.column);
      next.expression = colorExpression(column, classes.coloring, () => {});
    } catch {
      // The layer shows what became of the column, and the next correction tries again.
      return next;
    }
    const { catalog } = this.workspace;
    for (const { layer, dataset, name, value } of this.paints()) {
      const entry = catalog.find(dataset);
      if (entry && !isFor(rootIdsOf(makingOf(entry)), classes, catalog.classes)) continue;
      const painted = reclassed(value, classes.expression, next.expression);
      if (!equal(painted, value)) this.map.setPaintProperty(layer, name as never, painted as never);
    }
    return next;
  }

  /** A join is made once, however many filters and classes go back to it. */
  private remake(making: Making, remade: Map<string, Promise<Dataset>>): Promise<Dataset> {
    const key = JSON.stringify(making);
    const dataset = remade.get(key) ?? this.make(making, (part) => this.remake(part, remade));
    remade.set(key, dataset);
    return dataset;
  }

  private async make(making: Making, remake: (part: Making) => Promise<Dataset>): Promise<Dataset> {
    if (making.how === "code") throw new Error("Code worked out its rows.");
    if (making.how === "listed") {
      const entry = this.entryFor(making);
      if (!entry) throw new Error(`${quoted(making.id)} is no longer open.`);
      return new Dataset(this.workspace, entry);
    }
    if (making.how === "sql") {
      const tables = (await Promise.all(making.from.map(remake))).map(entryOf);
      return queried(
        this.workspace,
        making.text,
        new Map(tables.map((one, at) => [making.names[at] ?? "", one])),
      );
    }
    const [of, geo] = [await remake(making.of), overlays(this.workspace)];
    if (making.how === "draw")
      return (await import("../draw/rows.ts")).afterStep(this.workspace, of, making.step);
    if (making.how === "buffer") return geo.buffer(of, making.km);
    if (making.how === "dissolve") return geo.dissolve(of, making.by);
    if (making.how === "filter") return of.filter(await keepFor(making.test, tableOf(of)));
    if (making.how === "bin") return binned(this.workspace, of, making.options, making.zoom);
    const other = typeof making.other === "string" ? making.other : await remake(making.other);
    if (making.how === "count") return geo.count(of, other, making.options);
    return of.join(other, making.options);
  }
}
