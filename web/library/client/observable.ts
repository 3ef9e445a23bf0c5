import { after } from "../runtime/timers.ts";

/** Long enough to gather a burst of tokens into one redraw, and to keep redraws off a run's path. */
const GATHER_MS = 25;

/** State that a UI can follow. */
export class Observable {
  private readonly listeners = new Set<() => void>();
  private scheduled = false;

  /** Calls `listener` soon after each change. Returns the function that stops it. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  protected changed(): void {
    if (this.scheduled || this.listeners.size === 0) return;
    this.scheduled = true;
    after(GATHER_MS, () => {
      this.scheduled = false;
      for (const listener of [...this.listeners]) listener();
    });
  }
}
