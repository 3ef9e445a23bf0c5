/** One drag of a colour or a slider. It holds the queue, so that no run meets a value in passing. */

import type { Studio } from "../studio.ts";
import type { Change } from "./changes.ts";

const ENDINGS = ["pointerup", "pointercancel", "keyup", "blur"];

export class Drag {
  isOver = false;
  private next: Change[] | undefined;
  /** True while the queue is someone else's, or the stage has yet to take the last value. */
  private isBusy = true;
  private readonly ended = Promise.withResolvers<void>();
  private readonly listening = new AbortController();

  constructor(private readonly studio: Studio) {
    void studio.session.hold(() => {
      void this.send();
      return this.ended.promise;
    });
    // A slider that is dropped where it began reports no change. The delay lets one that does go first.
    for (const type of ENDINGS)
      addEventListener(type, () => setTimeout(() => this.abandon()), this.listening);
    // Nor may the queue stay held if the button was let go where this page could not hear it.
    addEventListener(
      "pointermove",
      ({ buttons }) => buttons === 0 && this.abandon(),
      this.listening,
    );
  }

  show(changes: Change[]): void {
    this.next = changes;
    if (!this.isBusy) void this.send();
  }

  /** Hands the queue on. Whatever takes the next snapshot takes the preview back first. */
  end(): void {
    this.isOver = true;
    this.listening.abort();
    this.ended.resolve();
  }

  private abandon(): void {
    if (this.isOver) return;
    this.studio.call("endPreview").catch(() => {});
    this.end();
  }

  /** Values that arrive while the stage is drawing replace each other, so it never lags behind. */
  private async send(): Promise<void> {
    this.isBusy = true;
    while (this.next && !this.isOver) {
      const changes = this.next;
      this.next = undefined;
      await this.studio.call("preview", changes).catch(() => this.end());
    }
    this.isBusy = false;
  }
}
