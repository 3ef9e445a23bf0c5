/** The trusted half of the studio, without its views: the session, and what is known of the stage. */

import { debounce, isEqual } from "es-toolkit";
import type { EditOptions } from "tabwire";
import type { DatasetInfo, Drawing, Thinning } from "tabwire/datasets";
import { errorOf, factOf, type Message, messageOf, toFact } from "tabwire/facts";
import type { MapSnapshot, Source, Style, Trouble } from "tabwire/maplibre";
import { addressOf, datasetAddress } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { adoptStage, headless, session } from "./connection.ts";
import { plainWords } from "./plain-words.ts";
import type { Actions } from "./stage/index.ts";

type Result<Name extends keyof Actions> = Promise<Awaited<ReturnType<Actions[Name]>>>;

/** How a part of the studio takes its place in the shell. `shell.ts` lists them. */
export interface Feature {
  /** Called at once, unless headless, to bring back stored work while the stage still loads. */
  restore?(studio: Studio): Promise<void>;
  /** Called once there is a map, unless headless. The studio is ready when all of these have resolved. */
  start?(studio: Studio): void | Promise<void>;
  /** Opens a file if it is of the feature's kind, and gives notes on it. Otherwise `undefined`. */
  open?(studio: Studio, file: File, address?: string): Promise<string[] | undefined>;
  /** What goes in the top bar: beside the name, and at its end. */
  barStart?(studio: Studio): unknown;
  barEnd?(studio: Studio): unknown;
  /** What lies over the map. */
  overMap?(studio: Studio): unknown;
  /** What goes under the greeting of an empty conversation, and in the chat's title. */
  greeting?(studio: Studio): unknown;
  chatTitle?(studio: Studio): unknown;
  /** Buttons under a turn that changed the map. */
  turnButtons?(studio: Studio, turnId: string): unknown;
}

export interface Notice {
  /** A fact or an error is worded as it is shown, so that it follows a change of language. */
  text: Message;
  kind: "info" | "error" | "busy";
  /** From 0 to 1. */
  progress?: number;
  action?: { label: string; act(): unknown; dismisses?: boolean };
  /** Of an error that goes once the person has moved on: how far their work had come. */
  madeAt?: string;
}

const INFO_MS = 6000;
const QUIET_MS = 300;

/** If the stage is gone, its rebuilding brings all up to date. */
const whenQuiet = (work: () => Promise<unknown>) =>
  debounce(() => work().catch(() => {}), QUIET_MS);

/** Fires "change" when anything that a view shows has changed, and "stage:<name>" for the stage's events. */
export class Studio extends EventTarget {
  readonly session = session;
  readonly headless = headless;
  /** Resolves once the map is drawn. */
  readonly ready: Promise<void>;
  /** Why there is no map. */
  failure: string | undefined;
  datasets: DatasetInfo[] = [];
  drawings: Drawing[] = [];
  troubles: Trouble[] = [];
  thinning: Thinning[] = [];
  notices: Notice[] = [];
  private surveyed: unknown;
  private batches = 0;
  private readonly synced = new Map<string, unknown[]>();

  constructor(readonly features: readonly Feature[]) {
    super();
    adoptStage(t("Map"), (name, detail) =>
      this.dispatchEvent(new CustomEvent(`stage:${name}`, { detail })),
    );
    this.session.subscribe(() => {
      if (this.surveyed !== session.state) void this.survey();
      if (this.batches === 0) this.dismissErrors(this.progress());
      this.changed();
    });
    const refresh = whenQuiet(() => session.refresh());
    const survey = whenQuiet(() => this.survey());
    this.onStage("moved", refresh);
    this.onStage("troubled", survey);
    this.onStage("rebuilt", () => {
      this.tell(t("The map stopped responding and was rebuilt with all your work."));
      for (const [name, args] of this.synced) session.call(name, ...args).catch(() => {});
    });
    const restoring = headless ? [] : features.map((feature) => feature.restore?.(this));
    this.ready = Promise.all([session.refresh(), ...restoring]).then(async () => {
      if (!headless) await Promise.all(features.map((feature) => feature.start?.(this)));
      await this.call("settle");
    });
    this.ready.catch((error: Error) => {
      this.failure = plainWords(error);
      this.changed();
    });
  }

  /** The map as of the last edit. It comes from the stage, so show its text only as text. */
  get map(): MapSnapshot | undefined {
    return this.session.state?.map as MapSnapshot | undefined;
  }

  get style(): Style | undefined {
    return this.map?.style;
  }

  /** The dataset whose tiles a source reads, if it reads one's. */
  datasetOf(source: Source | undefined): DatasetInfo | undefined {
    return this.datasets.find(({ id }) => addressOf(source).startsWith(datasetAddress(id)));
  }

  /** Opens the panel with this id. */
  show(panel: string): void {
    this.dispatchEvent(new CustomEvent("show", { detail: panel }));
  }

