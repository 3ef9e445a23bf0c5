/** The trusted half of the studio, without its views: the session, and what is known of the stage. */

import { t } from "../chat/index.ts";
import type { DatasetInfo } from "../datasets/index.ts";
import type { MapSnapshot, Style, Trouble } from "../maplibre/index.ts";
import { adoptStage, headless, session } from "./connection.ts";
import type { Feature } from "./feature.ts";
import type { Actions } from "./stage/index.ts";

type Result<Name extends keyof Actions> = Promise<Awaited<ReturnType<Actions[Name]>>>;

export interface Notice {
  text: string;
  kind: "info" | "error" | "busy";
  /** From 0 to 1. */
  progress?: number;
  action?: { label: string; act(): void };
}

const INFO_MS = 6000;
const QUIET_MS = 300;

/** Fires "change" when anything that a view shows has changed, and "stage:<name>" for the stage's events. */
export class Studio extends EventTarget {
  readonly session = session;
  readonly headless = headless;
  /** Resolves once the map is drawn. */
  readonly ready: Promise<void>;
  /** Why there is no map. */
  failure: string | undefined;
  datasets: DatasetInfo[] = [];
  troubles: Trouble[] = [];
  notices: Notice[] = [];
  private surveyed: unknown;
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(readonly features: readonly Feature[]) {
    super();
    adoptStage(t("Map"), (name, detail) =>
      this.dispatchEvent(new CustomEvent(`stage:${name}`, { detail })),
    );
    const { workbench } = session;
    this.session.subscribe(() => {
      if (this.surveyed !== workbench.state) void this.survey();
      this.changed();
    });
    this.onStage("moved", () => this.whenQuiet("moved", () => workbench.refresh()));
    this.onStage("troubled", () => this.whenQuiet("troubled", () => this.survey()));
    this.onStage("rebuilt", () =>
      this.tell(t("The map stopped responding and was rebuilt with all your work.")),
    );
    const restoring = headless ? [] : features.map((feature) => feature.restore?.(this));
    this.ready = Promise.all([workbench.refresh(), ...restoring]).then(async () => {
      if (!headless) await Promise.all(features.map((feature) => feature.start?.(this)));
      await this.call("settle");
    });
    this.ready.catch((error: Error) => {
      this.failure = error.message;
      this.changed();
    });
  }

  /** The map as of the last edit. It comes from the stage, so show its text only as text. */
  get map(): MapSnapshot | undefined {
    return this.session.workbench.state?.map as MapSnapshot | undefined;
  }

  get style(): Style | undefined {
    return this.map?.style;
  }

  /** Opens the panel with this id. */
  show(panel: string): void {
    this.dispatchEvent(new CustomEvent("show", { detail: panel }));
  }

  changed(): void {
    this.dispatchEvent(new Event("change"));
  }

  onStage(name: string, listener: (detail: unknown) => unknown): void {
    this.addEventListener(`stage:${name}`, (event) => listener((event as CustomEvent).detail));
  }

  /** Reads from the stage. */
  call<Name extends keyof Actions>(name: Name, ...args: Parameters<Actions[Name]>): Result<Name> {
    return this.session.call(name, ...args) as Result<Name>;
  }

  /** Changes the stage through one of its actions, as one step of the history. */
  edit<Name extends keyof Actions>(
    label: string,
    name: Name,
    ...args: Parameters<Actions[Name]>
  ): Result<Name> {
    return this.session.edit(label, name, ...args) as Result<Name>;
  }

  /** Makes a hand edit by running code, and shows what went wrong, if anything did. */
  async run(label: string, code: string): Promise<boolean> {
    const { error, problems } = await this.session.run(code, label);
    if (error) this.tell(error.message, "error");
    else if (problems[0]) this.tell(problems[0]);
    return !error;
  }

  /** Shows a notice. An error or a busy one stays until it is dismissed. */
  tell(text: string, kind: Notice["kind"] = "info", action?: Notice["action"]): Notice {
    const notice = { text, kind, action };
    this.notices = [...this.notices.filter((other) => other.text !== text).slice(-4), notice];
    if (kind === "info") setTimeout(() => this.dismiss(notice), INFO_MS);
    this.changed();
    return notice;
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
      this.tell(error instanceof Error ? error.message : String(error), "error");
    }
  }

  private whenQuiet(name: string, work: () => Promise<unknown>): void {
    clearTimeout(this.timers.get(name));
    // If the stage is gone, its rebuilding brings all up to date.
    this.timers.set(
      name,
      setTimeout(() => work().catch(() => {}), QUIET_MS),
    );
  }

  private async survey(): Promise<void> {
    this.surveyed = this.session.workbench.state;
    const answers = await Promise.all([this.call("listDatasets"), this.call("troubles")]).catch(
      () => undefined,
    );
    if (answers?.every(Array.isArray)) [this.datasets, this.troubles] = answers;
    this.changed();
  }
}
