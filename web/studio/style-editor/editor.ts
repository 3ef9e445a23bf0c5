/** What the editor's views share: the style as it is about to be, the selection, and the way to edit. */

import { mapValues, memoize } from "es-toolkit";
import type { Layer, Style } from "tabwire/maplibre";
import type { Fields } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { projectsOf } from "../projects/projects.ts";
import type { Hit } from "../stage/selection.ts";
import type { Studio } from "../studio.ts";
import { Panel } from "../widgets/panel.ts";
import { type Change, changeCode, renameCode, withChanges, withName } from "./changes.ts";
import { Drafts } from "./drafts.ts";
import { Drag } from "./drag.ts";
import type { Column } from "./values/dates.ts";

export const editorOf = memoize((studio: Studio): Editor => new Editor(studio));

/** A panel that shows or edits the style. */
export class EditorPanel extends Panel {
  protected get editor(): Editor {
    return editorOf(this.studio);
  }
}

export const idsOf = (layers: Layer[]): string[] => layers.map(({ id }) => id);

/** Layers as a step of the history names them. */
export const nameOf = (layers: Layer[]): string =>
  layers.length === 1 ? idsOf(layers).join() : t("{count} layers", { count: layers.length });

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
      properties: list(properties, 200)
        .map(Object)
        .map((pair) => [text(pair[0]), text(pair[1])]),
    };
  });
}

/** What an edit that is still in the queue will make of the style. */
type Pending = (style: Style) => Style;

export class Editor {
  readonly drafts: Drafts;
  /** What lay under the last click on the map, topmost first. */
  hits: Hit[] = [];
  private ids: string[] = [];
  /** Changes that wait in the queue. Showing them at once keeps a field from springing back. */
  private pending: Pending[] = [];
  private shown: { sent: unknown; pending: Pending[]; style: Style } | undefined;
  private drag: Drag | undefined;
  private lastRun: Promise<unknown> = Promise.resolve();
  private unwritten = 0;
  private readonly fields = new Map<string, { key: string; fields: Fields }>();

  constructor(readonly studio: Studio) {
    this.drafts = new Drafts(projectsOf(studio));
    studio.onGesture("clicked", (hits) => {
      this.hits = plainHits(hits);
      this.select(this.hits.slice(0, 1).map(({ layer }) => layer));
    });
    let { steps } = studio.session.history;
    let { leaving } = projectsOf(studio);
    studio.addEventListener("change", () => {
      const previous = steps;
      ({ steps } = studio.session.history);
      const isAnotherProject = leaving.aborted || (steps !== previous && steps.length === 0);
      ({ leaving } = projectsOf(studio));
      if (isAnotherProject && this.ids.length + this.hits.length > 0) this.clear();
    });
  }

  get style(): Style {
    const { pending } = this;
    const sent = this.studio.style;
    if (!this.shown || this.shown.sent !== sent || this.shown.pending !== pending)
      this.shown = { sent, pending, style: this.styleAfter(pending) };
    return this.shown.style;
  }

  /** From the bottom up. */
  get selected(): Layer[] {
    return this.style.layers.filter(({ id }) => this.ids.includes(id));
  }

  select(ids: string[]): void {
    this.ids = ids;
    void this.studio.sync("selectLayers", ids);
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

  /** A layer's fields. Those of a table are its columns, which also tell dates from numbers. */
  columnsOf({ source = "", "source-layer": sourceLayer = "" }: Layer): Column[] {
    const table = this.studio.datasetOf(this.style.sources[source]);
    const fields = (): string[] => Object.keys(Object(this.fieldsOf(source)[sourceLayer]));
    return table?.columns ?? fields().map((name) => ({ name }));
  }

  /** Says why an entry is not taken. A field that gets this back shows its old value again. */
  refuse(reason: string): false {
    this.studio.tell(reason, "error");
    return false;
  }

  /** Shows changes on the map while they are dragged. They last only if `change` follows. */
  preview(changes: Change[]): void {
    if (!this.drag || this.drag.isOver) this.drag = new Drag(this.studio);
    this.drag.show(changes);
  }

  /** `code` is a shorter way to make the changes, if there is one. */
  change(label: string, changes: Change[], code = changeCode(changes)): Promise<boolean> {
    this.drag?.end();
    // It joins the queue at once, unless it would overtake an edit that is still to be written.
    const done = this.unwritten > 0 ? this.run(label, () => code) : this.studio.run(label, code);
    return this.showWhilePending(done, (style) => withChanges(style, changes));
  }

  /** The layer has its new name here at once, so that the next edit can follow straight away. */
  async rename(id: string, name: string): Promise<void> {
    const follow = (from: string, to: string): void => {
      this.drafts.follow(from, to);
      this.select(this.ids.map((one) => (one === from ? to : one)));
    };
    const label = t("Rename {old} to {name}", { old: id, name });
    const renaming = this.run(label, (style) => renameCode(style, id, name));
    const done = this.showWhilePending(renaming, (style) => withName(style, id, name));
    follow(id, name);
    if (!(await done)) follow(name, id);
  }

  /** Runs code that is written only once the edits before it are done, so that quick presses add up. */
  run(label: string, write: (style: Style) => string): Promise<boolean> {
    const earlier = this.pending;
    this.unwritten++;
    const done = this.lastRun.then(() => {
      this.unwritten--;
      const code = write(this.styleAfter(earlier.filter((one) => this.pending.includes(one))));
      return code !== "" && this.studio.run(label, code);
    });
    this.lastRun = done.catch(() => {});
    return done;
  }

  private styleAfter(pending: Pending[]): Style {
    return pending.reduce((style, change) => change(style), plainStyle(this.studio.style));
  }

  private showWhilePending(done: Promise<boolean>, change: Pending): Promise<boolean> {
    this.pending = [...this.pending, change];
    this.studio.changed();
    const forget = (): void => {
      this.pending = this.pending.filter((other) => other !== change);
      this.studio.changed();
    };
    done.then(forget, forget);
    return done;
  }
}
