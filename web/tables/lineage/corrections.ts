/** Lets a correction of a file flow into the datasets that were made from it. */

import { nanoid } from "nanoid";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Entry } from "../catalog.ts";
import { Dataset, entryOf, tableOf } from "../dataset.ts";
import { binned } from "../geometry/arguments.ts";
import { overlays } from "../geometry/overlay.ts";
import { queried } from "../sql/query.ts";
import { listed, quoted } from "../wording.ts";
import { lineOf, type Workspace } from "../workspace.ts";
import { keepFor } from "./filters.ts";
import { type Making, type Root, rootsOf, withRoots } from "./making.ts";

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
      const making = entry.making?.();
      if (making && this.isBehind(making)) catalog.put(await this.renewed(entry, making, remade));
    }
  }

  /** For the last join by keys that a dataset went through: each key left out, and names like it. */
  async unmatched(making: Making | undefined): Promise<Record<string, string[]>> {
    if (!making || !("of" in making)) return {};
    const left = making.how === "join" ? (await this.remake(making, new Map())).nearest() : {};
    return Object.keys(left).length > 0 ? left : this.unmatched(making.of);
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

  isBehind(making: Making): boolean {
    return this.corrected(making).length > 0;
  }

  upToDate(making: Making): Making {
    return withRoots(making, (root) => ({
      ...root,
      version: this.entryFor(root)?.version ?? root.version,
    }));
  }

  private async renewed(entry: Entry, making: Making, remade: Remade) {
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

  /** A join is made once, however many filters and classes go back to it. */
  remake(making: Making, remade: Remade): Promise<Dataset> {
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
      return (await import("./steps.ts")).afterStep(this.workspace, of, making.step);
    if (making.how === "buffer") return geo.buffer(of, making.km);
    if (making.how === "dissolve") return geo.dissolve(of, making.by);
    if (making.how === "filter") return of.filter(await keepFor(making.test, tableOf(of)));
    if (making.how === "bin") return binned(this.workspace, of, making.options, making.zoom);
    const other = typeof making.other === "string" ? making.other : await remake(making.other);
    if (making.how === "count") return geo.count(of, other, making.options);
    return of.join(other, making.options);
  }
}