  changed(): void {
    this.dispatchEvent(new Event("change"));
  }

  /** Returns the function that stops it. */
  onStage(name: string, listener: (detail: unknown) => unknown): () => void {
    const hear = (event: Event) => listener((event as CustomEvent).detail);
    this.addEventListener(`stage:${name}`, hear);
    return () => this.removeEventListener(`stage:${name}`, hear);
  }

  /** For the stage's word of what the person did. Run code could send it too, but activates no page. */
  onGesture(name: string, listener: (detail: unknown) => unknown): void {
    this.onStage(
      name,
      (detail) => navigator.userActivation?.isActive !== false && listener(detail),
    );
  }

  /** Sets something in the stage that no snapshot holds, and sets it again after a rebuilding. */
  async sync<Name extends keyof Actions>(name: Name, ...args: Parameters<Actions[Name]>) {
    if (isEqual(this.synced.get(name), args)) return;
    this.synced.set(name, args);
    await this.call(name, ...args).catch(() => {});
  }

  /** Reads from the stage. */
  call<Name extends keyof Actions>(name: Name, ...args: Parameters<Actions[Name]>): Result<Name> {
    return this.session.call(name, ...args) as Result<Name>;
  }

  /** Changes the stage through one of its actions, as one step of the history. */
  edit<Name extends keyof Actions>(
    label: string | EditOptions,
    name: Name,
    ...args: Parameters<Actions[Name]>
  ): Result<Name> {
    return this.session.edit(label, name, ...args) as Result<Name>;
  }

  /** Makes a hand edit by running code, and shows what went wrong, if anything did. */
  async run(label: string, code: string): Promise<boolean> {
    const report = await this.session.run(code, label);
    const [error, [problem]] = [errorOf(report), report.problems];
    if (error) this.tell(error, "error");
    else if (problem) this.tell(factOf(problem, report.facts));
    return !error;
  }

  /** Shows a notice. A busy one stays until it is dismissed, and an error until the next edit or prompt. */
  tell(text: Message, kind: Notice["kind"] = "info", action?: Notice["action"]): Notice {
    const notice = { text, kind, action, ...(kind === "error" && { madeAt: this.progress() }) };
    const others = this.notices.filter((other) => messageOf(other.text) !== messageOf(text));
    this.notices = [...others.slice(-4), notice];
    if (kind === "info") setTimeout(() => this.dismiss(notice), INFO_MS);
    this.changed();
    return notice;
  }

  /** Shows an error that lasts as long as its cause, whatever the person goes on to do. */
  warn(text: string, action?: Notice["action"]): Notice {
    return Object.assign(this.tell(text, "error", action), { madeAt: undefined });
  }

  /** Shows a notice that waits until its action is taken, or it is dismissed. */
  offer(text: string, action: NonNullable<Notice["action"]>): Notice {
    return Object.assign(this.warn(text, { ...action, dismisses: true }), { kind: "info" });
  }

  /** Shows a notice for as long as `work` takes, with the share that it says is done. */
  whileBusy<T>(
    text: string,
    work: (progress: (share: unknown) => void) => Promise<T>,
    cancel?: () => unknown,
  ) {
    const notice = this.tell(text, "busy", cancel && { label: t("Cancel"), act: cancel });
    return work((share) => {
      notice.progress = Number(share);
      this.changed();
    }).finally(() => this.dismiss(notice));
  }

  /** Does several things that were asked for at once. One that works does not hide one that failed. */
  async batch(work: () => Promise<void>): Promise<void> {
    this.dismissErrors();
    this.batches++;
    await work().finally(() => this.batches--);
    for (const notice of this.notices) notice.madeAt &&= this.progress();
  }

  dismissErrors(except?: string): void {
    for (const notice of this.notices)
      if (notice.madeAt && notice.madeAt !== except) this.dismiss(notice);
  }

  dismiss(notice: Notice): void {
    this.notices = this.notices.filter((other) => other !== notice);
    this.changed();
  }

  /** Does what the person asked for, and shows the cause if it fails. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.tell(toFact(error), "error");
    }
  }

  /** Changes with each edit, undo and prompt, but not with what a model does meanwhile. */
  private progress(): string {
    const { history, conversation } = this.session;
    const step = history.steps.findLast(({ by }, at) => at < history.position && by !== "model");
    return `${step?.id} ${conversation.turns.at(-1)?.id}`;
  }

  private async survey(): Promise<void> {
    this.surveyed = this.session.state;
    const answers = await Promise.all([
      this.call("listDatasets"),
      this.call("troubles"),
      this.call("listDrawings"),
      this.call("thinning"),
    ]).catch(() => undefined);
    if (answers?.every(Array.isArray))
      [this.datasets, this.troubles, this.drawings, this.thinning] = answers;
    this.changed();
  }
}
