/** The second witness: sees, with no adapter, what happens to the page during a run or an undo. */

import { attempt } from "es-toolkit";
import { fact } from "../codes.ts";
import {
  type Around,
  interceptCalls,
  observeAccess,
  type Stop,
  together,
} from "../effects/intercept.ts";
import type { Exposed } from "../exposed.ts";
import type { Fact } from "../facts.ts";
import { clip } from "../report.ts";
import { persist, type Scope } from "../scope.ts";
import { Attribution } from "../undo/attribution.ts";
import { Activity, type Cause, QUIET_MS } from "./activity.ts";
import { alike, caused, followPage, pixelsOf, printOfFields, printOfPage } from "./page.ts";
import { type Write, watchWrites } from "./writes.ts";

/** Something that can be read and compared, but not restored. */
interface Part {
  key: unknown;
  what(): Fact;
  kind: "content" | "look" | "storage";
  read(): unknown;
}

export type Trace = { part: Part; before: unknown; after: unknown };

export const isStored = ({ kind }: Part): boolean => kind === "storage";
export const isShown = (part: Part): boolean => !isStored(part);

const DRAWING = "reset clearRect fillRect drawImage putImageData fill stroke fillText".split(" ");
/** The canvases that never came to rest. */
const animated = new WeakSet<object>();

const perhaps = (what: Fact): Fact => (what.code === "perhaps" ? what : fact("perhaps", { what }));
const page = () => fact("page-changed");
const address = () => fact("address-changed");
const PARTS: Part[] = [
  { key: "text", what: page, kind: "content", read: () => printOfPage()?.text },
  { key: "fields", what: page, kind: "content", read: printOfFields },
  { key: "look", what: page, kind: "look", read: () => printOfPage()?.look },
  { key: "url", what: address, kind: "storage", read: () => globalThis.location?.href },
];

/** Calls are not watched, because a key can be set as a property. */
function storedParts(): Part[] {
  return (["localStorage", "sessionStorage"] as const).flatMap((place) =>
    (attempt(() => Object.keys(globalThis[place]))[1] ?? [])
      .filter((key) => !key.startsWith("tabwire."))
      .map((key) => ({
        key: `${place} ${key}`,
        what: () => fact("storage-written", { key: clip(key, 100), place }),
        kind: "storage",
        read: () => globalThis[place].getItem(key),
      })),
  );
}

const observed = (exposed: Exposed): Part => ({
  key: exposed,
  what: () => fact("getters-changed", { name: exposed.name }),
  kind: "content",
  read: () => attempt(() => exposed.adapter.observe?.())[1] ?? undefined,
});

/** Where an app is not checked, it only notices writes. */
export class Witness {
  readonly attribution = new Attribution();
  readonly activity: Activity | undefined;
  /** The writes that no later one has replaced. */
  readonly sent = new Map<string, Fact>();
  private readonly seen = new Map<unknown, { part: Part; before: unknown }>();
  private last = new Map<unknown, unknown>();
  private phase: Cause = "run";
  private isRestless = false;

  /** The work may touch these `objects`. */
  constructor(
    private readonly scope: Scope,
    private readonly objects: readonly Exposed[],
  ) {
    if (!scope.isChecked) return;
    this.activity = new Activity(objects.length > 0);
    followPage();
  }

  /** Call with the first snapshots. */
  look(): void {
    const own = this.objects.filter(({ adapter }) => adapter.observe).map(observed);
    if (this.activity)
      for (const part of [...PARTS, ...own, ...storedParts()]) this.add(part, part.read());
  }

  /** `mark` is the attribution's. */
  watch(mark?: (byRun: boolean) => void): Stop {
    const { activity } = this;
    const stops = [watchWrites(this.hear)];
    if (activity) stops.push(this.attribution.watch(activity, mark), this.watchCanvases());
    caused.until = Number.POSITIVE_INFINITY;
    return together(...stops, () => {
      caused.until = performance.now();
    });
  }

  /** What differs now from when it was first seen. */
  traces(isWanted: (part: Part) => unknown = () => true): Trace[] {
    if (this.activity) for (const part of storedParts()) this.add(part, null);
    return [...this.seen.values()].flatMap(({ part, before }) => {
      const after = isWanted(part) && this.isReliable(part) ? part.read() : undefined;
      const isKnown = before !== undefined && after !== undefined;
      const what = this.attribution.hasDoubt ? () => perhaps(part.what()) : part.what;
      return isKnown && !alike(before, after) ? { part: { ...part, what }, before, after } : [];
    });
  }

