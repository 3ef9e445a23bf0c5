/** What the editor's views share: the style as it is about to be, the selection, and the way to edit. */

import { mapValues, memoize } from "es-toolkit";
import type { Layer, Style } from "tabwire/maplibre";
import type { Studio } from "../studio.ts";
import { Drag } from "./drag.ts";
import { type Change, changeCode, withChanges } from "./logic/changes.ts";
import type { Fields } from "./stage/fields.ts";
import type { Hit } from "./stage/pointing.ts";

export const editorOf = memoize((studio: Studio): Editor => new Editor(studio));

const list = (value: unknown, most: number): unknown[] =>
  Array.isArray(value) ? value.slice(0, most) : [];

/** Run code can forge what the stage sends, so it is rebuilt as plain JSON of a known shape. */
function plainStyle(sent: unknown): Style {
  const style = JSON.parse(JSON.stringify(sent ?? {}));
  const layers = list(style.layers, 10_000).map((layer) => {
    const { id, type } = Object(layer);
    return { ...Object(layer), id: String(id), type: String(type) };
  });
  return { ...style, sources: mapValues(Object(style.sources), Object), layers };
}

function plainHits(sent: unknown): Hit[] {
  return list(sent, 20).map((hit) => {
    const { layer, geometry, properties } = Object(hit);
    const text = (value: unknown): string => String(value).slice(0, 500);
    return {
      layer: String(layer),
      geometry: text(geometry),
      properties: list(properties, 200).map((pair) => [
        text(Object(pair)[0]),
        text(Object(pair)[1]),
      ]),
    };
  });
}

export class Editor {
  /** What lay under the last click on the map, topmost first. */
  hits: Hit[] = [];
  private ids: string[] = [];
  /** Changes that wait in the queue. Showing them at once keeps a field from springing back. */
  private pending: Change[][] = [];
  private shown: { sent: unknown; pending: Change[][]; style: Style } | undefined;
  private drag: Drag | undefined;
  private lastRun: Promise<unknown> = Promise.resolve();
  private readonly fields = new Map<string, { key: string; fields: Fields }>();

  constructor(readonly studio: Studio) {
    studio.onStage("rebuilt", () => this.select(this.ids));
    studio.onStage("clicked", (hits) => {
      // Run code could send this too; only a real click or key press activates the page.
      if (navigator.userActivation?.isActive === false) return;
      this.hits = plainHits(hits);
      this.select(this.hits.slice(0, 1).map(({ layer }) => layer));
    });
    let { steps } = studio.session.history;
    studio.addEventListener("change", () => {
      const previous = steps;
      ({ steps } = studio.session.history);
      const isAnotherProject = steps !== previous && steps.length === 0;
      if (isAnotherProject && this.ids.length + this.hits.length > 0) this.clear();
    });
  }

  get style(): Style {
    const { pending } = this;
    const sent = this.studio.style;
    if (!this.shown || this.shown.sent !== sent || this.shown.pending !== pending)
      this.shown = { sent, pending, style: withChanges(plainStyle(sent), pending.flat()) };
    return this.shown.style;
  }

  /** From the bottom up. */
  get selected(): Layer[] {
    return this.style.layers.filter(({ id }) => this.ids.includes(id));
  }

  select(ids: string[]): void {
    this.ids = ids;
    // If the stage is gone, it is told again once it is rebuilt.
    this.studio.call("selectLayers", ids).catch(() => {});
    this.studio.changed();
  }

  clear(): void {
    this.hits = [];
    this.select([]);
  }

  /** A source's source layers and fields, as far as they are known yet. */
  fieldsOf(source: string): Fields {
    const key = JSON.stringify([
      this.style.sources[source],
      this.studio.map?.camera,
      this.studio.datasets.length,
    ]);
    const known = this.fields.get(source);
    if (known?.key === key) return known.fields;
    const entry = { key, fields: known?.fields ?? {} };
    this.fields.set(source, entry);
    this.studio.call("sourceFields", source).then(
      (fields) => {
        entry.fields = Object(fields);
        this.studio.changed();
      },
      // The cause is among the map's troubles.
      () => {},
    );
    return entry.fields;
  }

  /** Shows changes on the map while they are dragged. They last only if `change` follows. */
  preview(changes: Change[]): void {
    if (!this.drag || this.drag.isOver) this.drag = new Drag(this.studio);
    this.drag.show(changes);
  }

  async change(label: string, changes: Change[]): Promise<boolean> {
    this.drag?.end();
    this.pending = [...this.pending, changes];
    this.studio.changed();
    const done = await this.studio.run(label, changeCode(changes));
    this.pending = this.pending.filter((other) => other !== changes);
    this.studio.changed();
    return done;
  }

  /** Runs code that is written only once the edits before it are done, so that quick presses add up. */
  run(label: string, write: () => string): Promise<boolean> {
    const done = this.lastRun.then(() => {
      const code = write();
      return code !== "" && this.studio.run(label, code);
    });
    this.lastRun = done.catch(() => {});
    return done;
  }
}
