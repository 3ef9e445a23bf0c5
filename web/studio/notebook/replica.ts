/**
 * Keeps a notebook's studio in step with Python's. Each edit is sent at once, and none waits for an
 * answer, since a running cell may hold those back. The kernel takes a revision only if it follows
 * the kernel's own. If not, a newer one is on its way, on which the edits are then laid again.
 */

import { nanoid } from "nanoid";
import type { SavedWork } from "tabwire";
import type { MapSnapshot } from "tabwire/maplibre";
import { equal } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { projectsOf } from "../projects/projects.ts";
import type { Studio } from "../studio.ts";
import { onLetter, post, type Revision } from "./messages.ts";
import { isAlike, type Outline, outlineOf, read, type Version, written } from "./revisions.ts";
import { joined, turnsOf } from "./talks.ts";

type Known = Version & { id: string; turns: Map<string, string> };

const cameraIn = ({ state }: SavedWork) => (state.map as MapSnapshot).camera;

/** Half of one view and half of another would show neither, so Python's, if it is new, is taken whole. */
function withoutOurView(base: SavedWork, ours: SavedWork, theirs: SavedWork): SavedWork {
  if (equal(cameraIn(base), cameraIn(theirs))) return base;
  const map = { ...(base.state.map as MapSnapshot), camera: cameraIn(ours) };
  return { ...base, state: { ...base.state, map } };
}

export class Replica {
  /** The last revision that both the kernel and this studio are known to have had. */
  private base: Known | undefined;
  /** Those that the kernel has yet to take. */
  private sent: Known[] = [];
  /** The kernel's latest, while it waits for a turn in the chat to end. */
  private incoming: Known | undefined;
  private outline: Outline | undefined;
  private work: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private readonly first = Promise.withResolvers<void>();

  constructor(private readonly studio: Studio) {}

  /** Whether Python has all that was done here. */
  get isTaken(): boolean {
    return this.sent.length === 0 && isAlike(this.outline, outlineOf(this.present()));
  }

  /** Resolves once it shows Python's map. */
  start(): Promise<void> {
    onLetter(({ message, body }) => {
      if (message.type === "gone")
        this.studio.warn(t("The kernel has ended, and this map with it. Run the cell again."));
      if (message.type === "failed") this.studio.warn(message.message);
      if (message.type === "revision") this.inTurn(() => this.receive(message, body));
    });
    this.studio.session.subscribe(() => this.waiting < 2 && this.inTurn(() => {}));
    post({ type: "hello" });
    return this.first.promise;
  }

  private present() {
    return projectsOf(this.studio).present();
  }

  /** Of revisions that come faster than the map can show them, only the last is shown. */
  private inTurn(task: () => unknown): void {
    this.waiting++;
    this.work = this.work.then(async () => {
      await this.studio.attempt(task);
      if (--this.waiting > 0) return;
      await this.studio.attempt(() => this.take());
      await this.studio.attempt(() => this.send());
    });
  }

  private async receive({ id, parent, hosts }: Revision, body: Blob | undefined): Promise<void> {
    const own = this.sent.findIndex((it) => it.id === id);
    if (own >= 0) {
      this.base = this.sent.splice(0, own + 1).at(-1);
      return this.studio.changed();
    }
    const { parts } = [this.incoming, this.base].find((it) => it?.id === parent) ?? {};
    const version =
      body && (await read(body, parts, hosts).catch((error) => this.lost(error, parent)));
    if (version) this.incoming = { ...version, id, turns: turnsOf(version.project) };
    // Another view has made it, or a message was lost. A first answer is yet to come anyway.
    else if (this.base) post({ type: "hello" });
  }

  private lost(error: unknown, parent: string | null): undefined {
    if (parent === null) throw error;
  }

  private async take(): Promise<void> {
    const { incoming: theirs, base, studio } = this;
    const { session } = studio;
    if (!theirs || session.conversation.active) return;
    const ours = await session.refresh().then(() => this.present());
    if (!base) await session.load(theirs.project);
    else {
      const from = withoutOurView(base.project, ours.project, theirs.project);
      await session.rebase(from, theirs.project);
    }
    await session.refresh();
    // A prompt that came meanwhile must not be cut off. Its end brings all this up again.
    if (session.conversation.active) return;
    const now = this.present();
    const hadNews = base && !(this.sent.length === 0 && isAlike(this.outline, outlineOf(ours)));
    const talks = joined(base?.turns ?? new Map(), now.project, theirs.project);
    projectsOf(studio).takeTalks(talks);
    const allowed = now.hosts.filter((host) => !base?.hosts.includes(host));
    session.hosts.reset([...theirs.hosts, ...allowed]);
    [this.base, this.sent, this.incoming] = [theirs, [], undefined];
    const { history } = theirs.project;
    this.outline = hadNews ? undefined : { ...outlineOf(this.present()), history };
    this.first.resolve();
  }

  private async send(): Promise<void> {
    const [parent, now] = [this.sent.at(-1) ?? this.base, this.present()];
    const [outline, turns] = [outlineOf(now), turnsOf(now.project)];
    if (!parent || this.incoming || isAlike(this.outline, outline)) return;
    const [id, { version, body }] = [nanoid(), await written(now, parent.parts)];
    this.sent.push({ ...version, id, turns });
    this.outline = outline;
    post({ type: "revision", id, parent: parent.id, hosts: now.hosts }, body);
    this.studio.changed();
  }
}
