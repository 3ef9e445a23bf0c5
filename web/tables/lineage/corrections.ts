/** Lets a correction of a file flow into the datasets that were made from it. */

import { nanoid } from "nanoid";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Entry } from "../catalog.ts";
import { Dataset, derived, entryOf, otherOf, tableOf } from "../dataset.ts";
import { binned } from "../geometry/arguments.ts";
import { overlays } from "../geometry/overlay.ts";
import { queried } from "../sql/query.ts";
import { listed, quoted } from "../wording.ts";
import { sourceIdOf, type Workspace } from "../workspace.ts";
import { keepFor } from "./filters.ts";
import { type Lineage, type Root, rootsOf, withRoots } from "./lineage.ts";

/** The datasets that one pass has made again, so that none is made twice. */
export type Remade = Map<string, Promise<Dataset>>;

export class Corrections {
  constructor(private readonly workspace: Workspace) {}

  /**
   * Goes by versions, not by events, so it also mends a join that an undo has brought back from
   * before the correction. Where nothing is out of date, it changes nothing.
   */
  async catchUp(remade: Remade): Promise<void> {
    const { catalog } = this.workspace;
    for (const entry of catalog.list()) {
      const lineage = entry.lineage?.();
      if (lineage && this.isBehind(lineage))
        catalog.put(await this.renewed(entry, lineage, remade));
    }
  }

  /** For the last join by keys that a dataset went through: each key left out, and names like it. */
  async unmatched(lineage: Lineage | undefined): Promise<Record<string, string[]>> {
    if (!lineage || !("of" in lineage)) return {};
    const left = lineage.how === "join" ? (await this.remake(lineage, new Map())).nearest() : {};
    return Object.keys(left).length > 0 ? left : this.unmatched(lineage.of);
  }

  private entryFor({ id, version, file }: Root): Entry | undefined {
    const entry = this.workspace.catalog.find(id);
    const isIt = file
      ? entry && sourceIdOf(entry) === file
      : [entry?.version, entry?.firstVersion].includes(version);
    return isIt ? entry : undefined;
  }

  private corrected(lineage: Lineage): Root[] {
    return rootsOf(lineage).filter(
      (root) => (this.entryFor(root)?.version ?? root.version) !== root.version,
    );
  }

  isBehind(lineage: Lineage): boolean {
    return this.corrected(lineage).length > 0;
  }

  upToDate(lineage: Lineage): Lineage {
    return withRoots(lineage, (root) => ({
      ...root,
      version: this.entryFor(root)?.version ?? root.version,
    }));
  }

  private async renewed(entry: Entry, lineage: Lineage, remade: Remade) {
    const current = this.upToDate(lineage);
    const next = { ...entry, version: nanoid(), lineage: () => current };
    try {
      const { table, unmatched } = entryOf(await this.remake(lineage, remade));
      return { ...next, table, unmatched, outdated: undefined };
    } catch (error) {
      const files = listed([...new Set(this.corrected(lineage).map(({ id }) => id))]);
      const outdated = `${quoted(entry.id)} keeps the values from before ${files} was corrected. ${messageOf(error)} Ask for it again.`;
      return { ...next, outdated };
    }
  }

  /** A join is made once, however many filters and classes go back to it. */
  remake(lineage: Lineage, remade: Remade): Promise<Dataset> {
    const key = JSON.stringify(lineage);
    const dataset = remade.get(key) ?? this.make(lineage, (part) => this.remake(part, remade));
    remade.set(key, dataset);
    return dataset;
  }

  private async make(
    lineage: Lineage,
    remake: (part: Lineage) => Promise<Dataset>,
  ): Promise<Dataset> {
    if (lineage.how === "code") throw new Error("Code worked out its rows.");
    if (lineage.how === "listed") {
      const entry = this.entryFor(lineage);
      if (!entry) throw new Error(`${quoted(lineage.id)} is no longer open.`);
      return new Dataset(this.workspace, entry);
    }
    if (lineage.how === "sql") {
      const tables = (await Promise.all(lineage.from.map(remake))).map(entryOf);
      return queried(
        this.workspace,
        lineage.text,
        new Map(tables.map((one, at) => [lineage.names[at] ?? "", one])),
      );
    }
    const [of, geo] = [await remake(lineage.of), overlays(this.workspace)];
    if (lineage.how === "draw")
      return (await import("./steps.ts")).afterStep(this.workspace, of, lineage.step);
    if (lineage.how === "reshape") {
      const table = await this.workspace.reshape(tableOf(of), lineage.step);
      return derived(this.workspace, of, table, { how: "reshape", step: lineage.step });
    }
    if (lineage.how === "buffer") return geo.buffer(of, lineage.km);
    if (lineage.how === "dissolve") return geo.dissolve(of, lineage.by);
    if (lineage.how === "filter") return of.filter(await keepFor(lineage.test, tableOf(of)));
    if (lineage.how === "bin") return binned(this.workspace, of, lineage.options, lineage.zoom);
    const other = typeof lineage.other === "string" ? lineage.other : await remake(lineage.other);
    if (lineage.how === "count") return geo.count(of, other, lineage.options);
    if (lineage.how === "absent")
      return (await import("../join/absent.ts")).absentFrom(
        this.workspace,
        of,
        otherOf(this.workspace, other),
      );
    return of.join(other, lineage.options);
  }
}
