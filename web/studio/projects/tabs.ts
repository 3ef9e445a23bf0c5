/** What the tabs of one browser tell each other about the projects that they have open. */

const lockOf = (project: string): string => `tabwire.turn:${project}`;

export class Tabs {
  private readonly channel = new BroadcastChannel("tabwire.projects");
  private turn: { project: string; end(): void } | undefined;

  /** `onChanged` gets the id of a project that another tab has saved, renamed or deleted. */
  constructor(onChanged: (project: string) => void) {
    this.channel.onmessage = ({ data }) => onChanged(String(data));
  }

  announce(project: string): void {
    this.channel.postMessage(project);
  }

  /** Says in which project a turn is running here, if in any. The lock goes with the tab. */
  setRunning(project: string | undefined): void {
    if (project === this.turn?.project) return;
    this.turn?.end();
    this.turn = undefined;
    if (project === undefined) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.turn = { project, end: resolve };
    navigator.locks?.request(lockOf(project), { mode: "shared" }, () => promise).catch(() => {});
  }

  /** Without HTTPS or a local address there are no locks, and so no telling. */
  async isRunningElsewhere(project: string): Promise<boolean> {
    const { held = [] } = (await navigator.locks?.query().catch(() => undefined)) ?? {};
    return project !== this.turn?.project && held.some(({ name }) => name === lockOf(project));
  }
}