  /** Those traces in words, after the writes. */
  evidence(isWanted?: (part: Part) => unknown): Fact[] {
    return [...this.sent.values(), ...this.traces(isWanted).map(({ part }) => part.what())];
  }

  /** From now on, the part is to be as `wanted`. Gives what it was to be until now. */
  expect(part: Part, wanted: unknown): unknown {
    const was = this.seen.get(part.key)?.before ?? part.read();
    this.seen.set(part.key, { part, before: wanted });
    return was;
  }

  private isReliable({ kind, key }: Part): boolean {
    return kind !== "look" || !(this.attribution.hasHovered || animated.has(Object(key)));
  }

  /** An app that did not come to rest once is not waited for as long again. */
  async quiet(isStopped?: () => boolean): Promise<void> {
    let moving: unknown[] = [];
    const hasChanged = async (): Promise<boolean> => {
      const now = new Map(this.traces().map(({ part, after }) => [part.key, after]));
      now.set("snapshots", await this.scope.snapshot());
      const keys = [...now.keys(), ...this.last.keys()];
      moving = keys.filter((key) => !alike(now.get(key), this.last.get(key)));
      this.last = now;
      return moving.length > 0;
    };
    const ms = this.isRestless ? QUIET_MS / 4 : QUIET_MS;
    if ((await this.activity?.quiet(ms, hasChanged, isStopped)) !== false) return;
    this.isRestless = true;
    for (const key of moving) if (key instanceof EventTarget) animated.add(key);
  }

  /** The adapters settle what has landed, and may set off more. */
  async settle(isStopped?: () => boolean): Promise<void> {
    const { scope } = this;
    if (scope.exposed.some(({ adapter }) => adapter.settle)) {
      await this.quiet(isStopped);
      if (isStopped?.()) return;
      this.activity?.enter(this.phase);
      await scope.settle();
    }
    await this.quiet(isStopped);
  }

  /** Waits too for a request that an adapter does not return. */
  async persist(objects: Exposed[]): Promise<Fact[]> {
    if (!objects.some(({ adapter }) => adapter.persist)) return [];
    this.activity?.enter("restore");
    return persist(objects).finally(() => this.quiet());
  }

  /** What `work` writes is the restored state, and takes the place of what the run wrote there. */
  async restoring(work: () => Promise<unknown>): Promise<void> {
    const stored = () => this.traces(isStored);
    const earlier = new Map(stored().map(({ part, after }) => [part.key, after]));
    this.phase = "restore";
    this.activity?.enter("restore");
    await work();
    for (const { part, after } of stored())
      if (after !== earlier.get(part.key)) this.expect(part, after);
  }

  private readonly hear = ({ what, place }: Write, answer?: Promise<Response>): void => {
    const cause = this.activity ? this.activity.cause : this.phase;
    if ((cause ?? this.phase) === "run") {
      if (cause || place) this.sent.set(place ?? what.message, cause ? what : perhaps(what));
    } else if (place) {
      const replace = (taken?: Response) => taken?.ok !== false && this.sent.delete(place);
      Promise.resolve(answer).then(replace, () => {});
    }
  };

  /** A canvas is slow to read, so that is left until something is about to draw on it. */
  private watchCanvases(): Stop {
    const unread = new Set<unknown>(globalThis.document?.getElementsByTagName("canvas"));
    const isDrawn = (self: unknown): void => {
      const key: HTMLCanvasElement = Object(self).canvas ?? self;
      const read = () => pixelsOf(key);
      if (unread.delete(key) && !animated.has(key))
        this.add({ key, what: () => fact("canvas-changed"), kind: "look", read }, read());
    };
    const draws: Around = (draw, args, self) => {
      if (unread.size > 0) isDrawn(self);
      return draw(...args);
    };
    return together(
      interceptCalls("CanvasRenderingContext2D", unread.size > 0 ? DRAWING : [], draws),
      observeAccess("HTMLCanvasElement", "width", "set", isDrawn),
    );
  }

  private add(part: Part, before: unknown): void {
    if (!this.seen.has(part.key)) this.seen.set(part.key, { part, before });
  }
}
