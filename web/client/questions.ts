import { Observable } from "./observable.ts";

/** May this code run? May this address be loaded? */
export type Subject = { kind: "run"; id: string; code: string } | { kind: "host"; url: string };

export type Question = Subject & { answer(yes: boolean): void };

/** What waits for the person's yes or no. */
export class Questions extends Observable {
  open: Question[] = [];
  private presenters = 0;

  /** Says that a UI shows `open`. While none does, the browser's own dialog asks. */
  present(): () => void {
    this.presenters++;
    return () => void this.presenters--;
  }

  ask(subject: Subject, signal?: AbortSignal): Promise<boolean> {
    if (this.presenters === 0) {
      const words =
        subject.kind === "run" ? `Run this code?\n\n${subject.code}` : `Load ${subject.url}?`;
      return Promise.resolve(confirm(words));
    }
    return new Promise((resolve) => {
      const question: Question = {
        ...subject,
        answer: (yes) => {
          this.open = this.open.filter((other) => other !== question);
          this.changed();
          resolve(yes);
        },
      };
      signal?.addEventListener("abort", () => question.answer(false));
      this.open = [...this.open, question];
      this.changed();
    });
  }
}
